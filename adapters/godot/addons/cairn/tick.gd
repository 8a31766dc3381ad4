extends RefCounted
## What the rules tell cairn while they play a tick.

const Errors := preload("errors.gd")
const Ticket := preload("ticket.gd")
const Values := preload("values.gd")

var _reply := {"events": []}
var _ticket: Ticket
var _exchange := {}
var _ended := false


## Rejects the action. The verb must then return, with nothing changed.
func reject(reason: String) -> void:
	reject_queued(ticket(), reason)


## Rejects the action unless the condition holds: [code]if not tick.need(gold > 0, "poor"): return[/code]
func need(condition: bool, reason: String) -> bool:
	if not condition:
		reject(reason)
	return condition


func ticket() -> Ticket:
	if _ticket == null:
		Errors.raise("only a verb has an action to reject")
	return _ticket


## Rejects an earlier action, of this tick or another.
func reject_queued(queued: Ticket, reason: String) -> void:
	if queued.rejected:
		return
	queued.rejected = true
	if queued.cairn_step == get_instance_id():
		_add("events", {"event": "reject", "index": queued.cairn_index, "reason": reason})
	else:
		_add("events", {"event": "reject", "later": true, "player": queued.player, "do": queued.verb, "reason": reason})


func emit(event: String, fields: Dictionary = {}) -> void:
	_add("events", {"event": event}.merged(Values.plain(fields, event)))


## An entry of its own, with any of made, spent, source, table, for, renews and varies.
func enter(entry: Dictionary) -> void:
	var goods := {"made": Values.present(entry.get("made", [])), "spent": Values.present(entry.get("spent", []))}
	_add("ledger", goods.merged(Values.plain(entry, "entry")))


## In a verb, all calls of this and of [method spent] make one entry.
func made(...goods: Array) -> void:
	_join("made", goods)


func spent(...goods: Array) -> void:
	_join("spent", goods)


func always(condition: bool, name: String, detail: String = "") -> void:
	if not condition:
		_add("broken", {"property": name, "detail": detail})
	elif name not in _reply.get("held", []):
		_add("held", name)


func sometimes(condition: bool, name: String) -> void:
	if condition:
		_add("reached", name)


func progress(name: String, value: Variant) -> void:
	_reply.get_or_add("progress", {})[name] = Values.plain(value, name)


func _begin_action(index: int, player: int, verb: String) -> void:
	_ticket = Ticket.new()
	_ticket.player = player
	_ticket.verb = verb
	_ticket.cairn_step = get_instance_id()
	_ticket.cairn_index = index
	_exchange = {}


func _end_actions() -> void:
	_ticket = null


func _end() -> Dictionary:
	_ended = true
	return _reply


func _join(side: String, goods: Array) -> void:
	if _exchange.is_empty() or _ticket == null:
		_exchange = {"made": [], "spent": []}
		_add("ledger", _exchange)
	var listed: Array = _exchange[side]
	listed.append_array(Values.present(goods))


func _add(key: String, value: Variant) -> void:
	if _ended:
		Errors.raise("this Tick has ended: use the one that the running rule was given")
	var listed: Array = _reply.get_or_add(key, [])
	listed.append(value)
