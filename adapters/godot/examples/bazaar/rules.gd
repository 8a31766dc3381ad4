extends RefCounted
## The bazaar: four traders mine ore, forge and sell swords, and trade ore at their stalls.

const Cairn := preload("res://addons/cairn/cairn.gd")

const TRADERS := 4
const BAG_SWORDS := 4
const ORE_PER_SWORD := 3
const ORE_PRICE := 7
const CLOSING_TICK := 300


class Sword:
	var id: int
	var damage: int

	func goods() -> Dictionary:
		return Cairn.goods("sword", 1, {"id": id, "rolls": {"damage": damage}})


class Trader:
	var gold := 20
	var ore := 0
	var gems := 0
	var stall_ore := 0
	var stall_price := 0
	var swords: Array[Sword] = []


var dice: Cairn.Dice
var bug: String
var ticks := 0
var forged := 0
var traders: Dictionary[int, Trader] = {}


func _init(start: Cairn.Start, planted: String) -> void:
	dice = Cairn.Dice.new(start.seed)
	bug = planted
	for player in range(1, TRADERS + 1):
		traders[player] = Trader.new()


func mine(tick: Cairn.Tick, player: int) -> void:
	if not tick.need(player in traders, "no_such_trader"):
		return
	var ore := 1 + dice.below(3)
	var gems := int(dice.below(4) == 0)
	traders[player].ore += ore
	traders[player].gems += gems
	var found := [Cairn.goods("ore", ore), Cairn.goods("gem", gems)]
	tick.enter({"made": found, "source": "vein", "table": "vein", "renews": true})


func buy(tick: Cairn.Tick, player: int, ore: int) -> void:
	var buyer: Trader = traders.get(player)
	@warning_ignore("integer_division")
	if not tick.need(buyer and 1 <= ore and ore <= buyer.gold / ORE_PRICE, "cannot_pay"):
		return
	buyer.gold -= ore * ORE_PRICE
	buyer.ore += ore
	tick.spent(Cairn.goods("gold", ore * ORE_PRICE))
	tick.made(Cairn.goods("ore", ore))


func forge(tick: Cairn.Tick, player: int) -> void:
	var smith: Trader = traders.get(player)
	if not tick.need(smith and smith.ore >= ORE_PER_SWORD and smith.swords.size() < BAG_SWORDS, "cannot_forge"):
		return
	forged += 1
	var sword := Sword.new()
	sword.id = forged
	sword.damage = 5 + dice.below(8)
	smith.ore -= ORE_PER_SWORD
	smith.swords.append(sword)
	tick.enter({"spent": [Cairn.goods("ore", ORE_PER_SWORD)], "made": [sword.goods()], "varies": true})
	tick.emit("forged", {"player": player, "id": sword.id, "damage": sword.damage})


func sell(tick: Cairn.Tick, player: int, item: Variant) -> void:
	var seller: Trader = traders.get(player)
	var place := seller.swords.find_custom(func(each: Sword) -> bool: return is_same(each.id, item)) if seller else -1
	if not tick.need(place >= 0, "not_held"):
		return
	var sword: Sword = seller.swords.pop_at(place)
	@warning_ignore("integer_division")
	var gold := (sword.damage * 3 + int(bug == "rounding")) / 2
	seller.gold += gold
	tick.spent(sword.goods())
	tick.made(Cairn.goods("gold", gold))
	tick.emit("sold", {"player": player, "id": sword.id, "gold": gold})


func offer(tick: Cairn.Tick, player: int, ore: int, price: int) -> void:
	var seller: Trader = traders.get(player)
	var has_ore := seller and seller.stall_ore == 0 and 1 <= ore and ore <= seller.ore
	if not tick.need(has_ore and 0 <= price and price <= 99, "cannot_offer"):
		return
	seller.ore -= ore
	seller.stall_ore = ore
	seller.stall_price = price


func accept(tick: Cairn.Tick, player: int, seller: int) -> void:
	var buyer: Trader = traders.get(player)
	var owner: Trader = traders.get(seller)
	if not tick.need(buyer and owner and owner.stall_ore > 0 and buyer.gold >= owner.stall_price, "cannot_accept"):
		return
	buyer.gold -= owner.stall_price
	owner.gold += owner.stall_price
	buyer.ore += owner.stall_ore
	if bug != "dupe":
		owner.stall_ore = 0
	tick.sometimes(player != seller, "traded")


func end_of_tick(tick: Cairn.Tick) -> void:
	ticks += 1
	tick.always(traders.values().all(func(each: Trader) -> bool: return each.swords.size() <= BAG_SWORDS), "bags_fit")
	tick.progress("forged", forged)
