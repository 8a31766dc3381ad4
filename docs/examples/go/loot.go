package main

import (
	crypto "crypto/rand"
	"encoding/json"
	"fmt"
	"sort"
)

// Pack is the part of the cave's pack format that this game uses.
type Pack struct {
	Items []struct {
		ID, Name, Slot string
		Unique         bool
		Base           map[string][2]int
	}
	Tables []struct {
		ID      string
		Rolls   int
		Entries []struct {
			Weight int
			Item   string
		}
	}
	World struct{ Enemies []EnemyKind }
}

type EnemyKind struct {
	ID, Table      string
	Health, Damage int
	Boost          int `json:"rarity_boost"`
}

type Item struct {
	ID       string         `json:"instance_id"`
	Def      string         `json:"def_id"`
	Name     string         `json:"name"`
	Slot     string         `json:"slot"`
	Rarity   string         `json:"rarity"`
	Level    int            `json:"item_level"`
	Base     map[string]int `json:"base"`
	Quantity int            `json:"quantity"`
}

func ReadPack(files map[string]string) (*Pack, error) {
	pack := &Pack{}
	for name, into := range map[string]any{"items.json": &pack.Items, "tables.json": &pack.Tables, "world.json": &pack.World} {
		if err := json.Unmarshal([]byte(files[name]), into); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return pack, nil
}

// Ids are random on purpose: they are unique across all runs and servers.
func newUUID() string {
	b := make([]byte, 16)
	if _, err := crypto.Read(b); err != nil {
		panic(err)
	}
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func (g *Game) choose(weights []int) int {
	total := 0
	for _, weight := range weights {
		total += weight
	}
	row := 0
	for drawn := g.Dice.Below(total); drawn >= weights[row]; row++ {
		drawn -= weights[row]
	}
	return row
}

func (g *Game) rollTable(id string, boost int) (items []Item) {
	for _, table := range g.pack.Tables {
		for pick := 0; table.ID == id && pick < table.Rolls; pick++ {
			weights := make([]int, len(table.Entries))
			for i, entry := range table.Entries {
				if !g.UniquesDropped[entry.Item] {
					weights[i] = entry.Weight
				}
			}
			items = append(items, g.rollItem(table.Entries[g.choose(weights)].Item, boost)...)
		}
	}
	return items
}

func (g *Game) rollItem(id string, boost int) []Item {
	for _, def := range g.pack.Items {
		if def.ID != id {
			continue
		}
		item := Item{newUUID(), def.ID, def.Name, def.Slot, "unique", 1, map[string]int{}, 1}
		var stats []string
		for stat := range def.Base {
			stats = append(stats, stat)
		}
		if *bug != "map-order" {
			sort.Strings(stats)
		}
		for _, stat := range stats {
			item.Base[stat] = def.Base[stat][0] + g.Dice.Below(def.Base[stat][1]-def.Base[stat][0]+1)
		}
		if *bug == "no-boost" {
			boost = 1
		}
		if def.Unique {
			g.UniquesDropped[id] = true
		} else {
			item.Rarity = []string{"common", "uncommon", "rare", "epic"}[g.choose([]int{700, 220 * boost, 70 * boost, 10 * boost})]
		}
		return []Item{item}
	}
	return nil
}
