package cairn

// The panic that unwinds the game's loop.
type runIsOver struct{}

// Loop feeds a game that owns its loop and blocks for input.
type Loop[S any] struct {
	session          *session[S]
	actions          []Action
	taken            int
	opened, returned bool
	start            *request
	nextStart        *request
}

// ServeLoop is like Serve, but calls play for each run. The run finishes if play returns.
func (g *Game[S]) ServeLoop(play func(*S, *Loop[S])) {
	s := g.newSession(false)
	defer s.close()
	for r := s.receive(); r != nil; {
		loop := &Loop[S]{session: s, start: r}
		if r.Op == "start" {
			loop.playRun(play)
		} else {
			s.endLife()
			s.answer(r)
		}
		if r = loop.nextStart; r == nil {
			r = s.receive()
		}
	}
}

// NextAction goes where the game would wait for a key or a message, on the goroutine of play.
func (l *Loop[S]) NextAction() Action {
	for {
		for l.taken == len(l.actions) {
			l.reply()
			l.actions, l.taken = l.awaitStep().Actions, 0
		}
		l.taken++
		call := l.session.game.read(l.actions[l.taken-1])
		if l.Tick().beginLoopAction(call); call != nil {
			return call.Action
		}
		l.Reject(malformed.Error())
	}
}

// Tick is that of the last action.
func (l *Loop[S]) Tick() *Tick { return l.session.run.tick }

// Reject refuses the last action.
func (l *Loop[S]) Reject(reason string) { l.Tick().rejectLoopAction(reason) }

func (l *Loop[S]) playRun(play func(*S, *Loop[S])) {
	s := l.session
	defer s.reportPanic()
	if err := s.start(l.start); err != nil {
		s.sendError(err.Error())
		return
	}
	play(s.run.State, l)
	for l.returned = true; ; {
		l.NextAction()
		l.Reject("finished")
	}
}

func (l *Loop[S]) reply() {
	s := l.session
	if !l.opened {
		l.opened = true
		s.send(s.opening(l.start))
		return
	}
	results := s.run.closeTick(nil)
	results.Finished = results.Finished || l.returned
	s.send(s.stepReply(results))
}

func (l *Loop[S]) awaitStep() *request {
	for {
		r := l.session.receive()
		if r == nil || r.Op == "start" {
			l.nextStart = r
			panic(runIsOver{})
		}
		if r.Op == "step" {
			return r
		}
		l.session.answer(r)
	}
}
