extends RefCounted
## Stands for an action that the game has queued. It may be kept in the state.

## These stay out of the hash, which must not change when a rejected action before this one is left out.
const TRANSIENT: Array[String] = ["cairn_step", "cairn_index"]

var player: int
var verb: String
var rejected := false
var cairn_step: int
var cairn_index: int
