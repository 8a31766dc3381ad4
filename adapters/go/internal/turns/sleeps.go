package turns

import (
	"runtime"
	"time"
)

// Sleep parks the calling task until the function that `plan` is given is called.
// It reports false if the caller is no task.
func (l *Life) Sleep(plan func(wake func())) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	t := l.taskOn(Goroutine())
	if t == nil {
		return false
	}
	if l.awaitTurn(t); !l.over {
		plan(func() {
			l.mutex.Lock()
			defer l.mutex.Unlock()
			l.playOn(t)
		})
		l.park(t, asleep)
	}
	if l.over {
		runtime.Goexit()
	}
	return true
}

// ExpectSignal is called when a timer with a channel has been planned, for which a task may now wait.
func (l *Life) ExpectSignal() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.noteChange()
}

// AwaitsTime is true of a task that sleeps, or waits for one that does.
func (l *Life) AwaitsTime(t *Task) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return t.state == asleep || t.state == blocked
}

// Signal sends on a timer's channel, and plays the tasks that this wakes.
func (l *Life) Signal(send func()) {
	send()
	l.Rest()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.settle()
	l.playOn(l.next())
}

// Rest waits until the game's own goroutines have done what they can, so that time does not overtake them.
// The process of a live server never comes to rest.
func (l *Life) Rest() {
	const quickLooks = 10
	if !l.Timed || l != Served() {
		return
	}
	for looks := 0; looks < l.patientLooks(); looks++ {
		tasks, _ := l.Unended()
		if runtime.Gosched(); runtime.NumGoroutine() <= l.Bystanders+len(tasks) || !anyWorking(activities()) {
			return
		}
		if looks >= quickLooks {
			time.Sleep(lookInterval)
		}
	}
}
