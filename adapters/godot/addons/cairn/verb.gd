extends RefCounted
## A verb, and how its actions are read.

const Tick := preload("tick.gd")

const _TYPES := {
	"integer": [TYPE_INT], "real": [TYPE_INT, TYPE_FLOAT], "name": [TYPE_STRING], "id": [TYPE_INT, TYPE_STRING],
}
const _DEFAULTS := {"integer": 0, "real": 0.0, "name": ""}

var name: String
var arguments: Array[Dictionary]
var _rule: Callable


func _init(verb_name: String, declared: Array[Dictionary], rule: Callable) -> void:
	name = verb_name
	arguments = declared
	_rule = rule


## The player and the arguments, or nothing if one of them does not fit.
func read(action: Dictionary) -> Array:
	var player: Variant = action.get("player")
	if player is not int or player < 0 or player >= 1 << 32:
		return []
	var values := [player]
	for argument in arguments:
		var value: Variant = action.get(argument["name"])
		var kind: String = argument["kind"]
		if value == null:
			values.append(_DEFAULTS.get(kind))
		elif kind == "json" or typeof(value) in _TYPES[kind]:
			values.append(type_convert(value, TYPE_FLOAT) if kind == "real" else value)
		else:
			return []
	return values


func play(state: Variant, tick: Tick, values: Array) -> void:
	# Of a call that does not fit its method, callv would only print a note.
	if _rule.is_null():
		await Callable.create(state, name).bindv(values).call(tick)
	else:
		await _rule.bindv(values).call(state, tick)
