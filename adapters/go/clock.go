package cairn

import (
	"container/heap"
	"runtime"
	"sync"
	"time"

	"cairn.example/adapter/internal/turns"
)

var firstInstant = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// A Clock stands in for package time. That of Start moves by one TickLength in each step, and its timers
// fire in order, in the step that they fall in. A nil *Clock is the real one, for production.
type Clock struct {
	mutex   sync.Mutex
	elapsed time.Duration
	timers  timerHeap
	planned int

	life    *turns.Life `cairn:"-"`
	play    func(func())
	starter string // The goroutine that called Start.
	ended   chan struct{}
}

func newClock(life *turns.Life, elapsed time.Duration, play func(func())) *Clock {
	c := &Clock{elapsed: elapsed, life: life, play: play, starter: turns.Goroutine(), ended: make(chan struct{})}
	life.SignalsAhead = c.hasChannelTimers
	return c
}

func (c *Clock) Now() time.Time {
	if c == nil {
		return time.Now()
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return firstInstant.Add(c.elapsed)
}

func (c *Clock) Since(then time.Time) time.Duration { return c.Now().Sub(then) }

func (c *Clock) Until(then time.Time) time.Duration { return then.Sub(c.Now()) }

// Sleep lets a verb go on in a later step, if it does not end within the tick. In Start it takes no time.
func (c *Clock) Sleep(d time.Duration) {
	if c == nil {
		time.Sleep(d)
		return
	}
	plan := func(wake func()) { c.plan(&Timer{fire: wake}, d) }
	if d <= 0 || c.life.Sleep(plan) || turns.Goroutine() == c.starter {
		return
	}
	select {
	case <-c.After(d):
	case <-c.ended:
		runtime.Goexit()
	}
}

// AfterFunc plays the function like an action of nobody's. It may sleep, and use the Tick of Start.
func (c *Clock) AfterFunc(d time.Duration, function func()) *Timer {
	if c == nil {
		return realTimer(time.AfterFunc(d, function))
	}
	return c.plan(&Timer{fire: func() { c.play(function) }}, d)
}

func (c *Clock) After(d time.Duration) <-chan time.Time { return c.NewTimer(d).C }

func (c *Clock) NewTimer(d time.Duration) *Timer {
	if c == nil {
		return realTimer(time.NewTimer(d))
	}
	return c.plan(c.channelTimer(0), d)
}

func (c *Clock) NewTicker(period time.Duration) *Timer {
	if c != nil && period > 0 {
		return c.plan(c.channelTimer(period), period)
	}
	ticker := time.NewTicker(period)
	return &Timer{
		C:         ticker.C,
		stopReal:  func() bool { ticker.Stop(); return true },
		resetReal: func(d time.Duration) bool { ticker.Reset(d); return true },
	}
}

func (c *Clock) channelTimer(period time.Duration) *Timer {
	channel := make(chan time.Time, 1)
	return &Timer{C: channel, period: period, fire: func() {
		c.life.Signal(func() {
			select {
			case channel <- c.Now():
			default:
			}
		})
	}}
}

func (c *Clock) plan(t *Timer, d time.Duration) *Timer {
	const never = 1<<63 - 1
	if t.C != nil {
		defer c.life.ExpectSignal()
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.planned++
	t.clock, t.order, t.due = c, c.planned, c.elapsed
	if d > never-c.elapsed {
		t.due = never
	} else if d > 0 {
		t.due += d
	}
	heap.Push(&c.timers, t)
	return t
}

func (c *Clock) hasChannelTimers() bool {
	if c == nil {
		return false
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, t := range c.timers {
		if t.C != nil {
			return true
		}
	}
	return false
}

// Fires the next timer, if it is due by then. Otherwise the clock stays.
func (c *Clock) fireNext(by time.Duration) bool {
	c.life.Rest()
	c.mutex.Lock()
	if len(c.timers) == 0 || c.timers[0].due > by {
		c.mutex.Unlock()
		return false
	}
	t := heap.Pop(&c.timers).(*Timer)
	c.elapsed = t.due
	c.mutex.Unlock()
	if t.period > 0 {
		c.plan(t, t.period)
	}
	t.fire()
	return true
}

func (c *Clock) moveTo(elapsed time.Duration) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.elapsed = elapsed
}
