rockspec_format = "3.0"
package = "cairn-adapter"
version = "1.0.0-1"
source = { url = "." } -- For `luarocks make`, which takes the files beside this one.
description = { summary = "Plugs a Lua game into cairn, the replay and fuzzing harness for loot games" }
dependencies = { "lua >= 5.1, < 5.5" }
build = { type = "builtin", modules = { cairn = "cairn.lua" }, copy_directories = {} }
