-- The detached inventories, the players' own among them, and which of them a run has changed.
local part = ...
local engine = part("engine")

---@alias Detached {name: string, ref: userdata, offers: table<string, true>, player?: string, counted?: table}

local detached = { all = {} }
local named, changed, at_first = {}, {}, {}
local create, remove = core.create_detached_inventory, core.remove_detached_inventory
local InvRef = engine.methods_of("InvRef")
local get_location = InvRef.get_location

local function note_change(name)
  changed[name] = true
  if named[name] then named[name].counted = nil end
end

engine.on_inventory_change(function(location)
  if location.type == "detached" then note_change(location.name) end
end)

function InvRef.get_location(ref)
  local location = get_location(ref)
  local player = location.type == "detached" and named[location.name] and named[location.name].player
  return player and { type = "player", name = player } or location
end

function core.create_detached_inventory(name, callbacks, only_for)
  local ref = create(name, callbacks, only_for)
  if not named[name] then
    named[name] = { name = name, ref = ref, offers = {} }
    table.insert(detached.all, named[name])
  end
  named[name].only_for = only_for ~= "" and only_for or nil
  note_change(name)
  return ref
end

function core.remove_detached_inventory(name)
  if named[name] then table.remove(detached.all, table.indexof(detached.all, named[name])) end
  named[name], changed[name] = nil, true
  return remove(name)
end

---@return Detached?
function detached.named(name) return named[name] end

-- What a mod lays out before anyone has played, such as a catalogue, is an offer.
function detached.remember()
  for _, inventory in ipairs(detached.all) do
    at_first[inventory.name] = {}
    for list, stacks in pairs(inventory.ref:get_lists()) do
      at_first[inventory.name][list] = { stacks = stacks, width = inventory.ref:get_width(list) }
      if not inventory.player and not inventory.ref:is_empty(list) then inventory.offers[list] = true end
    end
    inventory.counted = nil
  end
  changed = {}
end

function detached.reset()
  for name in pairs(changed) do
    remove(name)
    local ref = at_first[name] and create(name)
    for list, first in pairs(at_first[name] or {}) do
      ref:set_size(list, #first.stacks)
      ref:set_list(list, first.stacks)
      ref:set_width(list, first.width)
    end
  end
end

return detached
