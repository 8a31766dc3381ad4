extends RefCounted
## The connection to cairn: the standard streams, or a socket.

const _PATIENCE_MSEC := 30_000
const _RETRY_MSEC := 100
const _MOST_LINE_BYTES := 1 << 26
const _NEWLINE := 10

var _socket: StreamPeerTCP
var _heard := PackedByteArray()


func open(address: String) -> Error:
	if address == "":
		return OK
	var halves := address.rsplit(":", true, 1)
	if halves.size() < 2 or not halves[1].is_valid_int():
		printerr("cairn: the address %s is not HOST:PORT" % address)
		return ERR_INVALID_PARAMETER
	var deadline := Time.get_ticks_msec() + _PATIENCE_MSEC
	while Time.get_ticks_msec() < deadline:
		_socket = StreamPeerTCP.new()
		_socket.connect_to_host(halves[0].trim_prefix("[").trim_suffix("]"), halves[1].to_int())
		while _socket.poll() == OK and _socket.get_status() == StreamPeerTCP.STATUS_CONNECTING:
			OS.delay_msec(1)
		if _socket.get_status() == StreamPeerTCP.STATUS_CONNECTED:
			_socket.set_no_delay(true)
			return OK
		OS.delay_msec(_RETRY_MSEC)
	printerr("cairn: no cairn listens at %s" % address)
	return ERR_CANT_CONNECT


## Nothing once cairn has hung up.
func read() -> String:
	if _socket == null:
		return OS.read_string_from_stdin(_MOST_LINE_BYTES)
	var end := _heard.find(_NEWLINE)
	while end < 0:
		if _socket.get_status() != StreamPeerTCP.STATUS_CONNECTED:
			return ""
		var searched := _heard.size()
		var received := _socket.get_data(maxi(1, _socket.get_available_bytes()))
		if received[0] != OK:
			return ""
		_heard.append_array(received[1])
		end = _heard.find(_NEWLINE, searched)
	var line := _heard.slice(0, end).get_string_from_utf8()
	_heard = _heard.slice(end + 1)
	return line


func write(line: String) -> void:
	if _socket == null:
		print(line)
	else:
		_socket.put_data((line + "\n").to_utf8_buffer())
