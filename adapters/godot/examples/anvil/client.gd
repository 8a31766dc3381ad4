extends SceneTree
## A client of adapters/go/examples/anvil, which writes its view to a file. It has no tick counter, and knows no rolls.
## Usage: client.gd -- PORT FILE [rarity | round], where a word plants a bug.

const Cairn := preload("res://addons/cairn/cairn.gd")

const FIELDS := ["kind", "id", "count", "rarity"]

var words := OS.get_cmdline_user_args()
var server := StreamPeerTCP.new()
var heard := ""
var view: Cairn.ViewWriter


func _initialize() -> void:
	server.connect_to_host("127.0.0.1", words[0].to_int())


func _process(_delta: float) -> bool:
	if server.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		server.poll()
		return false
	if server.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		printerr("the server is gone")
		quit(1)
		return false
	# A poll would drop the last lines of a server that has hung up.
	var waiting := server.get_available_bytes()
	var lines := (heard + (server.get_utf8_string(waiting) if waiting > 0 else "")).split("\n")
	heard = lines[-1]
	for line in lines.slice(0, -1):
		if line == "over":
			return true
		hear(line)
	server.put_data("work\n".to_utf8_buffer())
	return false


func hear(line: String) -> void:
	if view == null:
		var welcome: Dictionary = Cairn.Json.parse(line)
		var file := FileAccess.open(words[1], FileAccess.WRITE)
		var options := {"lag": welcome["lag"], "fields": FIELDS}
		view = Cairn.ViewWriter.new(file, "anvil", welcome["run"], welcome["player"], options)
		view.show([])
		return
	# Godot's own parser would round the 64-bit ids.
	var bag: Array = JSON.parse_string(line) if "round" in words else Cairn.Json.parse(line)
	for goods: Dictionary in bag:
		goods.erase("rolls")
		if "rarity" in words and "rarity" in goods:
			goods["rarity"] = "legendary"
	view.show(bag)
