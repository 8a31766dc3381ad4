-- What players can do. A verb rejects only before it has run any code of a mod, since that may change anything.
local part = ...
local arena, clock, detached, forms = part("arena"), part("clock"), part("detached"), part("forms")
local goods, hands, inventory, ledger = part("goods"), part("hands"), part("inventory"), part("ledger")
local recipes = part("recipes")

local MOST_SECONDS, MOST_STEPS = 3600, 20
local KEYS = { none = false, aux1 = "aux1", sneak = "sneak" }

-- Each checks its arguments, and returns the deed that is then played and accounted for.
local verbs = {}

local function by_key(choices, key)
  for _, choice in ipairs(choices) do
    if choice.key == key then return choice end
  end
end

local function shown_list(tick, player, key) return tick:need(by_key(forms.lists(player), key), "list_not_shown") end

local function slot_of(tick, list, index)
  tick:need(index >= list.first and index <= list.last, "slot_not_shown")
  return { list = list, index = index }
end

local function filled_slot(tick, player, key, index, count)
  local slot = slot_of(tick, shown_list(tick, player, key), index)
  tick:need(not slot.list.ref:get_stack(slot.list.name, index):is_empty(), "slot_is_empty")
  tick:need(count > 0 and count < 2 ^ 16, "no_such_count")
  return slot
end

local function own_slot(player, name, index)
  return { list = { name = name, ref = player.inventory, location = player.inventory:get_location() }, index = index }
end

local function held(tick, player, item) return tick:need(item ~= "" and hands.find(player, item), "not_held") end

local function node_on(tick, spot)
  local pos = tick:need(arena.SPOTS[spot], "no_such_spot")
  tick:need(arena.node_at(pos), "nothing_there")
  return pos
end

local function is_empty(ref)
  for name in pairs(ref:get_lists()) do
    if not ref:is_empty(name) then return false end
  end
  return true
end

---@return Cell|Detached|nil
local function owner_of(list)
  return list.location.pos and arena.touch(list.location.pos) or detached.named(list.location.name)
end

-- A list that says that it is endless is a bin, and so is one whose whole inventory is empty again after a put.
local function move(player, from, to, count)
  local location, stack = to.list.location, from.list.ref:get_stack(from.list.name, from.index)
  local was_empty = location.type ~= "player" and is_empty(to.list.ref)
  local moved, swallowed = inventory.move(player, from, to, count)
  if swallowed or moved > 0 and was_empty and is_empty(to.list.ref) then return { binned = stack:get_name() } end
  local owner = owner_of(to.list)
  local rearranges_an_offer = owner == owner_of(from.list) and owner and owner.offers[from.list.name]
  return moved > 0 and not rearranges_an_offer and { owner = owner, name = to.list.name } or {}
end

local function moving(tick, player, from, to, count)
  tick:need(to.list.name ~= "craftresult", "takes_nothing")
  tick:need(from.list.key ~= to.list.key or from.index ~= to.index, "same_slot")
  return function() return move(player, from, to, count) end
end

local function supplied(tick, found, item, count)
  local stack = ItemStack(tick:need(found.can_get[item] and item, "no_such_item"))
  stack:set_count(tick:need(count > 0 and math.min(count, stack:get_stack_max()), "no_such_count"))
  return stack
end

function verbs.get(tick, player, found, item, count)
  ledger.supply(tick, player, supplied(tick, found, item, count), tick:need(hands.find(player, ""), "bag_is_full"))
end

---Puts a full stack into each empty slot of a list.
function verbs.fill(tick, player, found, key, item)
  local list, stack = shown_list(tick, player, key), supplied(tick, found, item, math.huge)
  shown_list(tick, player, "player.main")
  tick:need(list.name ~= "craftresult", "takes_nothing")
  tick:need(hands.find(player, ""), "bag_is_full")
  for index = list.first, list.last do
    local free = hands.find(player, "")
    if free and list.ref:get_stack(list.name, index):is_empty() then
      ledger.supply(tick, player, stack, free)
      if key ~= "player.main" then
        local from, to = own_slot(player, "main", free), { list = list, index = index }
        ledger.account(tick, function() return move(player, from, to, stack:get_count()) end)
        if not player.inventory:get_stack("main", free):is_empty() then return end
      end
    end
  end
end

