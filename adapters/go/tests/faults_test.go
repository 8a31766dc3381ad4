// Package tests plays small games through the protocol.
package tests

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	cairn "cairn.example/adapter"
	"cairn.example/adapter/tests/peer"
)

const restart = `{"op":"start","seed":"1","restarts":1,"tick":3}`

var step = peer.Step

// A desk notes each call that is made. It outlasts restarts, as a store does.
type desk struct {
	guard sync.Mutex
	notes []string
}

func (d *desk) note(player int, what string) error {
	return cairn.Fallible(func() error {
		d.guard.Lock()
		defer d.guard.Unlock()
		d.notes = append(d.notes, fmt.Sprint(what, player))
		return nil
	})
}

func (d *desk) both(player int) error {
	if err := d.note(player, "a"); err != nil {
		return fmt.Errorf("at the desk: %v", err)
	}
	return d.note(player, "b")
}

func (d *desk) expect(t *testing.T, want string) {
	t.Helper()
	d.guard.Lock()
	defer d.guard.Unlock()
	if got := strings.Join(d.notes, " "); got != want {
		t.Fatalf("the calls were %q, want %q", got, want)
	}
}

type office struct{ Folder string }

type deskVerb = func(*cairn.Tick, int) error

func newOffice(verbs map[string]deskVerb) *cairn.Game[office] {
	game := &cairn.Game[office]{
		Name: "office", Restart: true, Concurrent: true, Ledger: true, Patience: time.Hour,
		Start:    func(start cairn.Start) (*office, error) { return &office{start.Folder()}, nil },
		Holdings: func(*office) cairn.Holdings { return cairn.Holdings{"till": nil} },
	}
	for name, verb := range verbs {
		verb := verb
		game.Verb(name, func(_ *office, tick *cairn.Tick, player int) error { return verb(tick, player) })
	}
	return game
}

func started[S any](t *testing.T, game *cairn.Game[S]) *peer.Peer {
	p := peer.Connect(t, game.Serve)
	p.Expect(peer.Start, `{}`)
	return p
}

func atDesk(t *testing.T, verb func(d *desk, tick *cairn.Tick, player int) error) (*peer.Peer, *desk) {
	d := &desk{}
	return started(t, newOffice(map[string]deskVerb{
		"do":   func(tick *cairn.Tick, player int) error { return verb(d, tick, player) },
		"free": func(_ *cairn.Tick, player int) error { return d.both(player) },
	})), d
}

const failed = `{"events":[{"event":"reject","index":0,"reason":"failed"}]}`

func TestAFailureThatEscapesIsARejection(t *testing.T) {
	p, d := atDesk(t, func(d *desk, _ *cairn.Tick, player int) error {
		if err := d.both(player); err != nil {
			log.New(&strings.Builder{}, "", 0).Panic(err)
		}
		panic("a fault of its own")
	})
	p.Expect(step("free:fail1"), failed)
	p.Expect(step("free:fail1after"), failed)
	p.Expect(step("do:fail2"), failed)
	d.expect(t, "a1 a1")
	if crash := fmt.Sprint(p.Ask(step("do:fail3"))["error"]); !strings.Contains(crash, "its own") || !strings.Contains(crash, "faults_test.go") {
		t.Error(crash)
	}
	p.Expect(peer.Start, `{}`)
}

func TestAGameMayChooseItsError(t *testing.T) {
	p, _ := atDesk(t, func(*desk, *cairn.Tick, int) error {
		if cairn.FallibleWith(context.DeadlineExceeded, func() error { return nil }) == context.DeadlineExceeded {
			return cairn.Reject("timed_out")
		}
		return nil
	})
	_, _, line, _ := runtime.Caller(0)
	p.Expect(step("do:fail1"), fmt.Sprintf(`{"events":[{"event":"reject","index":0,"reason":"timed_out"}],"calls":[["faults_test.go:%d"],[]]}`, line-5))
}

