// Package turns plays actions as goroutines, of which one runs at a time, and injects cairn's faults.
package turns

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"
)

type state int

const (
	running state = iota
	blocked       // It waits for another task outside this package, and runs as soon as it is let go.
	ready
	yielded // It keeps its turn, while tasks that it may have woken come to rest.
	polling
	held
	asleep
	stopped
	ended
)

// A Task is an action, the end of a tick or a timer's function.
type Task struct {
	Owner  any
	Faults []Fault
	// Places are those of the calls that it has come to.
	Places []string

	state           state
	goroutine       string
	call            *Call
	injected        []error
	since           int // When its state last changed, in the changes of its life.
	presumedBlocked bool
	refusals        int
}

// A Crash is the panic of a task, passed on to the goroutine that plays it.
type Crash struct {
	Cause any
	Stack []byte
}

// Error gives the stack from the place of the panic on.
func (c *Crash) Error() string {
	stack := string(c.Stack)
	if from := strings.LastIndex(stack, "\npanic("); from >= 0 {
		stack = strings.SplitN(stack[from+1:], "\n", 3)[2]
	}
	return fmt.Sprintf("%v\n%s", c.Cause, stack)
}

// A Life lasts from one start of a game to the next. One goroutine at a time drives it.
type Life struct {
	// Concurrent allows holds, and Timed allows sleeps.
	Concurrent, Timed bool
	// Patience is how long a task may stand still, with no proof of waiting, until it counts as blocked.
	Patience time.Duration
	// SignalsAhead tells whether a timer is yet to send on a channel.
	SignalsAhead func() bool
	// OnTurn is called before a task begins or goes on.
	OnTurn func(*Task)
	// Bystanders counts the goroutines that are not the game's.
	Bystanders int

	mutex         sync.Mutex
	resumed       sync.Cond
	changed       chan struct{}
	changes       int
	tasks         []*Task
	turn          *Task
	crash         *Crash
	stopped, over bool
	processors    int
}

func NewLife() *Life {
	l := &Life{changed: make(chan struct{}, 1), SignalsAhead: func() bool { return false }, OnTurn: func(*Task) {}}
	l.resumed.L = &l.mutex
	return l
}

// Play runs a new task until it ends, is held, sleeps, or waits for one that sleeps. After a stop it does nothing.
func (l *Life) Play(t *Task, work func()) {
	l.mutex.Lock()
	if !l.stopped && !l.Timed && len(l.tasks) == 0 && len(t.Faults) == 0 {
		l.turn = t
		l.OnTurn(t)
		l.mutex.Unlock()
		defer l.takeTurnBack()
		work()
		return
	}
	defer l.mutex.Unlock()
	if !l.stopped {
		l.tasks = append(l.tasks, t)
		go l.host(t, work)
		l.playOn(t)
	}
}

func (l *Life) takeTurnBack() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.turn = nil
}

func (l *Life) host(t *Task, work func()) {
	goroutine := Goroutine()
	l.mutex.Lock()
	t.goroutine = goroutine
	l.mutex.Unlock()
	defer func() {
		cause := recover()
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if cause != nil && l.crash == nil {
			l.crash, l.stopped = &Crash{cause, debug.Stack()}, true
		}
		l.set(t, ended)
		l.remove(t)
	}()
	work()
}

func (l *Life) remove(t *Task) {
	for i, each := range l.tasks {
		if each == t {
			l.tasks = append(l.tasks[:i:i], l.tasks[i+1:]...)
		}
	}
}

// Release lets a held task go on. The oldest has the place 0.
func (l *Life) Release(place int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if holds := l.all(held); place >= 0 && place < len(holds) {
		l.playOn(holds[place])
	}
}

func (l *Life) all(wanted state) (found []*Task) {
	for _, t := range l.tasks {
		if t.state == wanted {
			found = append(found, t)
		}
	}
	return found
}

