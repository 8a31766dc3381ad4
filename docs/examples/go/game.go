// Gloom is a small loot game with what real servers have: float positions, random item ids and
// loadouts. Only adapter.go knows of cairn.
package main

import (
	"encoding/json"
	"flag"
	"math"
)

var bug = flag.String("bug", "", "plant one: map-order, corpse, swap-heal or no-boost")

const (
	speed = 1.7 // In a tick.
	reach = 3.0
)

type Action struct {
	Player  int             `json:"player"`
	Do      string          `json:"do"`
	DX      float64         `json:"dx,omitempty"`
	DY      float64         `json:"dy,omitempty"`
	Item    string          `json:"item,omitempty"`
	Loadout json.RawMessage `json:"loadout,omitempty"`
}

type Event map[string]any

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
	events         []Event
	Dice           Dice
	UniquesDropped map[string]bool
	Piles          int
	Players        []*Player
	Enemies        []*Enemy
}

func NewGame(pack *Pack, seed uint64) *Game {
	g := &Game{pack: pack, Dice: Dice(seed), UniquesDropped: map[string]bool{}}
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

func (g *Game) Step(actions []Action) []Event {
	g.events = nil
	for index, action := range actions {
		if !g.apply(action) {
			g.events = append(g.events, Event{"event": "reject", "index": index, "reason": "cannot_" + action.Do})
		}
	}
	for _, p := range g.Players {
		if length := math.Hypot(p.Heading.X, p.Heading.Y); length > 0 && !p.Out {
			// The conversions forbid fused multiply-adds, which round otherwise on some CPUs.
			p.X += float64(p.Heading.X / math.Max(length, 1) * speed)
			p.Y += float64(p.Heading.Y / math.Max(length, 1) * speed)
		}
	}
	return g.events
}

func (g *Game) apply(a Action) bool {
	p := g.Player(a.Player)
	switch {
	case a.Do == "join":
		return p == nil && a.Player > 0 && g.join(a)
	case p == nil || p.Out:
		return false
	case a.Do == "move":
		p.Heading = Spot{a.DX, a.DY}
		return true
	case a.Do == "extract":
		p.Out = true
		g.events = append(g.events, Event{"event": "extract", "player": p.ID, "items": p.Bag})
		return true
	}
	return a.Do == "attack" && g.attack(p) || a.Do == "take" && g.take(p, a.Item) || a.Do == "wear" && g.wear(p, a.Item)
}

func (g *Game) join(a Action) bool {
	p := &Player{ID: a.Player, Health: 100, Bag: []Item{}, Worn: map[string]int{}}
	if a.Loadout != nil && json.Unmarshal(a.Loadout, &p.Bag) != nil {
		return false
	}
	for i := range p.Bag {
		p.Bag[i].ID, p.Bag[i].Quantity = newUUID(), 1
	}
	g.Players = append(g.Players, p)
	g.events = append(g.events, Event{"event": "bring", "player": p.ID, "items": append([]Item{}, p.Bag...)})
	return true
}

func (g *Game) attack(p *Player) bool {
	for id, enemy := range g.Enemies {
		if !p.Near(enemy.Spot) || enemy.Health <= 0 && *bug != "corpse" {
			continue
		}
		if p.Health -= enemy.Kind.Damage; p.Health < 1 {
			p.Health = 1
		}
		if enemy.Health -= 10; enemy.Health > 0 {
			return true
		}
		g.Piles++
		enemy.Pile, enemy.Loot = g.Piles, g.rollTable(enemy.Kind.Table, enemy.Kind.Boost)
		for _, item := range enemy.Loot {
			g.events = append(g.events, Event{"event": "drop", "item": item, "from": enemy.Kind.Table,
				"source": enemy.Kind.ID, "source_id": id + 1, "pile": enemy.Pile})
		}
		return true
	}
	return false
}

func (g *Game) take(p *Player, id string) bool {
	for _, enemy := range g.Enemies {
		for i, item := range enemy.Loot {
			if item.ID == id && p.Near(enemy.Spot) {
				enemy.Loot = append(enemy.Loot[:i:i], enemy.Loot[i+1:]...)
				p.Bag = append(p.Bag, item)
				g.events = append(g.events, Event{"event": "pickup", "player": p.ID, "pile": enemy.Pile, "item": item})
				return true
			}
		}
	}
	return false
}

func (g *Game) wear(p *Player, id string) bool {
	for i, item := range p.Bag {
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
		return true
	}
	return false
}
