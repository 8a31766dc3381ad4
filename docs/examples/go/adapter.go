package main

// Gloom's side of cairn's protocol (docs/protocol.md).

import (
	"embed"
	"encoding/json"
	"flag"
	"fmt"
	"hash/fnv"
	"os"
	"regexp"
)

//go:embed pack/*.json
var packFolder embed.FS

const declaration = `{
	"protocol": 1, "game": "gloom", "tick_ns": 33333333,
	"verbs": [
		{"name": "join", "args": [{"name": "loadout", "kind": "json"}]},
		{"name": "move", "args": [{"name": "dx", "kind": "real", "min": -1, "max": 1},
		                          {"name": "dy", "kind": "real", "min": -1, "max": 1}]},
		{"name": "attack"},
		{"name": "take", "args": [{"name": "item", "kind": "id", "field": "instance_id"}]},
		{"name": "wear", "args": [{"name": "item", "kind": "id", "field": "instance_id"}]},
		{"name": "extract"}],
	"loot_events": ["drop", "bring", "pickup", "extract"],
	"opaque": ["instance_id"], "view": ["bag"], "state_schema": "1", "hash_scheme": "fnv-json",
	"can": ["save", "observe", "suggest", "check"], "situations": ["gear_changed_while_hurt"]}`

type request struct {
	Op              string
	Seed            uint64 `json:",string"`
	Random          Dice   `json:",string"`
	Pack            map[string]string
	Actions         []Action
	State           json.RawMessage
	Player, Players int
}

type reply = map[string]any

func hello() (answer reply, err error) {
	pack := map[string]string{}
	files, _ := packFolder.ReadDir("pack")
	for _, file := range files {
		text, _ := packFolder.ReadFile("pack/" + file.Name())
		pack[file.Name()] = string(text)
	}
	answer = reply{"pack": pack}
	return answer, json.Unmarshal([]byte(declaration), &answer)
}

var uuids = regexp.MustCompile(`"instance_id":"[^"]*"`)

// The ids are random, so they stay out of the hash.
func hashOf(g *Game) string {
	state, _ := json.Marshal(g)
	hash := fnv.New64a()
	hash.Write(uuids.ReplaceAll(state, nil))
	return fmt.Sprintf("%016x", hash.Sum64())
}

// cairn checks the items itself. The game's own invariant is that nothing in it heals.
func step(g *Game, actions []Action) reply {
	before := map[int][2]int{}
	for _, p := range g.Players {
		before[p.ID] = [2]int{p.Health, p.MaxHealth()}
	}
	answer := reply{"events": g.Step(actions), "hash": hashOf(g)}
	for _, p := range g.Players {
		was, known := before[p.ID]
		if known && p.Health > was[0] {
			detail := fmt.Sprintf("the health of player %d rises from %d to %d", p.ID, was[0], p.Health)
			answer["broken"] = []reply{{"property": "no_free_healing", "detail": detail}}
		}
		if known && was[0] < 100 && was[1] != p.MaxHealth() {
			answer["reached"] = []string{"gear_changed_while_hurt"}
		}
	}
	return answer
}

// A few ticks of sensible play, which cairn mixes with raw actions.
func suggest(g *Game, dice Dice, players int) [][]Action {
	id := 1 + dice.Below(players)
	p := g.Player(id)
	if p == nil {
		loadout := `[{"def_id":"cloak","name":"Cloak","slot":"chest","rarity":"common","item_level":1,"base":{"max_health":20}}]`
		return [][]Action{{{Player: id, Do: "join", Loadout: json.RawMessage(loadout)}}}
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
		return [][]Action{{{Player: id, Do: "extract"}}}
	case len(p.Bag) > 0 && dice.Below(5) == 0:
		return [][]Action{{{Player: id, Do: "wear", Item: p.Bag[dice.Below(len(p.Bag))].ID}}}
	case !p.Near(left[0].Spot):
		return [][]Action{{{Player: id, Do: "move", DX: (left[0].X - p.X) / 3, DY: (left[0].Y - p.Y) / 3}}, {}, {{Player: id, Do: "move"}}}
	case left[0].Health > 0:
		return [][]Action{{{Player: id, Do: "attack"}}}
	}
	return [][]Action{{{Player: id, Do: "take", Item: left[0].Loot[0].ID}}}
}

func answer(g *Game, r request) (reply, error) {
	switch r.Op {
	case "hello":
		return hello()
	case "start":
		pack, err := ReadPack(r.Pack)
		if err == nil {
			*g = *NewGame(pack, r.Seed)
		}
		return reply{}, err
	case "step":
		return step(g, r.Actions), nil
	case "save":
		return reply{"state": g}, nil
	case "load":
		*g = Game{pack: g.pack}
		return reply{}, json.Unmarshal(r.State, g)
	case "observe":
		if p := g.Player(r.Player); p != nil {
			return reply{"view": reply{"bag": p.Bag, "over": p.Out}}, nil
		}
		return reply{"view": reply{"over": true}}, nil
	case "suggest":
		return reply{"ticks": suggest(g, r.Random, r.Players)}, nil
	}
	return nil, fmt.Errorf("unknown op %q", r.Op)
}

func main() {
	flag.Parse()
	var game Game
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for requests.More() {
		var r request
		if err := requests.Decode(&r); err != nil {
			panic(err)
		}
		result, err := answer(&game, r)
		if err != nil {
			result = reply{"error": err.Error()}
		}
		if err := replies.Encode(result); err != nil {
			panic(err)
		}
	}
}
