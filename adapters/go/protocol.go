package cairn

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"cairn.example/adapter/internal/turns"
)

type request struct {
	Start
	interference
	Op              string
	Trace           bool
	SkipHash        bool `json:"skip_hash"`
	Actions         []Action
	State           json.RawMessage
	Random          Dice `json:",string"`
	Player, Players int
	Folder          string
	Slot            *int
	Restarts, Tick  int
}

type session[S any] struct {
	skipsHash     bool
	game          *Game[S]
	canLoad       bool
	input         *bufio.Reader
	output        io.WriteCloser
	run           *Run[S]
	folder        *folder
	fallible      bool
	coverage      *coverage
	coverageNeeds error
	opaque        []string
	goroutines    int // Those that were there before any run.
	slots         map[int]slot
	baseline      *baseline // Nil if the game has NoSave.
}

// Serve answers cairn until it hangs up: on a socket if CAIRN_ADDRESS is set, and otherwise on the
// standard streams. In that case the game's prints go to standard error from here on.
func (g *Game[S]) Serve() {
	s := g.newSession(true)
	defer s.close()
	for r := s.receive(); r != nil; r = s.receive() {
		s.answer(r)
	}
}

func (g *Game[S]) newSession(canLoad bool) *session[S] {
	input, output := connect()
	s := &session[S]{game: g, canLoad: canLoad, input: bufio.NewReader(input), output: output, opaque: g.opaqueKeys(), goroutines: runtime.NumGoroutine()}
	s.coverage, s.coverageNeeds = newCoverage(g.Start)
	return s
}

func (s *session[S]) close() {
	defer s.output.Close()
	defer s.folder.remove()
	defer turns.Serve(nil)
	s.endLife()
}

func (s *session[S]) receive() *request {
	for {
		line, _ := s.input.ReadBytes('\n')
		if len(line) == 0 {
			return nil
		}
		r := &request{Players: 1}
		if err := decode(line, r); err != nil {
			s.sendError("the request cannot be read: " + err.Error())
			continue
		}
		if s.skipsHash = r.SkipHash; r.Op != "step" {
			s.coverage.switchTo(nil)
		}
		if draws = nil; r.Trace {
			draws = &[]draw{}
		}
		return r
	}
}

// If cairn has gone, the next read says so.
func (s *session[S]) send(reply any) {
	text, isWritten := reply.(json.RawMessage)
	if !isWritten {
		text = marshal(reply)
	}
	_, _ = s.output.Write(append(text, '\n'))
}

func (s *session[S]) sendError(text string) { s.send(Fields{"error": text}) }

func (s *session[S]) reportPanic() {
	cause := recover()
	if _, unwinding := cause.(runIsOver); cause == nil || unwinding {
		return
	}
	crash, isOfTask := cause.(*turns.Crash)
	if !isOfTask {
		crash = &turns.Crash{Cause: cause, Stack: debug.Stack()}
	}
	if failure, isOfValue := crash.Cause.(valueError); isOfValue {
		s.sendError(failure.Error())
	} else {
		s.sendError("panic: " + crash.Error())
	}
}

func (s *session[S]) answer(r *request) {
	defer s.reportPanic()
	if reply, err := s.replyTo(r); err != nil {
		s.sendError(err.Error())
	} else {
		s.send(reply)
	}
}

func (s *session[S]) replyTo(r *request) (reply any, err error) {
	g := s.game
	switch {
	case r.Op == "hello":
		return s.greeting(), nil
	case r.Op == "environment":
		now := time.Now()
		_, offset := now.Zone()
		return Fields{"now": now.Unix(), "utc_offset": offset}, nil
	case r.Op == "world" && g.World != nil:
		return encode("world", g.World(&r.Random)), nil
	case r.Op == "source" && s.coverage != nil:
		return s.coverage.Source, nil
	case r.Op == "start":
		if err := s.start(r); err != nil {
			return nil, err
		}
		return s.opening(r), nil
	case s.run == nil || s.run.State == nil:
		return nil, errors.New("no run has started")
	case r.Op == "step":
		return s.stepReply(s.run.step(r.Actions, r.interference)), nil
	case r.Op == "save" && !g.NoSave:
		return s.save(), nil
	case r.Op == "load" && !g.NoSave && s.canLoad:
		if err := s.load(r); err != nil {
			return nil, err
		}
		return s.opening(r), nil
	case r.Op == "keep" && !g.NoSave && s.canLoad && r.Slot != nil:
		return s.keep(*r.Slot), nil
	case r.Op == "draw" && g.Draw != nil:
		return Fields{"drawing": encode("drawing", g.Draw(s.run.State))}, nil
	case r.Op == "observe" && g.Observe != nil:
		return Fields{"view": encode("view", g.Observe(s.run.State, r.Player))}, nil
	case r.Op == "suggest" && g.Suggest != nil:
		return Fields{"ticks": append([][]Action{}, g.Suggest(s.run.State, &r.Random, r.Players)...)}, nil
	}
	return nil, fmt.Errorf("this game does not answer the op %q", r.Op)
}