func TestTheEndOfATickFailsAndStopsButIsNeverHeld(t *testing.T) {
	d, game := &desk{}, newOffice(nil)
	game.EndOfTick = func(*office, *cairn.Tick) {
		if err := d.both(0); err != nil {
			panic(err)
		}
	}
	p := started(t, game)
	p.Expect(step("end:hold1:fail2"), `{"events":[],"paused":null}`)
	p.Expect(step("end:stop1after"), `{"stopped":true,"waiting":null,"hash":null}`)
	p.Expect(restart, `{}`)
	d.expect(t, "a0 a0")
}

func TestAHeldActionTellsOneEntryAndItsRejectionWhenItEnds(t *testing.T) {
	p, d := atDesk(t, func(d *desk, tick *cairn.Tick, player int) error {
		tick.Spent(cairn.Stack("coin", player))
		err := d.both(player)
		tick.Made(cairn.Stack("ore", player))
		return err
	})
	p.Expect(step("do:hold1", "do:hold1after:fail2", "free"), `{"paused":2,"waiting":2,"ledger":null,"hash":null}`)
	p.Expect(`{"op":"save"}`, `{"state":null,"unsaved":"state: an action is held"}`)
	p.Expect(step("release2"), `{"paused":2}`)
	p.Expect(step("release1"), `{"paused":1,"calls":null,"events":[{"event":"reject","later":true,"player":2,"do":"do","reason":"failed"}]}`)
	p.Expect(step("release0"), `{"paused":null,"ledger":[{"spent":[{"kind":"coin","count":1}],"made":[{"kind":"ore","count":1}]}]}`)
	d.expect(t, "a2 a3 b3 a1 b1")
}

type channelLock chan struct{}

func (c channelLock) Lock()   { c <- struct{}{} }
func (c channelLock) Unlock() { <-c }

type tokenLock chan struct{}

func (c tokenLock) Lock()   { <-c }
func (c tokenLock) Unlock() { c <- struct{}{} }

func TestWaitingForALockReleasesHeldActionsOldestFirst(t *testing.T) {
	token := make(tokenLock, 1)
	token.Unlock()
	for _, lock := range []sync.Locker{&sync.Mutex{}, &sync.RWMutex{}, make(channelLock, 1), token} {
		t.Run(fmt.Sprintf("%T", lock), func(t *testing.T) {
			p, d := atDesk(t, func(d *desk, _ *cairn.Tick, player int) error {
				lock.Lock()
				_ = d.both(player)
				lock.Unlock()
				return d.note(player, "c")
			})
			p.Expect(step("free:hold1", "do:hold2", "free:hold1", "do"), `{"paused":1,"waiting":1}`)
			d.expect(t, "a2 a1 b1 b2 c2 a4 b4 c4")
		})
	}
}

func TestASlowActionIsNotTakenToWait(t *testing.T) {
	p, _ := atDesk(t, func(*desk, *cairn.Tick, int) error {
		time.Sleep(50 * time.Millisecond)
		return cairn.Fallible(func() error { <-time.After(50 * time.Millisecond); return nil })
	})
	p.Expect(step("free:hold1", "do"), `{"paused":1,"waiting":1}`)
}

func TestWaitingWithoutProofEndsWithPatience(t *testing.T) {
	var lock sync.Mutex
	d := &desk{}
	game := newOffice(map[string]deskVerb{"do": func(_ *cairn.Tick, player int) error {
		_ = cairn.Fallible(func() error {
			for !lock.TryLock() {
				time.Sleep(time.Millisecond)
			}
			return nil
		})
		defer lock.Unlock()
		return d.both(player)
	}})
	game.Patience = 20 * time.Millisecond
	started(t, game).Expect(step("do:hold2", "do"), `{"waiting":null}`)
	d.expect(t, "a1 b1 a2 b2")
}

func TestPollingAStoreReleasesTheHeldAction(t *testing.T) {
	var lock sync.Mutex
	p, d := atDesk(t, func(d *desk, _ *cairn.Tick, player int) error {
		for taken := false; !taken; {
			_ = cairn.Fallible(func() error { taken = lock.TryLock(); return nil })
		}
		defer lock.Unlock()
		return d.both(player)
	})
	p.Expect(step("do:hold2", "do"), `{"waiting":null}`)
	d.expect(t, "a1 b1 a2 b2")
}

