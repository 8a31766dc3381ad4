package cairn

import (
	"encoding/json"
	"fmt"
)

// A slot holds a run as it was between two ticks.
type slot struct {
	*keeper
	ticks int
}

// What rules out a load, whatever the state holds.
func (s *session[S]) obstacle() string {
	unended, _ := s.run.life.Unended()
	switch {
	case s.fallible || s.folder.written != nil:
		return "state: the game has a store"
	case len(unended) > 0:
		return "state: a verb or a timer's function is asleep"
	case s.run.clock.hasChannelTimers():
		return "state: a goroutine may be waiting for a timer's channel"
	}
	return ""
}

func (s *session[S]) walk(copies bool) *keeper {
	if why := s.obstacle(); why != "" {
		return &keeper{unsaved: why}
	}
	return keep(copies, s.run.State, s.run.surroundings)
}

// The reply is put together by hand, since encoding/json would read the whole state again.
func (s *session[S]) save() json.RawMessage {
	if _, held := s.run.life.Unended(); len(held) > 0 || s.run.life.Stopped() {
		return marshal(Fields{"state": nil, "unsaved": "state: an action is held"})
	}
	reply := append([]byte(`{"state":`), s.baseline.save()...)
	if why := s.walk(false).unsaved; why != "" {
		reply = append(append(reply, `,"unsaved":`...), marshal(why)...)
	}
	return append(reply, '}')
}

func (s *session[S]) keep(number int) Fields {
	kept := s.walk(true)
	if delete(s.slots, number); kept.unsaved != "" {
		return Fields{"unsaved": kept.unsaved}
	}
	s.slots[number] = slot{kept, s.run.tick.number}
	return Fields{}
}

func (s *session[S]) load(r *request) error {
	if r.Slot == nil {
		s.baseline.load(r.State)
		return nil
	}
	kept, found := s.slots[*r.Slot]
	if !found {
		return fmt.Errorf("this run has kept nothing in slot %d", *r.Slot)
	}
	s.run.life.Clear()
	kept.restore()
	s.run.tick.number = kept.ticks
	return nil
}
