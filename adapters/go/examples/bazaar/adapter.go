package main

import (
	"flag"
	"fmt"

	cairn "cairn.example/adapter"
)

func holdings(b *Bazaar) cairn.Holdings {
	held := cairn.Holdings{}
	for i, trader := range b.Traders {
		bag := []cairn.Goods{cairn.Stack("gold", trader.Gold), cairn.Stack("ore", trader.Ore), cairn.Stack("gem", trader.Gems)}
		for _, sword := range trader.Swords {
			bag = append(bag, sword.Goods())
		}
		held[fmt.Sprint("player ", i+1)] = bag
		held[fmt.Sprint("stall ", i+1)] = stack("ore", trader.StallOre)
	}
	return held
}

func suggest(b *Bazaar, dice *cairn.Dice, players int) [][]cairn.Action {
	player := 1 + dice.Below(players)%traders
	moves := []cairn.Action{
		{Do: "mine"}, {Do: "forge"}, {Do: "offer", Args: cairn.Fields{"ore": 1, "price": 3}},
		{Do: "accept", Args: cairn.Fields{"seller": 1 + dice.Below(traders)}},
		{Do: "buy", Args: cairn.Fields{"ore": 1}},
	}
	if swords := b.trader(player).Swords; len(swords) > 0 {
		moves[4] = cairn.Action{Do: "sell", Args: cairn.Fields{"item": swords[0].ID}}
	}
	move := moves[dice.Below(len(moves))]
	move.Player = player
	return [][]cairn.Action{{move}}
}

func main() {
	flag.Parse()
	game := cairn.Game[Bazaar]{
		Name: "bazaar", Start: NewBazaar, Holdings: holdings, Ledger: true, Suggest: suggest,
		EndOfTick: (*Bazaar).EndOfTick, Finished: func(b *Bazaar) bool { return b.Ticks >= closingTick },
		LootEvents: []string{"forged", "sold"}, Checks: []string{"bags_fit"}, Situations: []string{"traded"},
		Odds: map[string]map[string]float64{"vein": {"ore": 1, "gem": 0.25}},
	}
	game.Verb("mine", (*Bazaar).Mine)
	game.Verb("buy", (*Bazaar).Buy, cairn.Integer("ore", 1, 5))
	game.Verb("forge", (*Bazaar).Forge)
	game.Verb("sell", (*Bazaar).Sell, cairn.ID("item", "id"))
	game.Verb("offer", (*Bazaar).Offer, cairn.Integer("ore", 1, 5), cairn.Integer("price", 0, 20))
	game.Verb("accept", (*Bazaar).Accept, cairn.Integer("seller", 1, traders))
	game.Serve()
}
