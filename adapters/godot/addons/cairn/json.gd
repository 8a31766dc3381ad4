## JSON with exact numbers. Godot's own reads every number as a float, and not always as the nearest.

const Decimal := preload("decimal.gd")

static var _token := RegEx.create_from_string(r'"(?:[^"\\]++|\\.)*+"|(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)')
static var _unescaped := RegEx.create_from_string(r"[\x01-\x1f]|\\v")


## An int for each whole number that fits one, and otherwise the nearest float. Null if the text is no JSON.
static func parse(text: String) -> Variant:
	# Godot parses the rest, with each number's index in its place.
	var numbers := []
	var pieces := PackedStringArray()
	var done := 0
	for token in _token.search_all(text):
		if token.get_start(1) >= 0:
			pieces.append("%s %d " % [text.substr(done, token.get_start() - done), numbers.size()])
			numbers.append(_number(token.get_string()))
			done = token.get_end()
	var parser := JSON.new()
	return _with(numbers, parser.data) if parser.parse("".join(pieces) + text.substr(done)) == OK else null


## The value holds only JSON's own types.
static func stringify(value: Variant) -> String:
	var text := JSON.stringify(value, "", false, true)
	if _unescaped.search(text) == null:
		return text
	# Godot leaves most control characters as they are, and spells one as JSON does not.
	var pieces := text.split("\\\\")
	for index in pieces.size():
		pieces[index] = pieces[index].replace("\\v", "\v")
	text = "\\\\".join(pieces)
	for code in range(1, 0x20):
		text = text.replace(char(code), "\\u%04x" % code)
	return text


## The 64 bits of a decimal number that has no sign.
static func unsigned(digits: String) -> int:
	var bits := 0
	for digit in digits:
		bits = bits * 10 + digit.to_int()
	return bits


static func _number(text: String) -> Variant:
	if text.is_valid_int():
		var whole := -unsigned(text.substr(1)) if text.begins_with("-") else unsigned(text)
		if str(whole) == text:
			return whole
	return Decimal.nearest(text)


static func _with(numbers: Array, value: Variant) -> Variant:
	if value is float:
		return numbers[value]
	if value is Array or value is Dictionary:
		var keys: Array = (value as Dictionary).keys() if value is Dictionary else range(len(value))
		for key: Variant in keys:
			value[key] = _with(numbers, value[key])
	return value
