package cairn

import (
	"bytes"
	"encoding/json"
	"time"

	"cairn.example/adapter/internal/turns"
)

var noGoods = json.RawMessage("[]")

// Run is one run of a game, played by cairn or by a live server, on one goroutine at a time.
type Run[S any] struct {
	State *S
	// ID names a recorded run, for its clients' views.
	ID string

	*surroundings
	game      *Game[S]
	life      *turns.Life
	held      map[string]json.RawMessage
	recording *recording
	ended     bool
}

// What cairn asks of a step beside its actions.
type interference struct {
	Faults  []turns.Fault
	Release *int
}

type outcome struct {
	Results
	Calls   [][]string `json:"calls,omitempty"`
	Paused  int        `json:"paused,omitempty"`
	Stopped bool       `json:"stopped,omitempty"`
}

// NewRun starts a run, and records it unless the recorder is nil.
func (g *Game[S]) NewRun(start Start, recorder *Recorder) (*Run[S], error) {
	run := g.prepareRun(&start, &folder{}, 0)
	if err := run.begin(start); err != nil {
		run.Stop()
		return nil, err
	}
	run.tick.takeResults()
	if run.held = run.holdings(); recorder != nil {
		header := g.declaration(true)
		if run.held != nil {
			header["holdings"] = run.held
		}
		run.recording = newRecording(recorder, header, start, g.LootEvents)
		run.ID = run.recording.id
	}
	return run, nil
}

func (g *Game[S]) prepareRun(start *Start, folder *folder, ticks int) *Run[S] {
	if start.Rules == 0 {
		start.Rules = 1
	}
	if start.Pack == nil {
		start.Pack = g.Pack
	}
	run := &Run[S]{game: g, life: g.newLife()}
	run.surroundings = &surroundings{folder: folder, tick: newTick(run.life)}
	run.tick.number, start.surroundings = ticks, run.surroundings
	if g.TickLength > 0 {
		run.clock = newClock(run.life, time.Duration(ticks)*g.TickLength, func(work func()) { run.playChore(&turns.Task{}, work) })
	}
	return run
}

func (r *Run[S]) measure(c *coverage) {
	r.tick.coverage = c
	r.life.OnTurn = func(task *turns.Task) {
		inPlay, _ := task.Owner.(*action)
		c.switchTo(inPlay)
	}
}

func (r *Run[S]) begin(start Start) error {
	state, err := r.game.Start(start)
	if err == nil {
		r.State = state
		r.life.Rest()
	}
	return err
}

// Step plays one tick.
func (r *Run[S]) Step(actions []Action) Results { return r.step(actions, interference{}).Results }

func (r *Run[S]) step(actions []Action, asked interference) outcome {
	calls := make([]*call, len(actions))
	for index, action := range actions {
		calls[index] = r.game.read(action)
	}
	if r.recording != nil {
		r.recording.beforeTick(calls)
		defer r.recording.crashIfUnanswered()
	}
	// A live server may have recovered from a panic in the last step.
	r.tick.actions, r.tick.rejected = nil, nil
	if asked.Release != nil {
		r.life.Release(*asked.Release)
	}
	for index, call := range calls {
		r.playAction(call, asked.faultsOf(index, true))
	}
	closed := r.closeTick(asked.faultsOf(len(calls), false))
	if r.recording != nil {
		r.recording.afterTick(calls, closed.Results)
	}
	return closed
}

func (i interference) faultsOf(action int, mayBeHeld bool) (own []turns.Fault) {
	for _, fault := range i.Faults {
		if fault.Action == action && (mayBeHeld || fault.Do != "hold") {
			own = append(own, fault)
		}
	}
	return own
}

func (r *Run[S]) playAction(c *call, faults []turns.Fault) {
	a := r.tick.newAction(c)
	a.Faults = faults
	r.life.Play(&a.Task, func() {
		err := a.Attempt(func() error { return c.play(r.State, r.tick) })
		if r.tick.enter(); a.FailedWith(err) {
			err = Reject("failed")
		}
		if r.tick.takeEntries(a); err != nil && !a.rejected {
			r.tick.RejectQueued(a.ticket, err.Error())
		}
		a.ended, a.rejected = true, a.rejected || err != nil
	})
	r.life.Rest()
	for r.clock != nil && r.life.AwaitsTime(&a.Task) && r.fireTimer() {
	}
}

