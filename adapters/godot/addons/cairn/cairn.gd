## Plugs a game into cairn. Preload this file: it needs no import step, and claims no global name.

const Dice := preload("dice.gd")
const Game := preload("game.gd")
const Json := preload("json.gd")
const Start := preload("start.gd")
const Tick := preload("tick.gd")
const Ticket := preload("ticket.gd")
const ViewWriter := preload("view_writer.gd")

const _Line := preload("line.gd")
const _Session := preload("session.gd")


## Answers cairn until it hangs up: at CAIRN_ADDRESS, or else at this HOST:PORT, or else on the standard streams.
static func serve(game: Game, address: String = "") -> Error:
	var line := _Line.new()
	var error := line.open(OS.get_environment("CAIRN_ADDRESS") if OS.has_environment("CAIRN_ADDRESS") else address)
	if error != OK:
		return error
	var session := _Session.new(game)
	var request := line.read()
	while request != "":
		line.write(Json.stringify(await session.answer(request)))
		request = line.read()
	session.close()
	return OK


## [param more] may hold id, rolls, unique, name, rarity, contents and limit.
static func goods(kind: String, count: int = 1, more: Dictionary = {}) -> Dictionary:
	return {"kind": kind, "count": count}.merged(more)


static func integer(name: String, low: int, high: int) -> Dictionary:
	return {"name": name, "kind": "integer", "min": low, "max": high}


static func real(name: String, low: float, high: float) -> Dictionary:
	return {"name": name, "kind": "real", "min": low, "max": high}


static func one_of(name: String, choices: Array) -> Dictionary:
	return {"name": name, "kind": "name", "choices": choices}


static func payload(name: String, examples: Array = []) -> Dictionary:
	return {"name": name, "kind": "json", "choices": examples}


## The id of some goods, or one that loot events give in that field. The verb gets an int, a String or null.
static func identifier(name: String, field: String = "id") -> Dictionary:
	return {"name": name, "kind": "id", "field": field}
