package main

// The game as cairn sees it. `go doc cairn.example/adapter.Game` lists what else it can declare.

import (
	"fmt"
	"math/rand"

	cairn "cairn.example/adapter"
)

// State is saved and hashed by the library, whatever it holds.
type State struct {
	Town   *Town
	random *rand.Rand
}

// A run may depend on nothing but its start and its actions.
func start(s cairn.Start) (*State, error) {
	return &State{Town: NewTown(), random: s.Random()}, nil
}

// Name every place where goods can be.
func holdings(s *State) cairn.Holdings {
	held := cairn.Holdings{}
	for number, player := range s.Town.Players {
		var post []cairn.Goods
		for _, parcel := range player.Post {
			post = append(post, cairn.Stack("coin", parcel.Coins))
		}
		held[fmt.Sprint("player ", number)] = []cairn.Goods{cairn.Stack("coin", player.Coins)}
		held[fmt.Sprint("post ", number)] = post
	}
	return held
}

// A verb that makes or spends goods says so. One that only moves them says nothing.
func dig(s *State, tick *cairn.Tick, player int) error {
	digger := s.Town.Players[player]
	if digger == nil {
		return cairn.Reject("stranger")
	}
	found := 1 + s.random.Intn(6)
	digger.Coins += found
	tick.Enter(cairn.Entry{Made: []cairn.Goods{cairn.Stack("coin", found)}, Source: "mine", Renews: true})
	return nil
}

func main() {
	game := cairn.Game[State]{Name: "town", Start: start, Holdings: holdings, Ledger: true, Players: []int{1, 2}}
	game.Verb("dig", dig)
	game.Verb("send", func(s *State, _ *cairn.Tick, player, to, coins int) error {
		return s.Town.Send(player, to, coins)
	}, cairn.Integer("to", 1, 2), cairn.Integer("coins", 1, 9))
	game.Verb("collect", func(s *State, _ *cairn.Tick, player int) error { return s.Town.Collect(player) })
	game.Serve()
}
