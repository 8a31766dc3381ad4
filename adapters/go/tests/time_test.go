package tests

import (
	"fmt"
	"math/rand"
	"strings"
	"sync"
	"testing"
	"time"

	cairn "cairn.example/adapter"
	"cairn.example/adapter/tests/peer"
)

type inn struct {
	clock  *cairn.Clock
	random *rand.Rand
	lock   sync.Mutex
	Diary  []string
	Queue  []cairn.Ticket
}

func (i *inn) note(what string) {
	since := i.clock.Since(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
	i.Diary = append(i.Diary, fmt.Sprint(what, "@", since.Seconds()))
}

// Its ticks take ten seconds.
func newInn(verbs map[string]func(*inn, *cairn.Tick)) *cairn.Game[inn] {
	game := &cairn.Game[inn]{
		Name: "inn", TickLength: 10 * time.Second, Patience: time.Hour,
		Start:   func(s cairn.Start) (*inn, error) { return &inn{clock: s.Clock(), random: s.Random()}, nil },
		Observe: func(i *inn, _ int) any { return strings.Join(i.Diary, " ") },
	}
	game.Verb("look", func(i *inn, _ *cairn.Tick, _ int) error { i.note("look"); return nil })
	for name, verb := range verbs {
		verb := verb
		game.Verb(name, func(i *inn, tick *cairn.Tick, _ int) error { verb(i, tick); return nil })
	}
	return game
}

func expectDiary(p *peer.Peer, want string) { p.Expect(`{"op":"observe"}`, `{"view":"`+want+`"}`) }

func TestTimersFireInOrderInTheirStep(t *testing.T) {
	p := started(t, newInn(map[string]func(*inn, *cairn.Tick){"plan": func(i *inn, _ *cairn.Tick) {
		in := func(seconds time.Duration, what string) *cairn.Timer {
			return i.clock.AfterFunc(seconds*time.Second, func() { i.note(what) })
		}
		in(15, "late")
		in(10, "first")
		in(10, "second")
		in(1, "stopped").Stop()
		in(1, "moved").Reset(3 * time.Second)
	}}))
	p.Expect(`{"op":"hello"}`, `{"tick_ns":10000000000}`)
	p.Expect(step("plan", "look"), `{"waiting":null}`)
	expectDiary(p, "look@0 moved@3 first@10 second@10")
	p.Expect(step("look"), `{}`)
	expectDiary(p, "look@0 moved@3 first@10 second@10 look@10 late@15")
	p.Expect(restart, `{}`)
	p.Expect(step("look"), `{}`)
	expectDiary(p, "look@30")
}

func TestAVerbThatSleepsGoesOnInItsStep(t *testing.T) {
	for name, sleep := range map[string]func(*cairn.Clock, time.Duration){
		"by Sleep": (*cairn.Clock).Sleep, "on a channel": func(c *cairn.Clock, d time.Duration) { <-c.After(d) },
	} {
		t.Run(name, func(t *testing.T) {
			p := started(t, newInn(map[string]func(*inn, *cairn.Tick){
				"nap": func(i *inn, _ *cairn.Tick) { sleep(i.clock, time.Second); i.note("nap") },
				"rest": func(i *inn, tick *cairn.Tick) {
					i.lock.Lock()
					defer i.lock.Unlock()
					tick.Spent(cairn.Stack("coin", 1))
					sleep(i.clock, 15*time.Second)
					i.note("rest")
					tick.RejectQueued(tick.Ticket(), "noisy")
				},
				"knock": func(i *inn, _ *cairn.Tick) { i.lock.Lock(); defer i.lock.Unlock(); i.note("knock") },
			}))
			p.Expect(step("nap", "rest", "knock", "look"), `{"waiting":2,"ledger":[{"made":[],"spent":[{"kind":"coin","count":1}]}]}`)
			p.Expect(`{"op":"keep","slot":0}`, `{"unsaved":"state: a verb or a timer's function is asleep"}`)
			p.Expect(step(), `{"waiting":null,"events":[{"event":"reject","later":true,"player":2,"do":"rest","reason":"noisy"}]}`)
			expectDiary(p, "nap@1 look@1 rest@16 knock@16")
		})
	}
}

func TestTheGamesOwnGoroutinesKeepUpWithTheClock(t *testing.T) {
	done := make(chan struct{})
	defer close(done)
	p := started(t, newInn(map[string]func(*inn, *cairn.Tick){"open": func(i *inn, _ *cairn.Tick) {
		note := func(what string) { i.lock.Lock(); defer i.lock.Unlock(); i.note(what) }
		go func() {
			for ticker := i.clock.NewTicker(4 * time.Second); ; note("tick") {
				select {
				case <-ticker.C:
				case <-done:
					return
				}
			}
		}()
		go func() {
			for {
				i.clock.Sleep(7 * time.Second)
				note("sweep")
			}
		}()
	}}))
	p.Expect(step("open"), `{"waiting":null}`)
	p.Expect(step(), `{}`)
	p.Expect(`{"op":"keep","slot":0}`, `{"unsaved":"state: a goroutine may be waiting for a timer's channel"}`)
	expectDiary(p, "tick@4 sweep@7 tick@8 tick@12 sweep@14 tick@16 tick@20")
}

func TestTimeChanceAndTimersAreKeptWithTheState(t *testing.T) {
	p := started(t, newInn(map[string]func(*inn, *cairn.Tick){
		"order": func(i *inn, _ *cairn.Tick) {
			i.clock.AfterFunc(15*time.Second, func() { i.note(fmt.Sprint(i.random.Int())) })
		},
		"oversleep": func(i *inn, _ *cairn.Tick) { defer i.note("woken"); i.clock.Sleep(time.Hour) },
	}))
	p.Expect(step("order"), `{}`)
	p.Expect(`{"op":"keep","slot":7}`, `{"unsaved":null}`)
	then := p.Ask(step("oversleep"))
	for round := 0; round < 2; round++ {
		p.Expect(step("order", "look"), `{"waiting":1}`)
		p.Expect(`{"op":"load","slot":7}`, `{}`)
		expectDiary(p, "")
		p.Expect(step("oversleep"), fmt.Sprintf(`{"waiting":1,"hash":%q}`, then["hash"]))
	}
	p.Expect(`{"op":"start","seed":"2"}`, `{}`)
	p.Expect(`{"op":"load","slot":7}`, `{"error":"this run has kept nothing in slot 7"}`)
	if p.Ask(step("order")); p.Ask(step("oversleep"))["hash"] == then["hash"] {
		t.Error("another seed gives the same numbers")
	}
}

func TestTheNilClockIsTheRealOne(t *testing.T) {
	var clock *cairn.Clock
	began, fired := clock.Now(), make(chan bool)
	ticker := clock.NewTicker(time.Millisecond)
	defer ticker.Stop()
	clock.AfterFunc(time.Hour, func() { close(fired) }).Reset(0)
	clock.Sleep(time.Millisecond)
	_, _, _ = <-fired, <-ticker.C, <-clock.After(time.Millisecond)
	if time.Since(began) < 2*time.Millisecond {
		t.Error("no time has passed")
	}
}

func TestAQueuedCommandIsRejectedInItsTickOrLaterAndChoicesAreSentAnew(t *testing.T) {
	game := newInn(map[string]func(*inn, *cairn.Tick){
		"book": func(i *inn, tick *cairn.Tick) { i.Queue = append(i.Queue, tick.Ticket()) },
	})
	game.EndOfTick = func(i *inn, tick *cairn.Tick) {
		tick.RejectQueued(i.Queue[0], "full")
		tick.RejectQueued(i.Queue[0], "twice")
		i.Queue = i.Queue[1:]
	}
	game.Choices = func(i *inn) cairn.Choices {
		var guests []int
		for _, ticket := range i.Queue {
			guests = append(guests, ticket.Player)
		}
		return cairn.Choices{"book": {"guest": guests}}
	}
	p := peer.Connect(t, game.Serve)
	p.Expect(peer.Start, `{"choices":{"book":{"guest":[]}}}`)
	p.Expect(step("look", "book", "book"), `{"events":[{"event":"reject","index":1,"reason":"full"}],"choices":{"book":{"guest":[3]}}}`)
	p.Expect(step(), `{"events":[{"event":"reject","later":true,"player":3,"do":"book","reason":"full"}]}`)
}
