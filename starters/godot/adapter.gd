extends SceneTree
## The game as cairn sees it. Put your own state, verbs and holders in the place of these.

const Cairn := preload("res://addons/cairn/cairn.gd")
const Camp := preload("res://camp.gd")


func start(given: Cairn.Start) -> Camp:
	var camp := Camp.new()
	camp.luck.seed = given.seed
	return camp


func dig(camp: Camp, tick: Cairn.Tick, player: int) -> void:
	if tick.need(player in camp.purses, "no_such_player"):
		# Tell the ledger wherever the rules mean to make or spend something. Moving needs no entry.
		tick.made(Cairn.goods("coin", camp.dig(player)))


func deposit(camp: Camp, tick: Cairn.Tick, player: int, coins: int) -> void:
	tick.need(camp.deposit(player, coins), "cannot_pay")


func withdraw(camp: Camp, tick: Cairn.Tick, player: int, coins: int) -> void:
	tick.need(camp.withdraw(player, coins), "not_in_chest")


## Every place in which goods can be.
func holdings(camp: Camp) -> Dictionary:
	var held := {"chest": [Cairn.goods("coin", camp.chest)]}
	for player in camp.purses:
		held["player %d" % player] = [Cairn.goods("coin", camp.purses[player])]
	return held


func _initialize() -> void:
	var game := Cairn.Game.new("camp", start)
	game.holdings = holdings
	game.ledger = true
	game.verb("dig", [], dig)
	game.verb("deposit", [Cairn.integer("coins", 1, 9)], deposit)
	game.verb("withdraw", [Cairn.integer("coins", 1, 9)], withdraw)
	quit(await Cairn.serve(game))
