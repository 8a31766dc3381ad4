// Package cairn plugs a Go game into cairn, the replay and fuzzing harness for loot games.
package cairn

import (
	"reflect"
	"time"
)

// Fields is a JSON object.
type Fields = map[string]any

// Choices are such as {"buy": {"item": []string{"rope"}}}. Each argument has a slice.
type Choices map[string]Fields

// World is a setup and a pack for cairn to fuzz in. Either may be left out.
type World struct {
	Setup Fields            `json:"setup,omitempty"`
	Pack  map[string]string `json:"pack,omitempty"`
}

// Drawing is a picture of one tick, for cairn's viewer.
type Drawing struct {
	Width  float64           `json:"width"`
	Height float64           `json:"height"`
	Shapes []Fields          `json:"shapes,omitempty"`
	Legend map[string]string `json:"legend,omitempty"`
}

// Game declares a game whose state is an S, with its exported fields and its others.
// Only Name, Start and one Verb are needed. The README describes the rest.
type Game[S any] struct {
	Name      string
	Start     func(Start) (*S, error)
	Holdings  func(*S) Holdings
	Ledger    bool
	EndOfTick func(*S, *Tick)
	Finished  func(*S) bool
	Suggest   func(state *S, dice *Dice, players int) [][]Action
	Observe   func(state *S, player int) any
	Draw      func(*S) Drawing
	World     func(*Dice) World

	LootEvents, Checks, Situations, Opaque []string

	// Players are the numbers that cairn plays as. Without them it reads the holders' names.
	Players []int

	// TickLength gives the game a simulated clock, Start.Clock, which moves so far in each step.
	TickLength time.Duration
	// Choices gives the values worth trying now, by verb and by argument.
	Choices func(*S) Choices

	// Restart says that Start can make the state again from what the game has stored.
	Restart bool
	// Durable names the holders whose goods are stored by the time an action ends. * stands for any text.
	Durable []string
	// Concurrent says that verbs overlap in production, so that cairn may hold one while others play.
	Concurrent bool
	// Fallible says that the game calls Fallible. Restart, Concurrent and cairnsql imply it.
	Fallible bool
	// Patience is how long a verb may stand still beside a held one until it is taken to wait for it, by
	// default half a second. Mutexes, channels, the pool of database/sql and PostgreSQL need none.
	Patience time.Duration
	// Close is given the old state at each start and at the end. By then no fault point can be reached.
	Close func(*S)

	Odds         map[string]map[string]float64
	Pack         map[string]string
	NoSave       bool
	FreshProcess bool
	Declares     Fields

	verbs []verb
}

func (g *Game[S]) declaration(canLoad bool) Fields {
	can := []string{"trace", "skip_hash", "environment"}
	offer := func(ability string, offered bool) {
		if offered {
			can = append(can, ability)
		}
	}
	offer("save", canLoad && !g.NoSave)
	offer("keep", canLoad && !g.NoSave)
	offer("faults", canLoad)
	offer("holdings", g.Holdings != nil)
	offer("ledger", g.Ledger)
	offer("check", len(g.Checks) > 0)
	offer("held", len(g.Checks) > 0)
	offer("suggest", g.Suggest != nil)
	offer("observe", g.Observe != nil)
	offer("draw", g.Draw != nil)
	offer("world", g.World != nil)
	declared := withoutEmpty(Fields{
		"game": g.Name, "verbs": g.verbs, "can": can, "players": g.Players, "loot_events": g.LootEvents,
		"checks": g.Checks, "situations": g.Situations, "opaque": g.Opaque, "odds": g.Odds,
		"pack": g.Pack, "fresh_process": g.FreshProcess, "hash_scheme": hashScheme,
		"restart": g.Restart, "durable": g.Durable, "concurrent": g.Concurrent,
		"state_schema": g.schema(), "tick_ns": g.TickLength.Nanoseconds(),
	})
	if len(g.Durable) == 1 && g.Durable[0] == "*" {
		declared["durable"] = true
	}
	for key, value := range g.Declares {
		declared[key] = value
	}
	return declared
}

func withoutEmpty(fields Fields) Fields {
	for key, field := range fields {
		value := reflect.ValueOf(field)
		hasLength := value.Kind() == reflect.Slice || value.Kind() == reflect.Map
		if !value.IsValid() || value.IsZero() || hasLength && value.Len() == 0 {
			delete(fields, key)
		}
	}
	return fields
}
