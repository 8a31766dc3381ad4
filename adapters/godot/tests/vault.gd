extends SceneTree
## The game that the tests play to try each part of the add-on.

const Cairn := preload("res://addons/cairn/cairn.gd")


class Link extends Resource:
	var number := 0
	var next: Link
	var links: Array[Link] = []
	var by_link := {}


class Purse:
	var coins := 0:
		set(value):
			coins = value
			changes += 1
	var changes := 0


class Vault:
	var dice: Cairn.Dice
	var queue: Array[Cairn.Ticket] = []
	var kept: Variant
	var cache: Variant
	var links: Array[Link] = []

	func roll(tick: Cairn.Tick, _player: int) -> void:
		tick.emit("rolled", {"pips": dice.below(100)})  # the draw

	func wide(tick: Cairn.Tick, _player: int, bound: int) -> void:
		tick.emit("rolled", {"pips": dice.below(bound)})

	func echo(tick: Cairn.Tick, _player: int, count: int, ratio: float, word: String, extra: Variant) -> void:
		tick.emit("echoed", {"count": count, "ratio": ratio, "word": word, "extra": extra})

	func trade(tick: Cairn.Tick, _player: int) -> void:
		tick.spent(Cairn.goods("ore", 2), Cairn.goods("none", 0))
		tick.enter({"made": [Cairn.goods("gem")], "source": "vein"})
		tick.made(Cairn.goods("map", 1, {"rolls": {&"at": Vector2i(1, 2), 7: Purse.new(), "far": INF}}))

	func boom(_tick: Cairn.Tick, _player: int) -> void:
		queue[5].rejected = true  # the fault

	func unfit(tick: Cairn.Tick, _player: int) -> void:
		tick.made(Cairn.goods("wand", 1, {"rolls": {"spell": roll}}))

	func misdeclared(_tick: Cairn.Tick, _player: int, _undeclared: int) -> void:
		pass

	func sleep(tick: Cairn.Tick, _player: int) -> void:
		await (Engine.get_main_loop() as SceneTree).create_timer(0.01).timeout
		tick.reject("woke")

	func order(tick: Cairn.Tick, _player: int) -> void:
		queue.append(tick.ticket())

	func keep_node(_tick: Cairn.Tick, _player: int, transient: int) -> void:
		kept = null
		set("cache" if transient else "kept", {"root": (Engine.get_main_loop() as SceneTree).root})

	## Makes a value of each kind, and from then on changes each.
	func churn(tick: Cairn.Tick, _player: int) -> void:
		if kept == null:
			var generator := RandomNumberGenerator.new()
			generator.seed = 1
			var room := {"visits": 0}
			room["players"] = [{"room": room}, {"room": room}]
			var shared := [0]
			kept = {
				"generator": generator, "room": room, "one": shared, "other": shared, "purse": Purse.new(),
				"packed": PackedInt64Array([0]), "grid": {Vector2i(0, 0): 0}, "fixed": Cairn.Game.Verb._DEFAULTS,
				"call": roll, "weak": weakref(self), "place": Vector3.ZERO,
			}
		var random: RandomNumberGenerator = kept["generator"]
		kept["room"]["players"][0]["room"]["visits"] = kept["room"]["visits"] + 1
		kept["one"][0] += 1
		kept["purse"]["coins"] += 2
		kept["packed"][0] += 1
		kept["grid"][Vector2i(len(kept["grid"]), 0)] = 1
		kept["place"] += Vector3.UP
		tick.emit("churned", {"all": [
			random.randi(), kept["room"]["visits"], kept["other"], kept["purse"], kept["packed"], kept["grid"]]})

	## Adds links, and joins some at random. Its event shows which objects are the same.
	func tangle(tick: Cairn.Tick, _player: int) -> void:
		for _count in 3:
			links.append(Link.new())
		var marks := []
		for _count in 10:
			var from: Link = dice.pick(links)
			var to: Link = dice.pick(links)
			match dice.below(3):
				0:
					from.next = to
				1:
					from.links.append(to)
				2:
					from.by_link[to] = from.number
			to.number += 1
		for link in links:
			marks.append([link.number, links.find(link.next), link.links.map(links.find), link.by_link.keys().map(links.find)])
		tick.emit("tangled", {"marks": marks})

	func chain(_tick: Cairn.Tick, _player: int) -> void:
		for _count in 300:
			var link := Link.new()
			link.next = kept
			kept = link

	func end_of_tick(tick: Cairn.Tick) -> void:
		if queue:
			var last: Cairn.Ticket = queue.pop_back()
			tick.reject_queued(last, "sold_out")
			tick.reject_queued(last, "twice")


func start(given: Cairn.Start) -> Vault:
	var vault := Vault.new()
	vault.dice = Cairn.Dice.new(given.seed)
	return vault


func _initialize() -> void:
	var game := Cairn.Game.new("vault", start)
	game.transient = ["cache"]
	game.end_of_tick = func(vault: Vault, tick: Cairn.Tick) -> void: vault.end_of_tick(tick)
	game.choices = func(vault: Vault) -> Dictionary: return {"wide": {"bound": [vault.queue.size()]}}
	for name: String in ["roll", "trade", "boom", "unfit", "misdeclared", "missing", "sleep", "order", "churn"]:
		game.verb(name)
	game.verb("tangle")
	game.verb("chain")
	game.verb("wide", [Cairn.integer("bound", 1, 9)])
	game.verb("keep_node", [Cairn.integer("transient", 0, 1)])
	game.verb("echo", [
		Cairn.integer("count", 0, 1), Cairn.real("ratio", 0, 1), Cairn.one_of("word", ["a"]), Cairn.payload("extra")])
	game.verb("ruled", [], func(_vault: Vault, tick: Cairn.Tick, player: int) -> void: tick.reject(str(player)))
	var words := OS.get_cmdline_user_args()
	quit(await Cairn.serve(game, words[0] if words else ""))
