extends RefCounted
## What a run begins with.

## All 64 bits count, so it may be negative.
@warning_ignore("shadowed_global_identifier")
var seed: int
var setup: Dictionary
## Each file's name, and its text.
var pack: Dictionary
var rules: int