func (r *Run[S]) endOfThisTick() time.Duration {
	return time.Duration(r.tick.number+1) * r.game.TickLength
}

func (r *Run[S]) fireTimer() bool { return !r.life.Stopped() && r.clock.fireNext(r.endOfThisTick()) }

func (r *Run[S]) finishTimers() {
	if r.clock != nil {
		for r.fireTimer() {
		}
		r.clock.moveTo(r.endOfThisTick())
	}
}

func (r *Run[S]) playChore(task *turns.Task, work func()) {
	r.life.Play(task, func() {
		_ = task.Attempt(func() error { work(); return nil })
	})
}

func (r *Run[S]) closeTick(faults []turns.Fault) outcome {
	r.tick.endLoopAction()
	end := &turns.Task{Faults: faults}
	if r.finishTimers(); r.game.EndOfTick != nil {
		r.playChore(end, func() { r.game.EndOfTick(r.State, r.tick) })
		r.finishTimers()
	}
	r.tick.coverage.switchTo(nil)
	closed := outcome{Calls: placesOf(r.tick.actions, end), Stopped: r.life.Stopped()}
	unended, held := r.life.Unended()
	waiting := 0
	for _, task := range unended {
		if a, isAction := task.Owner.(*action); isAction {
			if waiting++; r.life.AwaitsTime(task) && !closed.Stopped {
				r.tick.takeEntries(a)
			}
		}
	}
	closed.Results = r.tick.takeResults()
	closed.Waiting, closed.Paused = waiting, len(held)
	if r.tick.number++; closed.showsState() {
		closed.HoldingsChanged, closed.Finished = r.changedHoldings(), r.finished()
	}
	return closed
}

func (o outcome) showsState() bool { return !o.Stopped && o.Paused == 0 }

func placesOf(actions []*action, end *turns.Task) (places [][]string) {
	count := len(end.Places)
	for _, a := range actions {
		count += len(a.Places)
	}
	if count == 0 {
		return nil
	}
	for _, a := range actions {
		places = append(places, append([]string{}, a.Places...))
	}
	return append(places, append([]string{}, end.Places...))
}

// Stop ends the run and its recording, calls the game's Close, and removes the run's folder.
func (r *Run[S]) Stop() {
	switch {
	case r.recording == nil || r.ended:
	case r.finished():
		r.recording.stop("finished")
	default:
		r.recording.stop("stopped")
	}
	defer r.folder.remove()
	r.end()
}

func (r *Run[S]) end() {
	if r.ended {
		return
	}
	r.ended = true
	if r.life.End(); r.clock != nil {
		close(r.clock.ended)
	}
	if r.life == turns.Served() {
		turns.CloseResources()
	}
	if r.game.Close != nil && r.State != nil {
		r.game.Close(r.State)
	}
}

func (r *Run[S]) finished() bool { return r.game.Finished != nil && r.game.Finished(r.State) }

func (r *Run[S]) holdings() map[string]json.RawMessage {
	if r.game.Holdings == nil {
		return nil
	}
	held := make(map[string]json.RawMessage, len(r.held))
	var e encoder
	for holder, listed := range r.game.Holdings(r.State) {
		e.text = e.text[:0]
		e.putGoods(listed)
		text := r.held[holder]
		if !bytes.Equal(text, e.text) {
			text = append(json.RawMessage{}, e.text...)
		}
		held[holder] = text
	}
	return held
}

func (r *Run[S]) changedHoldings() map[string]json.RawMessage {
	before, changed := r.held, map[string]json.RawMessage{}
	r.held = r.holdings()
	for holder, goods := range before {
		if r.held[holder] == nil && !bytes.Equal(goods, noGoods) {
			changed[holder] = noGoods
		}
	}
	for holder, goods := range r.held {
		if earlier, known := before[holder]; !bytes.Equal(goods, earlier) && (known || !bytes.Equal(goods, noGoods)) {
			changed[holder] = goods
		}
	}
	return changed
}
