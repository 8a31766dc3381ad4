-- Puts the map, the inventories and every mod's Lua state back as they were when the players had just joined.
local part = ...
local arena, cairn, clock, detached = part("arena"), part("cairn"), part("clock"), part("detached")
local players, trusted = part("players"), part("trusted")

local SECONDS_TO_SETTLE = 5 -- Mods finish their start, and a join, in `core.after`.

local world = {}
local kept = {} -- Outside the snapshot.

-- Item definitions are most of the heap and do not change, but their functions' upvalues do.
local function fix(definition, fixed, functions)
  fixed[definition] = true
  for _, member in pairs(definition) do
    if type(member) == "function" then functions[#functions + 1] = member end
    if type(member) == "table" and not fixed[member] then fix(member, fixed, functions) end
  end
end

---@param outsider function Its upvalues are no part of a run.
function world.open(outsider)
  math.randomseed(0)
  arena.lay_floor()
  clock.step(1)
  players.join()
  for _ = 1, SECONDS_TO_SETTLE do clock.step(1) end
  arena.clear()
  detached.remember()
  local fixed, functions = { [outsider] = true, [kept] = true, [trusted] = true, [part] = true }, {}
  fix(core.registered_items, fixed, functions)
  for _, registry in ipairs({ "nodes", "craftitems", "tools", "aliases" }) do
    fixed[core["registered_" .. registry]] = true
  end
  kept.restore = cairn.snapshot({ _G, functions, part("goods"), part("ledger"), part("forms"), clock, detached },
    function(value) return fixed[value] end)
end

---@param seed integer
function world.reset(seed)
  arena.clear()
  detached.reset()
  kept.restore()
  math.randomseed(seed)
end

return world
