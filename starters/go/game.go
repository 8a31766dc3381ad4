// A small game to replace with your own: two players dig for coins, and post them to each other.
package main

import "errors"

type Parcel struct {
	From, Coins int
}

type Player struct {
	Coins int
	Post  []Parcel
}

type Town struct {
	Players map[int]*Player
}

func NewTown() *Town {
	return &Town{Players: map[int]*Player{1: {}, 2: {}}}
}

func (t *Town) Send(from, to, coins int) error {
	sender, receiver := t.Players[from], t.Players[to]
	if sender == nil || receiver == nil || coins < 1 || coins > sender.Coins {
		return errors.New("cannot_send")
	}
	sender.Coins -= coins
	receiver.Post = append(receiver.Post, Parcel{from, coins})
	return nil
}

// Collect takes all the post. If the box is overfull, the oldest parcel is sent back.
func (t *Town) Collect(player int) error {
	receiver := t.Players[player]
	if receiver == nil || len(receiver.Post) == 0 {
		return errors.New("no_post")
	}
	if oldest := receiver.Post[0]; len(receiver.Post) >= 12 {
		t.Players[oldest.From].Coins += oldest.Coins
		// receiver.Post = receiver.Post[1:] // MEND
	}
	for _, parcel := range receiver.Post {
		receiver.Coins += parcel.Coins
	}
	receiver.Post = nil
	return nil
}
