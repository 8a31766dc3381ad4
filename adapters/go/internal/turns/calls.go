package turns

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"syscall"
)

var (
	// ErrFailed is not driver.ErrBadConn, which database/sql would retry.
	ErrFailed = fmt.Errorf("cairn failed this call: %w", syscall.EIO)
	errOver   = errors.New("cairn has ended this life of the game")
)

const (
	// A task that makes so many calls beside a held one may be polling for it.
	mostCallsBesideHold = 100
	// A task of an ended life gets errors, so that it gives back its locks. This ends one that retries for ever.
	mostRefusals = 100
)

// A Fault is as in the protocol.
type Fault struct {
	Action, Call int
	Do           string
	After        bool
}

// A Call is one passage through a fault point.
type Call struct {
	Place func() string
	Make  func(by *Task) error
	// Failure replaces ErrFailed.
	Failure error
	// Void is the error by which Make says that it did nothing, and is no call.
	Void error
	// Database is nil unless it can tell what the call waits for.
	Database Database

	blockers map[*Task]bool
}

// A Database answers for one connection, while a call is under way on it.
type Database interface {
	// Blockers are the tasks that last used the connections for which this one waits. There are none while it works.
	Blockers() (tasks []*Task, known bool)
	// BreakDeadlock fails the call as the database would, if it waits in a cycle.
	BreakDeadlock() bool
	Cancel()
}

// Do makes the call, under the faults of the calling task if cairn is playing one.
func (c *Call) Do() error {
	l := Served()
	if l == nil {
		return c.Make(nil)
	}
	if isAbandoned() {
		return errOver
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	t := l.enter()
	switch {
	case l.over:
		return t.refuse()
	case t == nil:
		return l.make(c, &Task{})
	}
	t.Places = append(t.Places, c.Place())
	number := len(t.Places)
	if number%mostCallsBesideHold == 0 && len(l.all(held)) > 0 {
		l.park(t, polling)
	}
	if err := l.meetFaults(t, c, number, false); err != nil {
		return err
	}
	if len(l.all(blocked)) > 0 {
		l.park(t, yielded)
	}
	err := l.make(c, t)
	if l.awaitTurn(t); err != nil && err == c.Void {
		t.Places = t.Places[:len(t.Places)-1]
	} else if failure := l.meetFaults(t, c, number, true); failure != nil {
		return failure
	}
	return err
}

func (l *Life) make(c *Call, t *Task) error {
	outer := t.call
	t.call = c
	l.changes++
	l.mutex.Unlock()
	defer func() {
		l.mutex.Lock()
		t.call = outer
		l.changes++
	}()
	return c.Make(t)
}

func (l *Life) meetFaults(t *Task, c *Call, number int, after bool) error {
	meets := func(do string) bool {
		for i, fault := range t.Faults {
			if fault.Do == do && fault.Call == number && fault.After == after && !l.over {
				t.Faults = append(t.Faults[:i:i], t.Faults[i+1:]...)
				return true
			}
		}
		return false
	}
	if l.Concurrent && meets("hold") {
		l.park(t, held)
	}
	if meets("stop") {
		l.stopped = true
		l.park(t, stopped)
	}
	if l.over {
		return t.refuse()
	}
	if !meets("fail") {
		return nil
	}
	failure := c.Failure
	if failure == nil {
		failure = ErrFailed
	}
	t.injected = append(t.injected, failure)
	return failure
}

func (t *Task) refuse() error {
	if t != nil {
		if t.refusals++; t.refusals > mostRefusals {
			runtime.Goexit()
		}
	}
	return errOver
}

// FailedWith tells whether an error or a panic comes of a failure that was injected. The text counts
// too, since %v and log.Panic keep nothing else.
func (t *Task) FailedWith(cause any) bool {
	err, _ := cause.(error)
	for _, injected := range t.injected {
		if errors.Is(err, injected) || strings.Contains(fmt.Sprint(cause), injected.Error()) {
			return true
		}
	}
	return false
}

// Attempt turns a panic into an error if it comes of an injected failure, as a server's handler would.
func (t *Task) Attempt(work func() error) (err error) {
	defer func() {
		if len(t.injected) == 0 {
			return
		}
		if cause := recover(); t.FailedWith(cause) {
			err = t.injected[0]
		} else if cause != nil {
			panic(cause)
		}
	}()
	return work()
}
