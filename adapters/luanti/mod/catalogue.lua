-- Finds what is worth testing, by trying each item of the engine's registry: nodes with an inventory or a form,
-- and what their lists accept.
local part = ...
local arena, clock, engine, forms, hands = part("arena"), part("clock"), part("engine"), part("forms"), part("hands")
local inventory, players, world = part("inventory"), part("players"), part("world")

local MOST_SAMPLES = 3
local NODE_CALLBACKS = { "on_construct", "after_place_node", "on_rightclick", "on_receive_fields" }

-- Goods of its own, so that one bug is told with the same goods each time.
local catalogue = { PLAIN = { "cairn:pebble", "cairn:log", "cairn:tool" } }
for _, name in ipairs({ "cairn:pebble", "cairn:log", "cairn:bead" }) do core.register_craftitem(name, {}) end
core.register_tool("cairn:tool", {})
core.register_craft({ type = "fuel", recipe = "cairn:log", burntime = 10 })
core.register_craft({ type = "cooking", recipe = "cairn:pebble", output = "cairn:bead", cooktime = 2 })
core.register_craft({ recipe = { { "cairn:pebble", "cairn:pebble" } }, output = "cairn:bead" })

local function folders(key) return (core.settings:get("cairn." .. key) or ""):split(":") end

---@return string path Where a file of the throw-away world really is.
function catalogue.real_path(path)
  local name, rest = path:match("/worldmods/([^/]+)(.*)")
  for _, folder in ipairs(folders("mods")) do
    if folder:match("[^/]*$") == name then return folder .. rest end
  end
  rest = path:match("/games/tested(/.*)")
  return rest and core.settings:get("cairn.game") .. rest or path:match("/mods/(cairn/.*)") or path
end

---@return boolean
function catalogue.is_tested(path)
  local tested = folders("tested_folders")
  for _, folder in ipairs(#tested > 0 and tested or folders("game")) do
    if (catalogue.real_path(path) .. "/"):sub(1, #folder + 1) == folder .. "/" then return true end
  end
  return false
end

local function is_obtainable(name)
  return name:find(":") and (core.get_item_group(name, "not_in_creative_inventory") == 0
    or not core.registered_nodes[name] and core.get_all_craft_recipes(name))
end

local function may_be_a_subject(definition)
  for _, callback in ipairs(definition.type == "node" and NODE_CALLBACKS or {}) do
    if definition[callback] then return true end
  end
  return false
end

local function samples_for(player, items)
  local samples = {}
  for _, list in ipairs(forms.lists(player)) do
    local slot, found = { list = list, index = list.first }, {}
    if not inventory.accepts(player, slot, ItemStack(catalogue.PLAIN[1])) then
      for _, name in ipairs(items) do
        if inventory.accepts(player, slot, ItemStack(name)) then found[#found + 1] = name end
      end
    end
    samples[list.key] = {}
    for index = 1, math.min(#found, MOST_SAMPLES) do
      samples[list.key][index] = found[math.ceil(index * #found / math.min(#found, MOST_SAMPLES))]
    end
  end
  return samples
end

local function try(name, items)
  local player, pos = players[1], arena.SPOTS[1]
  player.inventory:set_list("main", { name, catalogue.PLAIN[1] })
  player.form = nil
  hands.place(player, pos, name)
  if not arena.node_at(pos) then return nil end
  hands.right_click(player, pos, catalogue.PLAIN[1])
  clock.step(1)
  local takes_it = not hands.find(player, catalogue.PLAIN[1])
  if takes_it or forms.is_open(player) or next(core.get_meta(pos):get_inventory():get_lists()) then
    return forms.is_open(player) and samples_for(player, items) or {}
  end
end

---@return {subjects: string[], items: string[], samples: table<string, table<string, string[]>>}
---`items` are all those of the tested mods. `samples` are by subject, and then by a list's key.
function catalogue.survey()
  local found, obtainable = { subjects = {}, items = {}, samples = {} }, {}
  local pattern = core.settings:get("cairn.nodes") or ""
  for _, name in ipairs(engine.sorted_keys(core.registered_items)) do
    local origin = core.get_modpath(core.registered_items[name].mod_origin or "")
    if is_obtainable(name) then table.insert(obtainable, name) end
    if is_obtainable(name) and origin and catalogue.is_tested(origin) and name:find(pattern) then
      table.insert(found.items, name)
    end
  end
  for _, name in ipairs(found.items) do
    if may_be_a_subject(core.registered_items[name]) then
      arena.clear()
      local ok, samples = pcall(try, name, obtainable)
      found.samples[name] = not ok and {} or samples -- A run will meet that error too, and report it.
      if found.samples[name] then table.insert(found.subjects, name) end
    end
  end
  if pattern ~= "" and #found.subjects == 0 then
    error("no node that holds goods or shows a form matches " .. pattern, 0)
  end
  world.reset(0)
  local ok, samples = pcall(samples_for, players[1], obtainable)
  found.samples[""], found.obtainable = ok and samples or {}, obtainable
  return found
end

return catalogue