func TestAHelperGoroutineIsPartOfItsAction(t *testing.T) {
	p, d := atDesk(t, func(d *desk, _ *cairn.Tick, player int) error {
		done := make(chan error)
		go func() { done <- d.both(player) }()
		return <-done
	})
	p.Expect(step("do:hold2", "free"), `{"paused":1}`)
	p.Expect(step("release0"), `{"waiting":null}`)
	d.expect(t, "a1 a2 b2 b1")
}

func TestARestartEndsEveryActionOfTheOldLife(t *testing.T) {
	var lock sync.Mutex
	p, d := atDesk(t, func(d *desk, tick *cairn.Tick, player int) error {
		lock.Lock()
		defer lock.Unlock()
		defer d.note(player, "deferred")
		tick.Made(cairn.Stack("coin", 1))
		for d.both(player) != nil {
		}
		return nil
	})
	before := runtime.NumGoroutine()
	p.Expect(step("do:hold1:stop1after", "do", "free"), `{"stopped":true,"waiting":2,"ledger":null,"events":[]}`)
	p.Expect(restart, `{"holdings":{"till":[]}}`)
	p.Expect(step("free"), `{"waiting":null,"ledger":null}`)
	d.expect(t, "a1 a1 b1")
	for runtime.NumGoroutine() > before {
		time.Sleep(time.Millisecond)
	}
	if !lock.TryLock() {
		t.Error("the lock is still taken")
	}
}

func TestTheFolderOutlastsRestartsAndIsNoPartOfTheState(t *testing.T) {
	d, game := &desk{}, newOffice(nil)
	folders := make(chan string, 9)
	game.Close = func(o *office) {
		_ = d.note(0, "flushed")
		folders <- o.Folder
	}
	game.Start = func(start cairn.Start) (*office, error) {
		start.Tick().Made(cairn.Stack("stock", start.Restarts))
		return &office{start.Folder()}, os.Mkdir(filepath.Join(start.Folder(), fmt.Sprint(start.Restarts)), 0o700)
	}
	p, given := started(t, game), t.TempDir()
	hash := p.Ask(step())["hash"]
	p.Expect(restart, `{"fallible":true,"ledger":[{"made":[{"kind":"stock","count":1}],"spent":[]}]}`)
	own := <-folders
	if made, _ := os.ReadDir(own); len(made) != 2 {
		t.Errorf("the folder has %v", made)
	}
	p.Expect(fmt.Sprintf(`{"op":"start","seed":"1","folder":%q}`, given), `{"ledger":null}`)
	p.Expect(step(), fmt.Sprintf(`{"hash":%q}`, hash))
	p.HangUp()
	_, ownErr := os.Stat(own)
	if _, givenErr := os.Stat(given); ownErr == nil || givenErr != nil || <-folders != own || <-folders != given {
		t.Errorf("its own folder: %v; cairn's: %v", ownErr, givenErr)
	}
	d.expect(t, "")
}

func TestAFaultPointThatCairnWasNotToldOfIsAnError(t *testing.T) {
	game := newOffice(map[string]deskVerb{"do": func(*cairn.Tick, int) error { return (&desk{}).both(1) }})
	game.Restart, game.Concurrent = false, false
	started(t, game).Expect(step("do"), `{"error":"the game has come to a fault point, so set Fallible in its Game"}`)
}

func TestTheGreetingHasTheTokenAndTheDeclaration(t *testing.T) {
	t.Setenv("CAIRN_TOKEN", "sesame")
	game := newOffice(nil)
	game.Durable = []string{"account *"}
	game.AtomicVerb("pay", func(*office, *cairn.Tick, int) error { return nil })
	started(t, game).Expect(`{"op":"hello"}`,
		`{"token":"sesame","restart":true,"concurrent":true,"durable":["account *"],"verbs":[{"name":"pay","atomic":true}]}`)
}
