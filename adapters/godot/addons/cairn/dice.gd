extends RefCounted
## SplitMix64. It gives the same numbers in each of cairn's libraries.

const _STEP := 0x9E3779B9 << 32 | 0x7F4A7C15
const _FIRST_MIX := 0xBF58476D << 32 | 0x1CE4E5B9
const _SECOND_MIX := 0x94D049BB << 32 | 0x133111EB

## An Array while cairn asks for the draws.
static var draws: Variant

var state: int


func _init(first_state: int) -> void:
	state = first_state


func below(bound: int) -> int:
	assert(bound > 0, "no number is from 0 and below %d" % bound)
	state += _STEP
	var mixed := (state ^ _shift(state, 30)) * _FIRST_MIX
	mixed = (mixed ^ _shift(mixed, 27)) * _SECOND_MIX
	var drawn := _remainder(mixed ^ _shift(mixed, 31), bound)
	if draws != null:
		_trace(drawn, 0)
	return drawn


func pick(choices: Array) -> Variant:
	return choices[below(choices.size())]


## Wrap what your own generator's function returns. The draw is placed at that function's caller.
static func traced(value: Variant) -> Variant:
	if draws != null:
		_trace(value, 1)
	return value


static func _trace(value: Variant, frames_up: int) -> void:
	var stack := get_stack()
	var outside := stack.filter(func(each: Dictionary) -> bool: return each["source"] != stack[0]["source"])
	var frame: Dictionary = outside[frames_up]
	var listed: Array = draws
	listed.append({"at": "%s:%d" % [str(frame["source"]).get_file(), frame["line"]], "value": str(value)})


# GDScript's integers have a sign, which these two take for a 64th bit.
static func _shift(bits: int, places: int) -> int:
	return (bits >> places) & ((1 << (63 - places)) - 1 << 1 | 1)


static func _remainder(bits: int, bound: int) -> int:
	@warning_ignore("integer_division")
	var rest := bits - 2 * (_shift(bits, 1) / bound) * bound
	return rest - bound if rest < 0 or rest >= bound else rest
