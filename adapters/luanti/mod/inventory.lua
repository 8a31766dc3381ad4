-- A client's moves, drops and crafts, with the callbacks that the engine calls for them, in its order.
local FIRST, UNTIL_HANDLED = 0, 5 -- Modes of core.run_callbacks.
local ENDLESS = -1 -- From an `allow` callback: the list gives or takes without changing.
local MAJOR, MINOR = core.get_version().string:match("^(%d+)%.(%d+)")
local TAKES_BEFORE_IT_PUTS = tonumber(MAJOR) > 5 or tonumber(MINOR) >= 9

---@alias Slot {list: List, index: integer}

local inventory = {}

local function stack_in(slot) return slot.list.ref:get_stack(slot.list.name, slot.index) end
local function set_stack(slot, stack) slot.list.ref:set_stack(slot.list.name, slot.index, stack) end

local function with_count(stack, count)
  local copy = ItemStack(stack)
  copy:set_count(count)
  return copy
end

local function is_one_inventory(a, b)
  a, b = a.list.location, b.list.location
  return a.type == b.type and a.name == b.name and (not a.pos or vector.equals(a.pos, b.pos))
end

local function call_for_player(stage, deed, player, ref, details)
  local asks = stage == "allow"
  return core.run_callbacks(
    asks and core.registered_allow_player_inventory_actions or core.registered_on_player_inventory_actions,
    asks and UNTIL_HANDLED or FIRST, player, deed, ref, details)
end

-- Calls the `allow` or `on` callback for a `put`, `take` or `move`. Gives the count that it allows.
local function call(stage, deed, player, slot, stack, to)
  local list, location, count = slot.list, slot.list.location, stack:get_count()
  if location.type == "player" then
    return tonumber(call_for_player(stage, deed, player, list.ref, to
      and { from_list = list.name, from_index = slot.index, to_list = to.list.name, to_index = to.index, count = count }
      or { listname = list.name, index = slot.index, stack = ItemStack(stack) }) or count) or count
  end
  local name, owner, subject = stage .. "_" .. deed, core.detached_inventories[location.name], list.ref
  if location.pos then
    name, subject = stage .. "_metadata_inventory_" .. deed, vector.copy(location.pos)
    owner = core.registered_nodes[core.get_node(subject).name]
  end
  local callback, allowed = owner and owner[name]
  if not callback then return count end
  if to then
    allowed = callback(subject, list.name, slot.index, to.list.name, to.index, count, player)
  else
    allowed = callback(subject, list.name, slot.index, ItemStack(stack), player)
  end
  if stage == "on" then return count end
  if not tonumber(allowed) then
    error(("%s of %s should return a number"):format(name, owner.name), 0) -- The engine stops there too.
  end
  return (math.modf(allowed))
end

local function ask(player, from, to, stack)
  if is_one_inventory(from, to) then
    local allowed = call("allow", "move", player, from, stack, to)
    return allowed, allowed
  end
  local may_put = call("allow", "put", player, to, stack)
  return call("allow", "take", player, from, stack), may_put
end

local function tell(player, from, to, stack, swaps)
  local function tell_of(deed, at, moved, towards) call("on", deed, player, at, moved, towards) end
  if is_one_inventory(from, to) then
    tell_of("move", from, stack, to)
    if swaps then tell_of("move", to, stack_in(from), from) end
  elseif TAKES_BEFORE_IT_PUTS then
    local other = swaps and stack_in(from)
    tell_of("take", from, stack)
    if other then tell_of("take", to, other) end
    tell_of("put", to, stack)
    if other then tell_of("put", from, other) end
  else
    tell_of("put", to, stack)
    tell_of("take", from, stack)
    if swaps then tell(player, to, from, stack_in(from), false) end
  end
end

local function allowed_of(count, ...)
  for _, allowed in ipairs({ ... }) do
    if allowed ~= ENDLESS then count = math.max(0, math.min(count, allowed)) end
  end
  return count
end

---@return boolean
function inventory.accepts(player, slot, stack) return call("allow", "put", player, slot, stack) ~= 0 end

---Moves up to `count`, or swaps the two stacks if none of it fits.
---@param from Slot
---@param to Slot
---@return integer moved
---@return userdata? swallowed What an endless list took.
function inventory.move(player, from, to, count)
  local stack = stack_in(from):peek_item(count)
  local fitting = stack:get_count() - stack_in(to):add_item(stack):get_count()
  local swaps = fitting == 0
  -- A client asks for no more than fits.
  stack = swaps and stack_in(from) or with_count(stack, fitting)
  local may_take, may_put = ask(player, from, to, stack)
  count = allowed_of(stack:get_count(), may_take, may_put)
  if swaps then
    local other = stack_in(to)
    if count < stack:get_count() or allowed_of(other:get_count(), ask(player, to, from, other)) < other:get_count() then
      return 0
    end
  end
  local source, target = stack_in(from), stack_in(to) -- The callbacks may have changed them.
  local moved = source:take_item(count)
  if moved:is_empty() then return 0 end
  if swaps then source, target = target, moved else source:add_item(target:add_item(moved)) end
  if may_take ~= ENDLESS then set_stack(from, may_put == ENDLESS and swaps and ItemStack() or source) end
  if may_put ~= ENDLESS then set_stack(to, target) end
  if may_take == ENDLESS and swaps then to.list.ref:add_item(to.list.name, source) end
  tell(player, from, to, moved, swaps)
  return moved:get_count(), may_put == ENDLESS and may_take ~= ENDLESS and moved or nil
end

local function throw(player, stack)
  local on_drop = stack:get_definition().on_drop
  local given = ItemStack(stack)
  local left = on_drop and on_drop(given, player, player:get_pos())
  return stack:get_count() - (left and ItemStack(left) or stack):get_count()
end

---@param from Slot
function inventory.drop(player, from, count)
  local stack = stack_in(from):peek_item(count)
  local may_take = call("allow", "take", player, from, stack)
  count = allowed_of(stack:get_count(), may_take)
  local dropped = count > 0 and throw(player, with_count(stack_in(from), count)) or 0
  if dropped <= 0 then return end
  local left = stack_in(from)
  left:take_item(dropped)
  if may_take ~= ENDLESS then set_stack(from, left) end
  call("on", "take", player, from, with_count(stack, dropped))
end

---@return integer
function inventory.grid_width(player)
  local width = player.inventory:get_width("craft")
  return width > 0 and width or 3
end

---Crafts once from the player's grid, into his list `craftresult`.
function inventory.craft(player)
  local own = player.inventory
  local grid = own:get_list("craft")
  local output, left = core.get_craft_result({ method = "normal", width = inventory.grid_width(player), items = grid })
  local foreseen = ItemStack(core.craft_predict(ItemStack(output.item), player, own:get_list("craft"), own))
  if foreseen:is_empty() or not own:room_for_item("craftresult", foreseen) then return end
  for index, stack in ipairs(left.items) do own:set_stack("craft", index, stack) end
  own:add_item("craftresult", core.on_craft(output.item, player, grid, own))
  for _, replacement in ipairs(output.replacements) do
    local rest = own:add_item("main", replacement)
    if not rest:is_empty() then throw(player, rest) end
  end
end

return inventory
