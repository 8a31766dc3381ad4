## Reads a decimal number as the nearest float. Godot's own reading misses that for about three in ten.

const _LIMB_BITS := 24
const _MANTISSA_BITS := 53
const _LEAST_EXPONENT := -1074
const _MOST_EXPONENT := 971
const _PAST_ANY_FLOAT := 330


## The text is a number as JSON spells it.
static func nearest(text: String) -> float:
	var halves := text.trim_prefix("-").to_lower().split("e")
	var fraction := halves[0].get_slice(".", 1) if "." in halves[0] else ""
	var digits := (halves[0].get_slice(".", 0) + fraction).lstrip("0")
	var power := (int(clampf(halves[1].to_float(), -1e9, 1e9)) if halves.size() > 1 else 0) - fraction.length()
	var bytes := PackedByteArray()
	bytes.resize(8)
	bytes.encode_s64(0, _bits_of(digits, power))
	if text.begins_with("-"):
		bytes[7] |= 0x80
	return bytes.decode_double(0)


static func _bits_of(digits: String, power: int) -> int:
	if digits.is_empty() or digits.length() + power < -_PAST_ANY_FLOAT:
		return 0
	var limbs := PackedInt64Array()
	for digit in digits + "0".repeat(clampi(power, 0, _PAST_ANY_FLOAT)):
		_append_digit(limbs, digit.to_int())
	# A division by ten takes under four bits, and the quotient must keep more than a mantissa.
	var padding := PackedInt64Array()
	padding.resize(ceili((4.0 * maxi(-power, 0) + _MANTISSA_BITS + 2) / _LIMB_BITS))
	limbs = padding + limbs
	var inexact := false
	for _division in -power:
		inexact = _divide_by_ten(limbs) != 0 or inexact
	return _round(limbs, -padding.size() * _LIMB_BITS, inexact)


## The float nearest to the limbs times two to the exponent, with a tie to the even one.
static func _round(limbs: PackedInt64Array, exponent: int, inexact: bool) -> int:
	var length := limbs.size() * _LIMB_BITS
	while _bit(limbs, length - 1) == 0:
		length -= 1
	var dropped := maxi(length - _MANTISSA_BITS, _LEAST_EXPONENT - exponent)
	if dropped + exponent > _MOST_EXPONENT:
		return 0x7FF << (_MANTISSA_BITS - 1)
	var mantissa := 0
	for place in range(length - 1, dropped - 1, -1):
		mantissa = mantissa << 1 | _bit(limbs, place)
	for place in dropped - 1:
		inexact = inexact or _bit(limbs, place) == 1
	if _bit(limbs, dropped - 1) == 1 and (inexact or mantissa & 1 == 1):
		mantissa += 1
	return ((dropped + exponent - _LEAST_EXPONENT) << (_MANTISSA_BITS - 1)) + mantissa


static func _append_digit(limbs: PackedInt64Array, digit: int) -> void:
	var carry := digit
	for index in limbs.size():
		carry += limbs[index] * 10
		limbs[index] = carry & ((1 << _LIMB_BITS) - 1)
		carry >>= _LIMB_BITS
	if carry > 0:
		limbs.append(carry)


static func _divide_by_ten(limbs: PackedInt64Array) -> int:
	var rest := 0
	for index in range(limbs.size() - 1, -1, -1):
		rest = rest << _LIMB_BITS | limbs[index]
		@warning_ignore("integer_division")
		limbs[index] = rest / 10
		rest %= 10
	return rest


static func _bit(limbs: PackedInt64Array, place: int) -> int:
	@warning_ignore("integer_division")
	var index := place / _LIMB_BITS
	return limbs[index] >> (place % _LIMB_BITS) & 1 if index < limbs.size() else 0
