package cairn

import (
	"encoding/json"
	"fmt"

	"cairn.example/adapter/internal/turns"
)

// Reject is an error for a verb to return. Any other error rejects the action too.
type Reject string

func (r Reject) Error() string { return string(r) }

// Violation is a property that Always found to be broken.
type Violation struct {
	Property string `json:"property"`
	Detail   string `json:"detail"`
}

// Results are what a tick came to.
type Results struct {
	Events          []Fields                   `json:"events"`
	HoldingsChanged map[string]json.RawMessage `json:"holdings_changed,omitempty"`
	Ledger          []json.RawMessage          `json:"ledger,omitempty"`
	Broken          []Violation                `json:"broken,omitempty"`
	Reached         []string                   `json:"reached,omitempty"`
	Progress        map[string]float64         `json:"progress,omitempty"`
	Finished        bool                       `json:"finished,omitempty"`
	Held            []string                   `json:"held,omitempty"`
	// Waiting counts the actions that have begun and not ended.
	Waiting int `json:"waiting,omitempty"`
}

// A Ticket names an action whose command is queued. It is plain data, to be kept in the state.
type Ticket struct {
	Tick, Index, Player int
	Do                  string
}

// Tick takes what the rules tell cairn. It copies all that it is given.
// One Tick serves all the ticks of a run, so a game may keep it.
type Tick struct {
	life     *turns.Life
	number   int
	results  Results
	ledger   []*Entry
	rejected map[Ticket]bool
	// Those of this tick. In a game with its own loop, the last is in play.
	actions  []*action
	inLoop   bool
	coverage *coverage
}

// An action keeps its entries until it ends, since a fault may stop it.
type action struct {
	turns.Task
	ticket Ticket
	ledger []*Entry
	// What it has told by Made and Spent.
	exchange        *Entry
	ended, rejected bool
}

func newTick(life *turns.Life) *Tick {
	return &Tick{life: life, results: Results{Events: []Fields{}}}
}

// Waits for the caller's turn, and gives its action, if it is one.
func (t *Tick) enter() *action {
	if t.life == nil {
		return nil // A game's own tests may give a verb a zero Tick.
	}
	if task := t.life.Enter(); task != nil {
		inPlay, _ := task.Owner.(*action)
		return inPlay
	}
	if t.inLoop {
		return t.actions[len(t.actions)-1]
	}
	return nil
}

func (t *Tick) Emit(event string, fields Fields) {
	t.enter()
	copied := Fields{}
	for key, value := range fields {
		copied[key] = encode(event+"."+key, value)
	}
	copied["event"] = event
	t.results.Events = append(t.results.Events, copied)
}

// Enter adds an entry of its own to the ledger.
func (t *Tick) Enter(entry Entry) {
	inPlay := t.enter()
	entry.Made, entry.Spent = frozen(entry.Made), frozen(entry.Spent)
	t.add(inPlay, &entry)
}

func (t *Tick) add(inPlay *action, entry *Entry) {
	if inPlay == nil {
		t.ledger = append(t.ledger, entry)
	} else {
		inPlay.ledger = append(inPlay.ledger, entry)
	}
}

// Made adds to the one exchange of the action in play. In EndOfTick each call is an entry.
func (t *Tick) Made(goods ...Goods) {
	entry := t.plainEntry()
	entry.Made = append(entry.Made, frozen(goods)...)
}

// Spent is the other side of Made.
func (t *Tick) Spent(goods ...Goods) {
	entry := t.plainEntry()
	entry.Spent = append(entry.Spent, frozen(goods)...)
}

// Varies marks the exchange of the action in play as a bet, or as having a moving price.
func (t *Tick) Varies() { t.plainEntry().Varies = true }

func (t *Tick) plainEntry() *Entry {
	inPlay := t.enter()
	if inPlay != nil && inPlay.exchange != nil {
		return inPlay.exchange
	}
	entry := &Entry{Made: []Goods{}, Spent: []Goods{}}
	if t.add(inPlay, entry); inPlay != nil {
		inPlay.exchange = entry
	}
	return entry
}

func (t *Tick) Always(holds bool, property, detailFormat string, values ...any) {
	if t.enter(); !holds {
		t.results.Broken = append(t.results.Broken, Violation{property, fmt.Sprintf(detailFormat, values...)})
		return
	}
	for _, held := range t.results.Held {
		if held == property {
			return
		}
	}
	t.results.Held = append(t.results.Held, property)
}

func (t *Tick) Sometimes(reached bool, situation string) {
	if t.enter(); reached {
		t.results.Reached = append(t.results.Reached, situation)
	}
}

func (t *Tick) Progress(name string, value float64) {
	if t.enter(); t.results.Progress == nil {
		t.results.Progress = map[string]float64{}
	}
	t.results.Progress[name] = value
}

// Ticket is for a verb that queues its command, and learns only later whether that can be carried out.
func (t *Tick) Ticket() Ticket {
	inPlay := t.enter()
	if inPlay == nil {
		panic("only a verb can take a Ticket")
	}
	return inPlay.ticket
}

// RejectQueued rejects the action of the ticket, from EndOfTick, a timer or a later verb.
func (t *Tick) RejectQueued(ticket Ticket, reason string) {
	if t.enter(); t.rejected[ticket] {
		return
	}
	if t.rejected == nil {
		t.rejected = map[Ticket]bool{}
	}
	t.rejected[ticket] = true
	event := Fields{"event": "reject", "reason": reason}
	if ticket.Tick == t.number {
		event["index"] = ticket.Index
		if ticket.Index < len(t.actions) {
			t.actions[ticket.Index].rejected = true
		}
	} else {
		event["later"], event["player"], event["do"] = true, ticket.Player, ticket.Do
	}
	t.results.Events = append(t.results.Events, event)
}

func (t *Tick) newAction(c *call) *action {
	begun := &action{ticket: Ticket{Tick: t.number, Index: len(t.actions)}}
	if begun.Owner = begun; c != nil {
		begun.ticket.Player, begun.ticket.Do = c.Player, c.Do
	}
	t.actions = append(t.actions, begun)
	return begun
}

func (t *Tick) takeEntries(from *action) {
	t.ledger = append(t.ledger, from.ledger...)
	from.ledger, from.exchange = nil, nil
}

func (t *Tick) beginLoopAction(c *call) {
	t.endLoopAction()
	t.coverage.switchTo(t.newAction(c))
	t.inLoop = true
}

func (t *Tick) endLoopAction() {
	if t.inLoop {
		last := t.enter()
		t.takeEntries(last)
		last.ended = true
	}
	t.inLoop = false
}

func (t *Tick) rejectLoopAction(reason string) { t.RejectQueued(t.Ticket(), reason) }

func (t *Tick) takeResults() Results {
	results := t.results
	for _, entry := range t.ledger {
		results.Ledger = append(results.Ledger, marshal(entry))
	}
	t.results, t.ledger, t.rejected, t.actions = Results{Events: []Fields{}}, nil, nil, nil
	return results
}