func (l *Life) playOn(t *Task) {
	for ; t != nil; t = l.next() {
		l.giveTurn(t)
	}
	if l.crash != nil {
		panic(l.crash)
	}
}

func (l *Life) giveTurn(t *Task) {
	l.OnTurn(t)
	for l.turn = t; ; {
		l.set(t, running)
		l.resumed.Broadcast()
		if l.settle(); t.state != yielded {
			l.turn = nil
			return
		}
	}
}

func (l *Life) next() *Task {
	for !l.stopped {
		waiters, holds := l.all(blocked), l.all(held)
		if woken := l.all(ready); len(woken) > 0 {
			return woken[0]
		}
		if pollers := l.all(polling); len(pollers) > 0 {
			l.set(pollers[0], ready)
			return append(holds, pollers[0])[0]
		}
		if len(waiters) > 0 && len(holds) > 0 {
			return firstToRelease(holds, waiters)
		}
		if len(waiters) == 0 || len(l.all(asleep)) > 0 || l.SignalsAhead() {
			break
		}
		l.awaitEndOfDeadlock(waiters)
	}
	return nil
}

// The oldest, unless a database has named another. Releasing one that is not in the way could make it
// queue for the same row, and a database wakes two such waiters in any order.
func firstToRelease(holds, waiters []*Task) *Task {
	for _, t := range holds {
		for _, waiter := range waiters {
			if waiter.call != nil && waiter.call.blockers[t] {
				return t
			}
		}
	}
	return holds[0]
}

func (l *Life) set(t *Task, to state) {
	l.noteChange()
	t.state, t.since, t.presumedBlocked = to, l.changes, false
}

func (l *Life) noteChange() {
	l.changes++
	select {
	case l.changed <- struct{}{}:
	default:
	}
}

// Enter waits for the turn of the calling task, and gives that task, or nil outside of any.
// A goroutine that is no task counts as a helper of the task whose turn it is.
func (l *Life) Enter() *Task {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.enter()
}

func (l *Life) enter() *Task {
	t := l.turn
	if len(l.tasks) > 1 || len(l.tasks) == 1 && l.tasks[0] != t {
		if own := l.taskOn(Goroutine()); own != nil {
			t = own
		}
	}
	if t != nil {
		l.awaitTurn(t)
	}
	return t
}

func (l *Life) taskOn(goroutine string) *Task {
	for _, t := range l.tasks {
		if t.goroutine == goroutine {
			return t
		}
	}
	return nil
}

func (l *Life) awaitTurn(t *Task) {
	if t.state == blocked {
		l.set(t, ready)
	}
	for t.state != running && t.state != ended {
		l.resumed.Wait()
	}
}

func (l *Life) park(t *Task, as state) {
	l.set(t, as)
	l.awaitTurn(t)
}

// Unended lists the tasks that have begun and not ended, and those of them that are held.
func (l *Life) Unended() (all, holds []*Task) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.tasks, l.all(held)
}

// Stopped is true once a fault or a crash has stopped a task. Nothing more may be played.
func (l *Life) Stopped() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.stopped
}

// End unwinds the tasks that are left. From now on every call is refused.
func (l *Life) End() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.over = true
	l.cancelBlockedCalls()
	l.settle()
	for t := l.anyParked(); t != nil; t = l.anyParked() {
		l.giveTurn(t)
	}
	for _, t := range l.tasks {
		abandon(t.goroutine)
		l.set(t, ended)
	}
	if l.tasks = nil; l.processors > 0 {
		runtime.GOMAXPROCS(l.processors)
	}
}

// Clear unwinds the tasks that are left, and lets the life go on.
func (l *Life) Clear() {
	l.End()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.over, l.stopped, l.crash, l.processors = false, false, nil, 0
}

func (l *Life) anyParked() *Task {
	for _, t := range l.tasks {
		if t.state != blocked {
			return t
		}
	}
	return nil
}
