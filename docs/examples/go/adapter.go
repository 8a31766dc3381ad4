package main

// Gloom as cairn sees it.

import (
	"embed"
	"encoding/json"
	"flag"

	cairn "cairn.example/adapter"
)

//go:embed pack/*.json
var packFolder embed.FS

func ownPack() map[string]string {
	pack := map[string]string{}
	files, _ := packFolder.ReadDir("pack")
	for _, file := range files {
		text, _ := packFolder.ReadFile("pack/" + file.Name())
		pack[file.Name()] = string(text)
	}
	return pack
}

func start(given cairn.Start) (*Game, error) {
	pack, err := ReadPack(given.Pack)
	if err != nil {
		return nil, err
	}
	return NewGame(pack, given.Seed), nil
}

func observe(g *Game, player int) any {
	if p := g.Player(player); p != nil {
		return cairn.Fields{"bag": p.Bag, "over": p.Out}
	}
	return cairn.Fields{"over": true}
}

// A few ticks of sensible play, which cairn mixes with raw actions.
func suggest(g *Game, dice *cairn.Dice, players int) [][]cairn.Action {
	id := 1 + dice.Below(players)
	act := func(verb string, args cairn.Fields) [][]cairn.Action {
		return [][]cairn.Action{{{Player: id, Do: verb, Args: args}}}
	}
	p := g.Player(id)
	if p == nil {
		loadout := `[{"def_id":"cloak","name":"Cloak","slot":"chest","rarity":"common","item_level":1,"base":{"max_health":20}}]`
		return act("join", cairn.Fields{"loadout": json.RawMessage(loadout)})
	}
	var left []*Enemy
	for _, enemy := range g.Enemies {
		if enemy.Health > 0 || len(enemy.Loot) > 0 {
			left = append(left, enemy)
		}
	}
	switch {
	case p.Out:
		return nil
	case len(left) == 0:
		return act("extract", nil)
	case len(p.Bag) > 0 && dice.Below(5) == 0:
		return act("wear", cairn.Fields{"item": p.Bag[dice.Below(len(p.Bag))].ID})
	case !p.Near(left[0].Spot):
		setOff := act("move", cairn.Fields{"dx": (left[0].X - p.X) / 3, "dy": (left[0].Y - p.Y) / 3})
		return append(setOff, []cairn.Action{}, act("move", nil)[0])
	case left[0].Health > 0:
		return act("attack", nil)
	}
	return act("take", cairn.Fields{"item": left[0].Loot[0].ID})
}

func main() {
	flag.Parse()
	game := cairn.Game[Game]{
		Name: "gloom", Start: start, Pack: ownPack(), EndOfTick: (*Game).EndOfTick,
		Observe: observe, Suggest: suggest,
		LootEvents: []string{"drop", "bring", "pickup", "extract"},
		Opaque:     []string{"instance_id"},
		Checks:     []string{"no_free_healing"},
		Situations: []string{"gear_changed_while_hurt"},
		Declares:   cairn.Fields{"tick_ns": 33333333, "view": []string{"bag"}},
	}
	game.Verb("join", (*Game).Join, cairn.Payload("loadout"))
	game.Verb("move", (*Game).Move, cairn.Real("dx", -1, 1), cairn.Real("dy", -1, 1))
	game.Verb("attack", (*Game).Attack)
	game.Verb("take", (*Game).Take, cairn.ID("item", "instance_id"))
	game.Verb("wear", (*Game).Wear, cairn.ID("item", "instance_id"))
	game.Verb("extract", (*Game).Extract)
	game.Serve()
}
