// The bazaar: four traders mine ore, forge and sell swords, and trade ore at their stalls.
package main

import (
	"flag"

	cairn "cairn.example/adapter"
)

var bug = flag.String("bug", "", "plant one: dupe or rounding")

const (
	traders     = 4
	bagSwords   = 4
	orePerSword = 3
	orePrice    = 7
	closingTick = 300
)

type Sword struct{ ID, Damage int }

func (s Sword) Goods() cairn.Goods {
	return cairn.Thing("sword", s.ID, cairn.Fields{"damage": s.Damage})
}

type Trader struct {
	Gold, Ore, Gems, StallOre, StallPrice int
	Swords                                []Sword
}

type Bazaar struct {
	Dice          cairn.Dice
	Ticks, Forged int
	Traders       [traders]Trader
}

func NewBazaar(start cairn.Start) (*Bazaar, error) {
	b := &Bazaar{Dice: cairn.Dice(start.Seed)}
	for i := range b.Traders {
		b.Traders[i].Gold = 20
	}
	return b, nil
}

func (b *Bazaar) trader(player int) *Trader {
	if player < 1 || player > traders {
		return nil
	}
	return &b.Traders[player-1]
}

func stack(kind string, count int) []cairn.Goods { return []cairn.Goods{cairn.Stack(kind, count)} }

func (b *Bazaar) Mine(t *cairn.Tick, player int) error {
	miner := b.trader(player)
	if miner == nil {
		return cairn.Reject("no_such_trader")
	}
	ore, gems := 1+b.Dice.Below(3), 0
	if b.Dice.Below(4) == 0 {
		gems = 1
	}
	miner.Ore += ore
	miner.Gems += gems
	found := append(stack("ore", ore), cairn.Stack("gem", gems))
	t.Enter(cairn.Entry{Made: found, Source: "vein", Table: "vein", Renews: true})
	return nil
}

func (b *Bazaar) Buy(t *cairn.Tick, player, ore int) error {
	buyer := b.trader(player)
	if buyer == nil || ore < 1 || ore > buyer.Gold/orePrice {
		return cairn.Reject("cannot_pay")
	}
	buyer.Gold -= ore * orePrice
	buyer.Ore += ore
	t.Enter(cairn.Entry{Spent: stack("gold", ore*orePrice), Made: stack("ore", ore)})
	return nil
}

func (b *Bazaar) Forge(t *cairn.Tick, player int) error {
	smith := b.trader(player)
	if smith == nil || smith.Ore < orePerSword || len(smith.Swords) == bagSwords {
		return cairn.Reject("cannot_forge")
	}
	b.Forged++
	sword := Sword{b.Forged, 5 + b.Dice.Below(8)}
	smith.Ore -= orePerSword
	smith.Swords = append(smith.Swords, sword)
	t.Enter(cairn.Entry{Spent: stack("ore", orePerSword), Made: []cairn.Goods{sword.Goods()}, Varies: true})
	t.Emit("forged", cairn.Fields{"player": player, "id": sword.ID, "damage": sword.Damage})
	return nil
}

func (b *Bazaar) Sell(t *cairn.Tick, player, item int) error {
	seller := b.trader(player)
	for i := 0; seller != nil && i < len(seller.Swords); i++ {
		sword := seller.Swords[i]
		if sword.ID != item {
			continue
		}
		gold := sword.Damage * 3 / 2
		if *bug == "rounding" {
			gold = (sword.Damage*3 + 1) / 2
		}
		seller.Swords = append(seller.Swords[:i], seller.Swords[i+1:]...)
		seller.Gold += gold
		t.Enter(cairn.Entry{Spent: []cairn.Goods{sword.Goods()}, Made: stack("gold", gold)})
		t.Emit("sold", cairn.Fields{"player": player, "id": sword.ID, "gold": gold})
		return nil
	}
	return cairn.Reject("not_held")
}

func (b *Bazaar) Offer(_ *cairn.Tick, player, ore, price int) error {
	seller := b.trader(player)
	if seller == nil || seller.StallOre > 0 || ore < 1 || ore > seller.Ore || price < 0 || price > 99 {
		return cairn.Reject("cannot_offer")
	}
	seller.Ore -= ore
	seller.StallOre, seller.StallPrice = ore, price
	return nil
}

func (b *Bazaar) Accept(t *cairn.Tick, player, seller int) error {
	buyer, owner := b.trader(player), b.trader(seller)
	if buyer == nil || owner == nil || owner.StallOre == 0 || buyer.Gold < owner.StallPrice {
		return cairn.Reject("cannot_accept")
	}
	buyer.Gold -= owner.StallPrice
	owner.Gold += owner.StallPrice
	buyer.Ore += owner.StallOre
	if *bug != "dupe" {
		owner.StallOre = 0
	}
	t.Sometimes(player != seller, "traded")
	return nil
}

func (b *Bazaar) EndOfTick(t *cairn.Tick) {
	b.Ticks++
	for _, trader := range b.Traders {
		t.Always(len(trader.Swords) <= bagSwords, "bags_fit", "%d swords", len(trader.Swords))
	}
	t.Progress("forged", float64(b.Forged))
}
