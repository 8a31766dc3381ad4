-- Counts who holds what: players, nodes, detached inventories and the ground. Goods are alike if their names are.
local part = ...
local arena, detached, objects = part("arena"), part("detached"), part("objects")

---@alias Amounts table<string, integer>
---@alias Count {holders: table<string, Amounts>, totals: Amounts, lists: table<table, table<string, Amounts>>}

-- Tables of mods whose members each carry an `itemstring`, as the things in a tube do.
local goods = { carriers = {} }

---@param amounts Amounts
---@return Amounts amounts
function goods.add(amounts, kind, count)
  local sum = (amounts[kind] or 0) + count
  amounts[kind] = sum ~= 0 and sum or nil
  return amounts
end

---@param items any[] Stacks, or their strings.
---@param sign? integer
---@return Amounts amounts
function goods.add_items(amounts, items, sign)
  for _, item in pairs(items) do
    local stack = type(item) == "userdata" and item or ItemStack(item)
    local count = stack:get_count()
    if count > 0 then goods.add(amounts, stack:get_name(), count * (sign or 1)) end
  end
  return amounts
end

local function is_certain(drop)
  for _, choice in ipairs(type(drop) == "table" and drop.items or {}) do
    if (choice.rarity or 1) > 1 or choice.tools or choice.tool_groups then return false end
  end
  return true
end

local get_node_drops = core.get_node_drops

---A node counts as what it drops, so that a lit furnace is a furnace. If that is left to chance, it counts as itself.
---@return any[] items
function goods.worth_of(name)
  local definition = core.registered_nodes[name]
  return definition and is_certain(definition.drop) and get_node_drops(name, "") or { name }
end

local function count_lists(ref, offers)
  local lists = {}
  for name, stacks in pairs(ref:get_lists()) do
    if not offers[name] and not ref:is_empty(name) then lists[name] = goods.add_items({}, stacks) end
  end
  return lists
end

---@return Count count Its `lists` are by Cell or Detached, and then by name.
function goods.count()
  local count = { holders = {}, totals = {}, lists = {} }
  local function hold(holder, amounts)
    local held = count.holders[holder] or {}
    count.holders[holder] = held
    for kind, amount in pairs(amounts) do
      goods.add(held, kind, amount)
      goods.add(count.totals, kind, amount)
    end
  end
  local function hold_lists(holder, owner, lists)
    count.lists[owner] = lists
    for _, amounts in pairs(lists) do hold(holder, amounts) end
  end

  for _, inventory in ipairs(detached.all) do
    inventory.counted = inventory.counted or count_lists(inventory.ref, inventory.offers)
    if inventory.player then hold(inventory.name, {}) end
    hold_lists(inventory.name, inventory, inventory.counted)
  end
  for cell, node in arena.nodes() do
    local worth, meta = goods.add_items({}, goods.worth_of(node.name)), core.get_meta(cell.pos)
    local kind = next(worth)
    local holder = (kind and not next(worth, kind) and kind or node.name) .. " at " .. cell.label
    if not cell.is_part then hold(holder, worth) end
    cell.counted = cell.counted or count_lists(meta:get_inventory(), cell.offers)
    hold_lists(holder, cell, cell.counted)
    for field in pairs(cell.stores) do hold(holder, goods.add_items({}, { meta:get_string(field) })) end
  end
  for _, object in ipairs(objects.where(function(each) return each.entity end)) do
    local entity = object.entity
    if entity.name == "__builtin:item" then hold("ground", goods.add_items({}, { entity.itemstring })) end
    if entity.name == "__builtin:falling_node" then
      hold("ground", goods.add_items({}, goods.worth_of(entity.node.name)))
    end
  end
  for carrier in pairs(goods.carriers) do
    for _, member in pairs(carrier) do
      if type(member) == "table" then hold("in transit", goods.add_items({}, { rawget(member, "itemstring") })) end
    end
  end
  return count
end

return goods
