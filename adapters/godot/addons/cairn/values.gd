## Rolls, event fields and views as the JSON that cairn reads.

const Errors := preload("errors.gd")

const _MOST_DEPTH := 60

static var _variables: Dictionary[Script, PackedStringArray] = {}


## A copy, which later changes to the value do not reach.
static func plain(value: Variant, place: String) -> Variant:
	var trail := []
	var copy: Variant = _plain(value, 0, trail)
	if not trail.is_empty():
		var why: String = trail.pop_front()
		trail.reverse()
		Errors.raise("%s: %s" % [".".join([place] + trail.map(str)), why])
	return copy


## Those of the goods whose count is not 0.
static func present(goods: Array, place: String = "goods") -> Array:
	var copies := []
	for each: Dictionary in goods:
		if each.get("count", 1) == 0:
			continue
		# Most are a bare stack, and holdings are copied at every tick.
		var is_bare := each.size() == 2 and each.get("kind") is String and each.get("count") is int
		copies.append(each.duplicate() if is_bare else plain(each, place))
	return copies


## The value is none of Object, Callable, Signal, RID and the containers.
static func scalar(value: Variant) -> Variant:
	match typeof(value):
		TYPE_NIL, TYPE_BOOL, TYPE_INT, TYPE_STRING:
			return value
		TYPE_FLOAT:
			if is_finite(value):
				return value
			return str(value)
		TYPE_STRING_NAME, TYPE_NODE_PATH:
			return str(value)
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return {"x": scalar(value[0]), "y": scalar(value[1])}
		TYPE_VECTOR3, TYPE_VECTOR3I:
			return {"x": scalar(value[0]), "y": scalar(value[1]), "z": scalar(value[2])}
	return var_to_str(value)


static func is_scalar(value: Variant) -> bool:
	return typeof(value) < TYPE_RID


## Each key as text, or nothing if that would lose something.
static func names_of(dictionary: Dictionary) -> Array:
	var names := {}
	for key: Variant in dictionary:
		if is_scalar(key):
			names[str(key) if key is String or key is StringName else var_to_str(key)] = true
	return names.keys() if names.size() == dictionary.size() else []


## Those of its script, which are the same for each object of that script.
static func variables_of(object: Object) -> PackedStringArray:
	var script: Script = object.get_script()
	if script == null:
		return []
	if script not in _variables:
		var names := PackedStringArray()
		for property in object.get_property_list():
			if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
				names.append(property["name"])
		_variables[script] = names
	return _variables[script]


## On a failure, the trail gets its reason and then each key on the way back.
static func _plain(value: Variant, depth: int, trail: Array) -> Variant:
	if is_scalar(value):
		return scalar(value)
	if depth == _MOST_DEPTH:
		trail.append("it is too deep, or holds itself")
		return null
	if typeof(value) >= TYPE_ARRAY:
		return _members(value, range(len(value)), [], depth, trail).values()
	if typeof(value) == TYPE_DICTIONARY:
		var names := names_of(value)
		if names.size() == len(value):
			return _members(value, (value as Dictionary).keys(), names, depth, trail)
	if is_instance_valid(value) and not variables_of(value).is_empty():
		return _members(value, variables_of(value), [], depth, trail)
	trail.append("cairn cannot be sent this %s: give numbers or text" % type_string(typeof(value)))
	return null


static func _members(owner: Variant, keys: Array, names: Array, depth: int, trail: Array) -> Dictionary:
	var members := {}
	for index in keys.size():
		members[names[index] if names else keys[index]] = _plain(owner[keys[index]], depth + 1, trail)
		if not trail.is_empty():
			trail.append(keys[index])
			break
	return members
