package turns

import (
	"runtime"
	"sort"
	"time"
)

// Time is counted in looks, so that a process which is starved of it does not lose patience.
const (
	lookInterval    = time.Millisecond
	looksAtASignal  = 20
	defaultPatience = 500 * time.Millisecond
)

// Waits until each task is parked, ended or blocked.
func (l *Life) settle() {
	for looks, seen := 0, l.changes; ; looks++ {
		loose := append(l.all(running), l.all(blocked)...)
		if len(loose) == 0 {
			return
		}
		if len(l.tasks) == 1 && !l.over && !l.SignalsAhead() {
			l.unlocked(func() { <-l.changed })
			continue
		}
		l.unlocked(func() { l.pause(looks) })
		if l.changes != seen {
			looks, seen = -1, l.changes
		} else if l.markIfBlocked(loose, looks) {
			return
		}
	}
}

func (l *Life) unlocked(work func()) {
	l.mutex.Unlock()
	defer l.mutex.Lock()
	work()
}

func (l *Life) pause(looks int) {
	if looks == 0 {
		runtime.Gosched()
		return
	}
	timer := time.NewTimer(lookInterval)
	defer timer.Stop()
	select {
	case <-l.changed:
	case <-timer.C:
	}
}

type verdict int

const (
	goesOn verdict = iota
	unknown
	waits
)

func (l *Life) markIfBlocked(loose []*Task, looks int) bool {
	before, views := l.changes, make([]Task, len(loose))
	for i, t := range loose {
		// Most calls are over before it would pay to ask.
		if views[i] = *t; looks == 0 && t.state == running && t.call != nil {
			return false
		}
	}
	trustsSignals := looks >= looksAtASignal || l.SignalsAhead()
	verdicts := make([]verdict, len(loose))
	l.unlocked(func() {
		goroutines := activities()
		for i := range views {
			verdicts[i] = judge(&views[i], goroutines, trustsSignals)
		}
	})
	if l.changes != before {
		return false
	}
	midTurn := l.turn != nil && l.turn.state == yielded
	isPatient := looks < l.patientLooks() || len(l.tasks) == 1 && !l.over
	for i, t := range loose {
		if verdicts[i] == goesOn || verdicts[i] == unknown && isPatient && !(midTurn && t.presumedBlocked) {
			return false
		}
	}
	for i, t := range loose {
		if t.state != blocked {
			l.set(t, blocked)
		}
		t.presumedBlocked = verdicts[i] == unknown
	}
	// On one processor, a task that is woken does not run beside the one that woke it.
	if l.processors == 0 && l == Served() {
		l.processors = runtime.GOMAXPROCS(1)
	}
	return true
}

func (l *Life) patientLooks() int {
	if l.Patience > 0 {
		return int(l.Patience / lookInterval)
	}
	return int(defaultPatience / lookInterval)
}

func judge(t *Task, goroutines map[string]activity, trustsSignals bool) verdict {
	if t.call != nil && t.call.Database != nil {
		if blockers, known := t.call.Database.Blockers(); known {
			t.call.blockers = map[*Task]bool{}
			for _, blocker := range blockers {
				t.call.blockers[blocker] = true
			}
			if len(blockers) == 0 {
				return goesOn
			}
			return waits
		}
	}
	switch own := goroutines[t.goroutine]; {
	case anyWorking(goroutines):
	case own == awaitsLock, own == awaitsSignal && t.call == nil && (trustsSignals || t.state == blocked):
		return waits
	}
	return unknown
}

// The tasks wait for each other. If nothing resolves that, the game hangs, as it would in production.
func (l *Life) awaitEndOfDeadlock(waiters []*Task) {
	sort.Slice(waiters, func(i, k int) bool { return waiters[i].since < waiters[k].since })
	databases, before := databasesOf(waiters), l.changes
	l.unlocked(func() {
		for _, database := range databases {
			if database.BreakDeadlock() {
				break
			}
		}
	})
	for l.changes == before {
		l.unlocked(func() { <-l.changed })
	}
	l.settle()
}

// Or else they would take effect once the tasks in their way are unwound.
func (l *Life) cancelBlockedCalls() {
	waiters := l.all(blocked)
	for _, database := range databasesOf(waiters) {
		l.unlocked(database.Cancel)
	}
}

func databasesOf(tasks []*Task) (found []Database) {
	for _, t := range tasks {
		if t.call != nil && t.call.Database != nil {
			found = append(found, t.call.Database)
		}
	}
	return found
}