func (s *session[S]) greeting() json.RawMessage {
	declared := s.game.declaration(s.canLoad)
	declared["protocol"] = 1
	if s.canLoad && !s.game.NoSave {
		declared["automatic_save"] = true
	}
	if token := os.Getenv("CAIRN_TOKEN"); token != "" {
		declared["token"] = token
	}
	if can, isList := declared["can"].([]string); isList && s.coverage != nil {
		declared["can"] = append(can, "coverage")
	} else if s.coverageNeeds != nil {
		declared["coverage_needs"] = s.coverageNeeds.Error()
	}
	return encode("hello", declared)
}

func (s *session[S]) endLife() {
	if old := s.run; old != nil {
		s.run = nil
		old.end()
	}
}

func (s *session[S]) start(r *request) error {
	g, start := s.game, r.Start
	s.endLife()
	turns.CloseResources()
	if r.Restarts == 0 || r.Folder != "" || s.folder == nil {
		s.folder.remove()
		s.folder = &folder{path: r.Folder}
	}
	start.Restarts, s.slots = r.Restarts, map[int]slot{}
	s.run = g.prepareRun(&start, s.folder, r.Tick)
	s.run.life.Bystanders = s.goroutines
	s.run.measure(s.coverage)
	if r.Restarts == 0 {
		turns.Runs.Add(1)
	}
	turns.Serve(s.run.life)
	if err := s.run.begin(start); err != nil {
		return err
	}
	s.fallible = s.canLoad && (g.Fallible || g.Restart || g.Concurrent || turns.HasStore.Load())
	if !g.NoSave {
		s.baseline = newBaseline(s.run.State, s.folder)
	}
	return nil
}

func (s *session[S]) opening(r *request) Fields {
	reply := Fields{"draws": draws, "fallible": s.fallible && r.Op == "start"}
	if told := s.run.tick.takeResults(); r.Restarts > 0 {
		reply["ledger"] = told.Ledger
	}
	withoutEmpty(reply)
	if s.run.held = s.run.holdings(); s.run.held != nil {
		reply["holdings"] = s.run.held
	}
	if s.game.Choices != nil {
		reply["choices"] = s.choices()
	}
	if r.Op == "start" {
		news := s.coverage.news(false)
		for key, lines := range withoutEmpty(Fields{"ran": news.Ran, "ran_rejected": news.Rejected}) {
			reply[key] = lines
		}
	}
	return reply
}

// A nil slice or map is Go's usual way to have none.
func (s *session[S]) choices() json.RawMessage {
	offered := Choices{}
	for verb, arguments := range s.game.Choices(s.run.State) {
		offered[verb] = Fields{}
		for name, values := range arguments {
			if text := encode(verb+"."+name, values); string(text) != "null" {
				offered[verb][name] = text
			} else {
				offered[verb][name] = []any{}
			}
		}
	}
	return marshal(offered)
}

func (s *session[S]) stepReply(played outcome) any {
	if played.Calls != nil && !s.fallible {
		if s.canLoad {
			panic(valueError{errors.New("the game has come to a fault point, so set Fallible in its Game")})
		}
		played.Calls = nil
	}
	reply := struct {
		outcome
		coverageNews
		Hash    string          `json:"hash,omitempty"`
		Choices json.RawMessage `json:"choices,omitempty"`
		Draws   *[]draw         `json:"draws,omitempty"`
	}{outcome: played, Draws: draws}
	if played.showsState() && !s.game.NoSave && !s.skipsHash {
		reply.Hash = s.baseline.hash(s.opaque)
	}
	if played.showsState() && s.game.Choices != nil {
		reply.Choices = s.choices()
	}
	reply.coverageNews = s.coverage.news(!played.Stopped)
	return reply
}
