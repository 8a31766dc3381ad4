extends Logger
## A script's error only ends its function, and play goes on. This hears of it, so that cairn is told of a crash.

const _OWN := "cairn: "

var _first := ""


static func raise(message: String) -> void:
	push_error(_OWN + message)


## The first error since the last call, with its stack, or nothing.
func take() -> String:
	var taken := _first
	_first = ""
	return taken


func _log_error(
		_function: String, file: String, line: int, code: String, rationale: String, _editor_notify: bool,
		error_type: int, script_backtraces: Array[ScriptBacktrace]) -> void:
	if _first != "" or error_type != ERROR_TYPE_SCRIPT and not code.begins_with(_OWN):
		return
	var own_folder := (get_script() as Script).resource_path.get_base_dir()
	var places := PackedStringArray()
	for stack in script_backtraces:
		for frame in stack.get_frame_count():
			if stack.get_frame_file(frame).get_base_dir() != own_folder:
				places.append("%s:%d in %s" % [
						stack.get_frame_file(frame), stack.get_frame_line(frame), stack.get_frame_function(frame)])
	_first = "%s\n%s" % [code + rationale, "\n".join(places) if places else "%s:%d" % [file, line]]
