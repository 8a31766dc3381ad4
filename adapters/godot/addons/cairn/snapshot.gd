extends RefCounted
## A state as JSON, for cairn to hash and to read, and what it takes to put that state back in place.
## What is reached twice stands at the shortest path to it, and is {"$ref": PATH} elsewhere.

# The twelve kinds of container have the same methods, but no common type.
@warning_ignore_start("unsafe_method_access")

const Values := preload("values.gd")

const _MOST_DEPTH := 48

var json: Variant
## The path of something that cannot be put back, and why. Empty if all can.
var unsaved := ""

var _transient: Array[String]
var _object_paths := {}
var _look_alikes := {}
var _pending: Array[Callable] = []
var _deep := []
var _containers: Array[Array] = []
var _variables: Array[Array] = []


func _init(state: Variant, transient: Array[String]) -> void:
	_transient = transient
	json = _show(state, "state", 0)
	var next := 0
	while next < _pending.size():
		_pending[next].call()
		next += 1
	_pending.clear()
	if not _deep.is_empty():
		json = (json if json is Dictionary else {"$value": json})
		json["$deep"] = _deep


func restore() -> void:
	# A setter may change other variables and containers, so these come first, and twice.
	for _round in 2:
		for kept in _variables:
			var object: Object = kept[0]
			var members: Dictionary = kept[1]
			for name: String in members:
				if not is_same(object.get(name), members[name]):
					object.set(name, members[name])
	for kept in _containers:
		kept[0].clear()
		if kept[0] is Dictionary:
			kept[0].merge(kept[1])
		else:
			kept[0].append_array(kept[1])


func _show(value: Variant, path: String, depth: int) -> Variant:
	if Values.is_scalar(value):
		return Values.scalar(value)
	var type := typeof(value)
	if type in [TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL] or type == TYPE_OBJECT and not is_instance_valid(value):
		return null
	if depth >= _MOST_DEPTH:
		var moved := "state.$deep[%d]" % _deep.size()
		_deep.append(_show(value, moved, 2))
		return {"$ref": moved}
	var first_path := _meet(value, path)
	if first_path != "":
		return {"$ref": first_path}
	if type == TYPE_OBJECT:
		return _show_object(value, path, depth)
	return _show_container(value, path, depth)


func _show_container(container: Variant, path: String, depth: int) -> Variant:
	var copy: Variant = container.duplicate()
	if typeof(container) > TYPE_ARRAY or not container.is_read_only():
		_containers.append([container, copy])
	if copy is not Dictionary:
		return _show_later([], range(len(copy)), Array(copy), path, depth)
	var dictionary: Dictionary = copy
	var names := Values.names_of(dictionary)
	if names.size() == dictionary.size():
		return _show_later({}, names, dictionary.values(), path, depth)
	return _show_later({}, ["$keys", "$values"], [dictionary.keys(), dictionary.values()], path, depth)


func _show_object(object: Object, path: String, depth: int) -> Variant:
	if object is WeakRef:
		return _show((object as WeakRef).get_ref(), path, depth + 1)
	var members := {}
	if object is RandomNumberGenerator:
		members = {"seed": object.get("seed"), "state": object.get("state")}
	elif object is not RefCounted or object is not Resource and object.get_class() != "RefCounted":
		if unsaved == "":
			unsaved = "%s: a %s cannot be saved (name it in transient to leave it out)" % [path, object.get_class()]
	for name in Values.variables_of(object):
		if name not in _transient:
			members[name] = object.get(name)
	_variables.append([object, members])
	return _show_later({}, members.keys(), members.values(), path, depth)


## Gives what it will fill, once all that is nearer to the root has been met.
func _show_later(shown: Variant, keys: Array, values: Array, path: String, depth: int) -> Variant:
	if shown is Array:
		(shown as Array).resize(keys.size())
	_pending.append(_fill.bind(shown, keys, values, path, depth + 1))
	return shown


func _fill(shown: Variant, keys: Array, values: Array, path: String, depth: int) -> void:
	for index in keys.size():
		var value: Variant = values[index]
		if Values.is_scalar(value):
			shown[keys[index]] = Values.scalar(value)
		else:
			var step := ("[%d]" if shown is Array else ".%s") % keys[index]
			shown[keys[index]] = _show(value, path + step, depth)


## The path at which it was met before, or nothing.
func _meet(value: Variant, path: String) -> String:
	if value is Object:
		var first_path: String = _object_paths.get(value, "")
		_object_paths.get_or_add(value, path)
		return first_path
	if typeof(value) > TYPE_ARRAY:
		return ""
	# A container shows no address, so it is compared with those that look like it from outside.
	# One that holds no other is in no cycle, and may as well be shown twice.
	var looks := []
	var holds_containers := false
	for each: Variant in (value as Dictionary).values() if value is Dictionary else value:
		var is_a_container := typeof(each) in [TYPE_ARRAY, TYPE_DICTIONARY]
		holds_containers = holds_containers or is_a_container
		looks.append(len(each) if is_a_container else hash(each))
	if not holds_containers:
		return ""
	var alike: Array = _look_alikes.get_or_add(hash(looks), [])
	for met: Array in alike:
		if is_same(met[0], value):
			return met[1]
	alike.append([value, path])
	return ""
