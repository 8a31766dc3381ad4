extends SceneTree
## The bazaar as cairn sees it. `-- --bug dupe` and `-- --bug rounding` plant a bug.

const Cairn := preload("res://addons/cairn/cairn.gd")
const Bazaar := preload("rules.gd")


func holdings(bazaar: Bazaar) -> Dictionary:
	var held := {}
	for player in bazaar.traders:
		var trader := bazaar.traders[player]
		var bag := [Cairn.goods("gold", trader.gold), Cairn.goods("ore", trader.ore), Cairn.goods("gem", trader.gems)]
		for sword in trader.swords:
			bag.append(sword.goods())
		held["player %d" % player] = bag
		held["stall %d" % player] = [Cairn.goods("ore", trader.stall_ore)]
	return held


func suggest(bazaar: Bazaar, dice: Cairn.Dice, players: int) -> Array:
	var player := 1 + dice.below(players) % Bazaar.TRADERS
	var swords := bazaar.traders[player].swords
	var moves := [
		{"do": "mine"}, {"do": "forge"}, {"do": "offer", "ore": 1, "price": 3},
		{"do": "accept", "seller": 1 + dice.below(Bazaar.TRADERS)},
		{"do": "sell", "item": swords[0].id} if swords else {"do": "buy", "ore": 1},
	]
	return [[{"player": player}.merged(dice.pick(moves))]]


func _initialize() -> void:
	var words := OS.get_cmdline_user_args()
	var bug := words[1] if words.size() == 2 and words[0] == "--bug" else ""
	var game := Cairn.Game.new("bazaar", func(start: Cairn.Start) -> Bazaar: return Bazaar.new(start, bug))
	game.holdings = holdings
	game.ledger = true
	game.suggest = suggest
	game.transient = ["bug"]
	game.end_of_tick = func(bazaar: Bazaar, tick: Cairn.Tick) -> void: bazaar.end_of_tick(tick)
	game.finished = func(bazaar: Bazaar) -> bool: return bazaar.ticks >= Bazaar.CLOSING_TICK
	game.loot_events = ["forged", "sold"]
	game.checks = ["bags_fit"]
	game.situations = ["traded"]
	game.odds = {"vein": {"ore": 1, "gem": 0.25}}
	game.verb("mine")
	game.verb("buy", [Cairn.integer("ore", 1, 5)])
	game.verb("forge")
	game.verb("sell", [Cairn.identifier("item")])
	game.verb("offer", [Cairn.integer("ore", 1, 5), Cairn.integer("price", 0, 20)])
	game.verb("accept", [Cairn.integer("seller", 1, Bazaar.TRADERS)])
	quit(await Cairn.serve(game))
