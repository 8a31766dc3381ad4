-- A client's clicks on nodes, with the callbacks that the engine calls for them.
local part = ...
local arena, forms = part("arena"), part("forms")

local hands = {}

local function pointing_at(under, towards)
  return { type = "node", under = vector.copy(under), above = vector.add(under, towards) }
end

local function front_of(pos) return pointing_at(pos, vector.new(0, 0, -1)) end

---@param item string With "", an empty slot is found.
---@return integer? index Of the first slot of his bag that holds it.
function hands.find(player, item)
  for index = 1, player.inventory:get_size("main") do
    if player.inventory:get_stack("main", index):get_name() == item then return index end
  end
end

---@return integer? index Of an empty slot, or else of one that a click would not place.
function hands.free(player)
  local free = hands.find(player, "")
  for index, stack in ipairs(free and {} or player.inventory:get_list("main")) do
    if not core.registered_nodes[stack:get_name()] then return index end
  end
  return free
end

-- Nobody reaches the world through an open form.
local function take_up(player, item)
  forms.close(player)
  player.wield_index = item ~= "" and hands.find(player, item) or hands.free(player) or 1
end

local function apply(player, callback, pointed)
  local stack = player:get_wielded_item()
  local left = stack:get_definition()[callback](stack, player, pointed)
  if left then player:set_wielded_item(left) end
end

---Puts the item on the floor of that spot. Any other node that comes with it is only a part of it.
function hands.place(player, pos, item)
  take_up(player, item)
  local stood = {}
  for cell in arena.nodes() do stood[cell] = true end
  apply(player, "on_place", pointing_at(vector.offset(pos, 0, -1, 0), vector.new(0, 1, 0)))
  local has_main = arena.node_at(pos) ~= nil
  for cell in arena.nodes() do
    if not stood[cell] then
      cell.is_part = has_main and not vector.equals(cell.pos, pos) or nil
      has_main = true
    end
  end
end

---@param key? "aux1"|"sneak" Held meanwhile.
function hands.right_click(player, pos, item, key)
  take_up(player, item)
  player.held_key = key
  local has_form = key ~= "sneak" and core.get_meta(pos):get_string("formspec") ~= ""
  if has_form then player.form = { pos = pos } end
  if not has_form or core.registered_nodes[core.get_node(pos).name].on_rightclick then
    apply(player, "on_place", front_of(pos))
  end
  player.held_key = nil
end

function hands.left_click(player, pos, item)
  take_up(player, item)
  if player:get_wielded_item():get_definition().on_use then return apply(player, "on_use", front_of(pos)) end
  local node = core.get_node(pos)
  local on_punch = core.registered_nodes[node.name].on_punch
  if on_punch then on_punch(vector.copy(pos), node, player, front_of(pos)) end
end

local function yields_to_a_tool(definition)
  for _, tools in ipairs({ { core.registered_items[""] }, core.registered_tools }) do
    for _, tool in pairs(tools) do
      local capabilities = tool.tool_capabilities
      if capabilities and core.get_dig_params(definition.groups, capabilities).diggable then return true end
    end
  end
end

---Bare hands dig whatever some tool of the game does. A dig begins with a punch.
function hands.dig(player, pos)
  local name = core.get_node(pos).name
  hands.left_click(player, pos, "")
  local node = core.get_node(pos)
  local definition = core.registered_nodes[node.name]
  if node.name ~= "air" and yields_to_a_tool(core.registered_nodes[name]) and definition.on_dig then
    definition.on_dig(vector.copy(pos), node, player)
  end
end

return hands
