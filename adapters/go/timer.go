package cairn

import (
	"container/heap"
	"time"
)

// A Timer is like that of package time, and serves as a Ticker too.
type Timer struct {
	C <-chan time.Time

	clock        *Clock
	due, period  time.Duration
	order, place int
	fire         func()
	stopReal     func() bool
	resetReal    func(time.Duration) bool
}

const unplanned = -1

// Stop reports whether the timer was yet to fire.
func (t *Timer) Stop() bool {
	if t.clock == nil {
		return t.stopReal()
	}
	t.clock.mutex.Lock()
	defer t.clock.mutex.Unlock()
	pending := t.place != unplanned
	if pending {
		heap.Remove(&t.clock.timers, t.place)
	}
	return pending
}

// Reset is like Stop, and then plans the timer anew.
func (t *Timer) Reset(d time.Duration) bool {
	if t.clock == nil {
		return t.resetReal(d)
	}
	pending := t.Stop()
	if t.period > 0 {
		t.period = d
	}
	t.clock.plan(t, d)
	return pending
}

func realTimer(timer *time.Timer) *Timer {
	return &Timer{C: timer.C, stopReal: timer.Stop, resetReal: timer.Reset}
}

type timerHeap []*Timer

func (h timerHeap) Len() int { return len(h) }

func (h timerHeap) Less(i, k int) bool {
	return h[i].due < h[k].due || h[i].due == h[k].due && h[i].order < h[k].order
}

func (h timerHeap) Swap(i, k int) {
	h[i], h[k] = h[k], h[i]
	h[i].place, h[k].place = i, k
}

func (h *timerHeap) Push(timer any) {
	timer.(*Timer).place = len(*h)
	*h = append(*h, timer.(*Timer))
}

func (h *timerHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h, last.place = (*h)[:len(*h)-1], unplanned
	return last
}
