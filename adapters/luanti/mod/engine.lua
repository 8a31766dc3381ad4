-- Ways to listen in on the engine's API.
local part = ...
local engine = {}

---@param class string Such as "InvRef".
---@return table<string, function>
function engine.methods_of(class) return part("trusted").debug.getregistry()[class].__index end

---Has `listen` called with the arguments of each of those functions, before it.
---@param owner table
---@param names string[]
---@param listen function
function engine.before(owner, names, listen)
  for _, name in ipairs(names) do
    local original = owner[name]
    owner[name] = original and function(...)
      listen(...)
      return original(...)
    end
  end
end

local InvRef = engine.methods_of("InvRef")
local get_location = InvRef.get_location

---@param listen fun(location: table)
function engine.on_inventory_change(listen)
  engine.before(InvRef, { "set_size", "set_width", "set_stack", "set_list", "set_lists", "add_item", "remove_item" },
    function(ref) listen(get_location(ref)) end)
end

---@param members table<string, any>
---@return string[]
function engine.sorted_keys(members)
  local keys = {}
  for key in pairs(members) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end

-- There is no client to show these to, and the engine would refuse a stand-in among their arguments.
for _, name in ipairs({ "sound_play", "add_particle", "add_particlespawner", "chat_send_player", "chat_send_all" }) do
  core[name] = function() return 0 end
end

local log = core.log
function core.log(level, text)
  if level == "error" and text then log(level, text) end
end

return engine
