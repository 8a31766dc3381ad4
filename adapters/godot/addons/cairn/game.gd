extends RefCounted
## What a game declares about itself. Each callable but start and world is given the state first.

const Verb := preload("verb.gd")

var name: String
## Makes a run's state from a Start.
var start: Callable
## Gives a Dictionary of each holder's name to an Array of goods.
var holdings: Callable
var ledger := false
## Gives the values that are worth trying now: {verb: {argument: [values]}}.
var choices: Callable
## Is also given a Tick.
var end_of_tick: Callable
var finished: Callable
## Is also given Dice and the number of players, and gives an Array of actions for each of some coming ticks.
var suggest: Callable
## Is also given a player.
var observe: Callable
var draw: Callable
## Is given Dice, and gives a setup and perhaps a pack.
var world: Callable
## Is given each state that is thrown away, and may free it.
var close: Callable
var players: Array[int] = []
var loot_events: Array[String] = []
var checks: Array[String] = []
var situations: Array[String] = []
var odds := {}
var pack := {}
var opaque: Array[String] = []
## Variables of these names are neither saved nor hashed, at any depth.
var transient: Array[String] = []
var save := true
var fresh_process := false
## Any other key of the declaration.
var declares := {}
var verbs: Dictionary[String, Verb] = {}


func _init(game_name: String, starter: Callable) -> void:
	name = game_name
	start = starter


## Declares the state's method of that name, which takes a Tick, the player and these arguments.
## A [param rule] is called in its place, with the state before those.
func verb(verb_name: String, arguments: Array[Dictionary] = [], rule := Callable()) -> void:
	verbs[verb_name] = Verb.new(verb_name, arguments, rule)


func declaration() -> Dictionary:
	var abilities := {
		"save": save, "keep": save, "hash_by_save": save, "holdings": holdings, "ledger": ledger,
		"check": checks, "held": checks, "suggest": suggest, "observe": observe, "draw": draw, "world": world,
		"trace": true, "environment": true,
	}
	var declared := {
		"game": name,
		"verbs": verbs.values().map(func(each: Verb) -> Dictionary: return {"name": each.name, "args": each.arguments}),
		"can": abilities.keys().filter(func(ability: String) -> bool: return not not abilities[ability]),
		"loot_events": loot_events,
	}
	var optional := {
		"automatic_save": save, "players": players, "checks": checks, "situations": situations, "odds": odds,
		"pack": pack, "opaque": opaque, "fresh_process": fresh_process,
	}
	for key: String in optional:
		if optional[key]:
			declared[key] = optional[key]
	return declared.merged(declares, true)
