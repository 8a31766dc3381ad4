extends RefCounted
## Answers cairn's requests, one line at a time.

const Dice := preload("dice.gd")
const Errors := preload("errors.gd")
const Game := preload("game.gd")
const Json := preload("json.gd")
const Snapshot := preload("snapshot.gd")
const Start := preload("start.gd")
const Tick := preload("tick.gd")
const Ticket := preload("ticket.gd")
const Values := preload("values.gd")
const Verb := preload("verb.gd")

var _game: Game
var _errors := Errors.new()
var _state: Variant
var _has_started := false
var _slots: Dictionary[int, Snapshot] = {}


func _init(game: Game) -> void:
	_game = game
	OS.add_logger(_errors)


func close() -> void:
	_end_run()
	OS.remove_logger(_errors)


func answer(line: String) -> Dictionary:
	var parsed: Variant = Json.parse(line)
	if parsed is not Dictionary:
		return {"error": "the request is no JSON object"}
	var request: Dictionary = parsed
	Dice.draws = null
	if request.get("trace"):
		Dice.draws = []
	var reply: Variant = await _reply_to(request)
	var error := _errors.take()
	if error != "":
		return {"error": error}
	if Dice.draws != null:
		reply["draws"] = Dice.draws
	return reply


func _reply_to(request: Dictionary) -> Variant:
	var op := str(request.get("op"))
	match op:
		"hello":
			return _hello()
		"environment":
			return {
				"now": int(Time.get_unix_time_from_system()),
				"utc_offset": Time.get_time_zone_from_system()["bias"] * 60, "locale": OS.get_locale(),
			}
		"start":
			return await _start(request)
		"world" when _game.world:
			return Values.plain(_game.world.call(_dice(request)), op)
		_ when not _has_started:
			return {"error": "no run has started"}
		"step":
			return await _step(request.get("actions", []))
		"save":
			var snapshot := _snapshot()
			return _with_unsaved({"state": snapshot.json}, snapshot)
		"keep":
			_slots[request["slot"]] = _snapshot()
			return _with_unsaved({}, _slots[request["slot"]])
		"load" when request.get("slot", -1) in _slots and _slots[request["slot"]].unsaved == "":
			_slots[request["slot"]].restore()
			return _described({})
		"draw" when _game.draw:
			return {"drawing": Values.plain(_game.draw.call(_state), op)}
		"observe" when _game.observe:
			return {"view": Values.plain(_game.observe.call(_state, request["player"]), op)}
		"suggest" when _game.suggest:
			return {"ticks": Values.plain(_game.suggest.call(_state, _dice(request), request.get("players", 1)), op)}
	return {"error": "this game cannot answer that %s" % op}


func _hello() -> Dictionary:
	var reply: Dictionary = Values.plain({"protocol": 1}.merged(_game.declaration()), "game")
	if OS.has_environment("CAIRN_TOKEN"):
		reply["token"] = OS.get_environment("CAIRN_TOKEN")
	return reply


func _start(request: Dictionary) -> Dictionary:
	_end_run()
	var start := Start.new()
	start.seed = Json.unsigned(request["seed"])
	start.setup = request["setup"] if request.get("setup") else {}
	start.pack = request["pack"] if request.get("pack") else _game.pack.duplicate()
	start.rules = request.get("rules", 1)
	_state = await _game.start.call(start)
	_has_started = true
	return _described({})


func _end_run() -> void:
	if _has_started and _game.close:
		_game.close.call(_state)
	_has_started = false
	_state = null
	_slots.clear()


func _step(actions: Array) -> Dictionary:
	var tick := Tick.new()
	for index in actions.size():
		var action: Dictionary = actions[index]
		var verb: Verb = _game.verbs.get(str(action.get("do")))
		var values := verb.read(action) if verb else []
		if values.is_empty():
			tick._begin_action(index, 0, "")
			tick.reject("malformed")
		else:
			tick._begin_action(index, values[0], verb.name)
			await verb.play(_state, tick, values)
	tick._end_actions()
	if _game.end_of_tick:
		await _game.end_of_tick.call(_state, tick)
	var reply := tick._end()
	if _game.finished and _game.finished.call(_state):
		reply["finished"] = true
	return _described(reply)


func _described(reply: Dictionary) -> Dictionary:
	if _game.holdings:
		var given: Dictionary = _game.holdings.call(_state)
		var held := {}
		for holder: Variant in given:
			held[str(holder)] = Values.present(given[holder], str(holder))
		reply["holdings"] = held
	if _game.choices:
		reply["choices"] = Values.plain(_game.choices.call(_state), "choices")
	return reply


func _snapshot() -> Snapshot:
	return Snapshot.new(_state, _game.transient + Ticket.TRANSIENT)


static func _with_unsaved(reply: Dictionary, snapshot: Snapshot) -> Dictionary:
	if snapshot.unsaved != "":
		reply["unsaved"] = snapshot.unsaved
	return reply


static func _dice(request: Dictionary) -> Dice:
	return Dice.new(Json.unsigned(request["random"]))
