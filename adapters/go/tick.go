package cairn

import (
	"encoding/json"
	"fmt"
)

// Goods are a stack or a thing. Those whose Count is 0 are left out.
type Goods struct {
	Kind   string `json:"kind"`
	Count  int64  `json:"count"`
	ID     any    `json:"id,omitempty"`
	Rolls  any    `json:"rolls,omitempty"`
	Unique bool   `json:"unique,omitempty"`
	Name   string `json:"name,omitempty"`
	Rarity string `json:"rarity,omitempty"`
}

// Stack is so many of a kind.
func Stack[N ~int | ~int32 | ~int64](kind string, count N) Goods {
	return Goods{Kind: kind, Count: int64(count)}
}

// Thing is one item with an id. Its rolls may be nil.
func Thing(kind string, id, rolls any) Goods {
	return Goods{Kind: kind, Count: 1, ID: id, Rolls: rolls}
}

// Holdings maps each holder's name to its goods. "player N" is that player's own.
type Holdings map[string][]Goods

// Entry is a drop if it has a Source, or else an exchange or a gift.
type Entry struct {
	Made   []Goods `json:"made"`
	Spent  []Goods `json:"spent"`
	Source string  `json:"source,omitempty"`
	Table  string  `json:"table,omitempty"`
	For    string  `json:"for,omitempty"`
	Renews bool    `json:"renews,omitempty"`
	Varies bool    `json:"varies,omitempty"`
}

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
}

// Tick takes what the rules tell cairn. It copies all that it is given.
type Tick struct{ results Results }

func newTick() *Tick {
	return &Tick{Results{Events: []Fields{}, Progress: map[string]float64{}}}
}

func (t *Tick) Emit(event string, fields Fields) {
	copied := Fields{}
	for key, value := range fields {
		copied[key] = encode(value)
	}
	copied["event"] = event
	t.results.Events = append(t.results.Events, copied)
}

func (t *Tick) Enter(entry Entry) {
	entry.Made, entry.Spent = present(entry.Made), present(entry.Spent)
	t.results.Ledger = append(t.results.Ledger, encode(entry))
}

func (t *Tick) Made(goods ...Goods)  { t.Enter(Entry{Made: goods}) }
func (t *Tick) Spent(goods ...Goods) { t.Enter(Entry{Spent: goods}) }

func (t *Tick) Always(holds bool, property, detailFormat string, values ...any) {
	if !holds {
		t.results.Broken = append(t.results.Broken, Violation{property, fmt.Sprintf(detailFormat, values...)})
	}
}

func (t *Tick) Sometimes(reached bool, situation string) {
	if reached {
		t.results.Reached = append(t.results.Reached, situation)
	}
}

func (t *Tick) Progress(name string, value float64) { t.results.Progress[name] = value }

func (t *Tick) reject(index int, reason string) {
	t.results.Events = append(t.results.Events, Fields{"event": "reject", "index": index, "reason": reason})
}

func present(goods []Goods) []Goods {
	kept := []Goods{}
	for _, each := range goods {
		if each.Count != 0 {
			kept = append(kept, each)
		}
	}
	return kept
}
