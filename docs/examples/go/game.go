// Gloom is a small loot game with what real servers have: float positions, random item ids and
// loadouts.
package main

import (
	"flag"
	"math"

	cairn "cairn.example/adapter"
)

var bug = flag.String("bug", "", "plant one: map-order, corpse, swap-heal or no-boost")

const (
	speed = 1.7 // In a tick.
	reach = 3.0
)

type Spot struct{ X, Y float64 }

func (s Spot) Near(other Spot) bool { return math.Hypot(s.X-other.X, s.Y-other.Y) <= reach }

type Player struct {
	Spot
	ID, Health int
	Heading    Spot
	Bag        []Item
	Worn       map[string]int // Slot -> place in the bag, from 1.
	Out        bool
}

func (p *Player) MaxHealth() int {
	most := 100
	for _, place := range p.Worn {
		most += p.Bag[place-1].Base["max_health"]
	}
	return most
}

// An enemy stands still, strikes back, and becomes the pile of its loot.
type Enemy struct {
	Spot
	Kind   EnemyKind
	Health int
	Pile   int
	Loot   []Item
}

type Game struct {
	pack           *Pack
	Dice           cairn.Dice
	UniquesDropped map[string]bool
	Piles          int
	Players        []*Player
	Enemies        []*Enemy
}

func NewGame(pack *Pack, seed uint64) *Game {
	g := &Game{pack: pack, Dice: cairn.Dice(seed), UniquesDropped: map[string]bool{}}
	for i := 0; i < 6; i++ {
		kind := pack.World.Enemies[i%len(pack.World.Enemies)]
		g.Enemies = append(g.Enemies, &Enemy{Spot: Spot{2.5 * float64(i), 7.25 * float64(i/2)}, Kind: kind, Health: kind.Health})
	}
	return g
}

func (g *Game) Player(id int) *Player {
	for _, player := range g.Players {
		if player.ID == id {
			return player
		}
	}
	return nil
}

func (g *Game) playing(id int) *Player {
	if p := g.Player(id); p != nil && !p.Out {
		return p
	}
	return nil
}

func (g *Game) EndOfTick(*cairn.Tick) {
	for _, p := range g.Players {
		if length := math.Hypot(p.Heading.X, p.Heading.Y); length > 0 && !p.Out {
			// The conversions forbid fused multiply-adds, which round otherwise on some CPUs.
			p.X += float64(p.Heading.X / math.Max(length, 1) * speed)
			p.Y += float64(p.Heading.Y / math.Max(length, 1) * speed)
		}
	}
}

func (g *Game) Join(t *cairn.Tick, player int, loadout []Item) error {
	if player == 0 || g.Player(player) != nil {
		return cairn.Reject("cannot_join")
	}
	p := &Player{ID: player, Health: 100, Bag: append([]Item{}, loadout...), Worn: map[string]int{}}
	for i := range p.Bag {
		p.Bag[i].ID, p.Bag[i].Quantity = newUUID(), 1
	}
	g.Players = append(g.Players, p)
	t.Emit("bring", cairn.Fields{"player": p.ID, "items": p.Bag})
	return nil
}

func (g *Game) Move(_ *cairn.Tick, player int, dx, dy float64) error {
	p := g.playing(player)
	if p == nil {
		return cairn.Reject("cannot_move")
	}
	p.Heading = Spot{dx, dy}
	return nil
}

func (g *Game) Extract(t *cairn.Tick, player int) error {
	p := g.playing(player)
	if p == nil {
		return cairn.Reject("cannot_extract")
	}
	p.Out = true
	t.Emit("extract", cairn.Fields{"player": p.ID, "items": p.Bag})
	return nil
}

func (g *Game) Attack(t *cairn.Tick, player int) error {
	p := g.playing(player)
	for id, enemy := range g.Enemies {
		if p == nil || !p.Near(enemy.Spot) || enemy.Health <= 0 && *bug != "corpse" {
			continue
		}
		if p.Health -= enemy.Kind.Damage; p.Health < 1 {
			p.Health = 1
		}
		if enemy.Health -= 10; enemy.Health > 0 {
			return nil
		}
		g.Piles++
		enemy.Pile, enemy.Loot = g.Piles, g.rollTable(enemy.Kind.Table, enemy.Kind.Boost)
		for _, item := range enemy.Loot {
			t.Emit("drop", cairn.Fields{"item": item, "from": enemy.Kind.Table, "source": enemy.Kind.ID,
				"source_id": id + 1, "boost": enemy.Kind.Boost, "pile": enemy.Pile})
		}
		return nil
	}
	return cairn.Reject("cannot_attack")
}

func (g *Game) Take(t *cairn.Tick, player int, id string) error {
	p := g.playing(player)
	for _, enemy := range g.Enemies {
		for i, item := range enemy.Loot {
			if p != nil && item.ID == id && p.Near(enemy.Spot) {
				enemy.Loot = append(enemy.Loot[:i:i], enemy.Loot[i+1:]...)
				p.Bag = append(p.Bag, item)
				t.Emit("pickup", cairn.Fields{"player": p.ID, "pile": enemy.Pile, "item": item})
				return nil
			}
		}
	}
	return cairn.Reject("cannot_take")
}

func (g *Game) Wear(t *cairn.Tick, player int, id string) error {
	p := g.playing(player)
	for i := 0; p != nil && i < len(p.Bag); i++ {
		item, health, most := p.Bag[i], p.Health, p.MaxHealth()
		if item.ID != id {
			continue
		}
		p.Worn[item.Slot] = i + 1
		if *bug == "swap-heal" && p.Health < 100 {
			p.Health += item.Base["max_health"]
		}
		if p.Health > p.MaxHealth() {
			p.Health = p.MaxHealth()
		}
		// cairn checks the items itself. The game's own invariant is that nothing in it heals.
		t.Always(p.Health <= health, "no_free_healing", "the health of player %d rises from %d to %d", p.ID, health, p.Health)
		t.Sometimes(health < 100 && most != p.MaxHealth(), "gear_changed_while_hurt")
		return nil
	}
	return cairn.Reject("cannot_wear")
}
