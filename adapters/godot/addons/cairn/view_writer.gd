extends RefCounted
## A client's own picture of its player's goods, for `cairn parity`.

const Json := preload("json.gd")
const Values := preload("values.gd")

var _file: FileAccess
var _shown := ""


## The options are further keys of a view's first line, such as lag and fields.
func _init(file: FileAccess, game: String, run: String, player: int, options: Dictionary = {}) -> void:
	_file = file
	_write({"cairn_view": 1, "game": game, "run": run, "player": player}.merged(Values.plain(options, "options")))


## Call this at every update. Only changes are written. A client with no tick counter gives none.
func show(holdings: Array, tick: int = -1) -> void:
	var line := {"holdings": Values.present(holdings, "holdings")}
	var shown := Json.stringify(line)
	if shown != _shown:
		_shown = shown
		_write(line if tick < 0 else {"tick": tick}.merged(line))


func _write(line: Dictionary) -> void:
	_file.store_line(Json.stringify(line))
	_file.flush()
