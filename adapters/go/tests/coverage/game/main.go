// A game for the tests of coverage, which find its lines by their comments.
package main

import (
	"path"

	cairn "cairn.example/adapter"
)

const password = "open sesame"

type Gate struct{ Queue []cairn.Ticket }

func (g *Gate) Say(_ *cairn.Tick, player int, word string) error {
	if path.Clean(word) != password { // asked
		return cairn.Reject("wrong") // refused
	}
	if player == -7 {
		return nil // never
	}
	return nil // opened
}

func (g *Gate) Wait(tick *cairn.Tick, _ int) error {
	g.Queue = append(g.Queue, tick.Ticket()) // queued
	return nil
}

func (g *Gate) Pay(*cairn.Tick, int) error {
	return cairn.Fallible(func() error { return nil }) // paid
}

func main() {
	game := cairn.Game[Gate]{Name: "gate", Concurrent: true, Start: func(cairn.Start) (*Gate, error) {
		return &Gate{}, nil // started
	}}
	game.EndOfTick = func(g *Gate, tick *cairn.Tick) {
		for ; len(g.Queue) > 0; g.Queue = g.Queue[1:] {
			tick.RejectQueued(g.Queue[0], "closed") // sent away
		}
	}
	game.Verb("say", (*Gate).Say, cairn.Name("word"))
	game.Verb("wait", (*Gate).Wait)
	game.Verb("pay", (*Gate).Pay)
	game.Serve()
}