function verbs.place(tick, player, found, item, spot)
  local pos = tick:need(spot <= 2 and arena.SPOTS[spot], "no_such_spot")
  local index = held(tick, player, item)
  tick:need(found.samples[item], "not_tested")
  tick:need(not arena.node_at(pos), "spot_is_taken")
  local is_blank = not next(player.inventory:get_stack("main", index):get_meta():to_table().fields)
  return function()
    hands.place(player, pos, item)
    local node = arena.node_at(pos)
    if node then ledger.may_turn({ item }, goods.worth_of(node.name)) end
    return is_blank and {} or nil -- What a new node brings with it, such as chessmen, is an offer.
  end
end

function verbs.open(tick, player, _, spot, key)
  local pos = node_on(tick, spot)
  tick:need(key == "" or KEYS[key] ~= nil, "no_such_key")
  tick:need(hands.free(player), "hands_are_full")
  return function() hands.right_click(player, pos, "", KEYS[key] or nil) end
end

function verbs.use(tick, player, _, spot, item)
  local pos = node_on(tick, spot)
  held(tick, player, item)
  tick:need(not core.registered_nodes[item], "would_be_placed")
  return function() hands.right_click(player, pos, item) end
end

function verbs.punch(tick, player, _, spot)
  local pos = node_on(tick, spot)
  return function() hands.left_click(player, pos, "") end
end

function verbs.dig(tick, player, _, spot)
  local pos = node_on(tick, spot)
  return function() hands.dig(player, pos) end
end

function verbs.close(tick, player)
  tick:need(forms.is_open(player), "no_form_is_open")
  return function() forms.close(player) end
end

function verbs.press(tick, player, _, key, text)
  local control = tick:need(by_key(forms.controls(player), key), "button_not_shown")
  return function() forms.press(player, control, text) end
end

function verbs.put(tick, player, _, item, count, key, index)
  local from = filled_slot(tick, player, "player.main", held(tick, player, item), count)
  return moving(tick, player, from, slot_of(tick, shown_list(tick, player, key), index), count)
end

function verbs.take(tick, player, _, key, index, count)
  local from, bag = filled_slot(tick, player, key, index, count), shown_list(tick, player, "player.main")
  return moving(tick, player, from, slot_of(tick, bag, tick:need(hands.find(player, ""), "bag_is_full")), count)
end

function verbs.move(tick, player, _, key, index, count, to_key, to_index)
  local from = filled_slot(tick, player, key, index, count)
  return moving(tick, player, from, slot_of(tick, shown_list(tick, player, to_key), to_index), count)
end

function verbs.drop(tick, player, _, key, index, count)
  local from = filled_slot(tick, player, key, index, count)
  return function()
    inventory.drop(player, from, count)
    return {}
  end
end

---Lays out the first recipe for which he has all, crafts it once, and takes the result.
function verbs.craft(tick, player, _, item)
  local own, sources = player.inventory, nil
  tick:need(inventory.grid_width(player) == 3 and own:get_size("craft") == 9, "other_grid")
  tick:need(own:is_empty("craft") and own:is_empty("craftresult"), "grid_is_taken")
  tick:need(hands.find(player, ""), "bag_is_full")
  for _, grid in ipairs(core.registered_items[item] and item ~= "" and recipes.of(item) or {}) do
    sources = sources or recipes.lay_out(grid, own:get_list("main"))
  end
  tick:need(sources, "lacks_ingredients")
  return function()
    forms.close(player)
    for slot = 1, 9 do
      local from = sources[slot] and own_slot(player, "main", sources[slot])
      if from then move(player, from, own_slot(player, "craft", slot), 1) end
    end
    inventory.craft(player)
    for _, name in ipairs({ "craftresult", "craft" }) do
      for index, stack in ipairs(own:get_list(name)) do
        local free = not stack:is_empty() and hands.find(player, "")
        if free then move(player, own_slot(player, name, index), own_slot(player, "main", free), stack:get_count()) end
      end
    end
  end
end

---A node that a death leaves is a grave, and meant.
function verbs.die(_, player)
  return function()
    player:set_hp(0)
    if player:get_hp() == 0 then player:respawn() end
    for _, node in arena.nodes() do ledger.may_turn({}, goods.worth_of(node.name)) end
  end
end

function verbs.rejoin(_, player) return function() player:rejoin() end end

function verbs.wait(tick, _, _, seconds)
  tick:need(seconds > 0 and seconds <= MOST_SECONDS, "no_such_time")
  local steps = math.min(seconds, MOST_STEPS)
  return function()
    for _ = 1, steps do clock.step(seconds / steps) end
  end
end

return verbs
