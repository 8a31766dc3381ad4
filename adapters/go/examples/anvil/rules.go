// The anvil: a live server for two smiths, who dig ore and forge swords with 64-bit ids.
// Its client is adapters/typescript/examples/anvil.
package main

import (
	"fmt"

	cairn "cairn.example/adapter"
)

const (
	smiths    = 2
	deeds     = 8
	restTicks = 8
)

type Smith struct {
	Ore, Deeds, BusyUntil int
	Swords                []int64
}

type Anvil struct {
	Dice   cairn.Dice
	Ticks  int
	Forged int64
	Smiths [smiths]Smith
}

// Work forges a sword if there is ore enough, and digs otherwise.
func (a *Anvil) Work(t *cairn.Tick, player int) error {
	if player < 1 || player > smiths {
		return cairn.Reject("no_such_smith")
	}
	smith := &a.Smiths[player-1]
	if smith.Deeds == deeds || a.Ticks < smith.BusyUntil {
		return cairn.Reject("resting")
	}
	smith.Deeds++
	smith.BusyUntil = a.Ticks + restTicks
	if smith.Ore < 3 {
		smith.Ore += 1 + a.Dice.Below(2)
		return nil
	}
	a.Forged++
	smith.Ore -= 3
	smith.Swords = append(smith.Swords, 1<<60+a.Forged)
	return nil
}

func holder(player int) string { return fmt.Sprint("player ", player) }

func (a *Anvil) Holdings() cairn.Holdings {
	held := cairn.Holdings{}
	for i, smith := range a.Smiths {
		bag := []cairn.Goods{cairn.Stack("ore", smith.Ore)}
		for _, id := range smith.Swords {
			sword := cairn.Thing("sword", id, cairn.Fields{"smith": i + 1})
			sword.Rarity = "rare"
			bag = append(bag, sword)
		}
		held[holder(i+1)] = bag
	}
	return held
}

func newGame() *cairn.Game[Anvil] {
	game := &cairn.Game[Anvil]{
		Name:      "anvil",
		Start:     func(start cairn.Start) (*Anvil, error) { return &Anvil{Dice: cairn.Dice(start.Seed)}, nil },
		Holdings:  (*Anvil).Holdings,
		EndOfTick: func(a *Anvil, _ *cairn.Tick) { a.Ticks++ },
		Finished:  func(a *Anvil) bool { return a.Smiths[0].Deeds+a.Smiths[1].Deeds == smiths*deeds },
	}
	game.Verb("work", (*Anvil).Work)
	return game
}
