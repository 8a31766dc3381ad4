-- Enters what the engine's own registries explain: recipes, fuel, drops and placed nodes. cairn judges the rest.
local part = ...
local arena, engine, goods = part("arena"), part("engine"), part("goods")

local DEEPEST_CARRIER = 3 -- Below a mod's global.

local ledger = {}
local latest = nil
local possible = {} -- The ways in which the deed in play may have changed totals.
local recipes = {} -- Those that stay possible, since a machine may look its recipe up once.

---@return Count
function ledger.count()
  latest = latest or goods.count()
  return latest
end

-- The mod's own goods are one kind with several rolls, so that a bug is one flow whichever of them it meets.
local function as_goods(name, count)
  local own = name:match("^cairn:(.*)")
  return { kind = own and "sample" or name, count = count, rolls = own }
end

---@param amounts Amounts
---@param sign integer Only those of this sign are listed.
---@return table[] goods
function ledger.listed(amounts, sign)
  local list = {}
  for _, kind in ipairs(engine.sorted_keys(amounts)) do
    if amounts[kind] * sign > 0 then list[#list + 1] = as_goods(kind, amounts[kind] * sign) end
  end
  return list
end

---Says that the deed in play may have turned those items into these, perhaps many times.
---@param varies? boolean It needs luck or fuel, and so is in no gain loop.
function ledger.may_turn(spent, made, varies)
  local change = goods.add_items(goods.add_items({}, spent, -1), made)
  if not next(change) then return nil end
  possible[#possible + 1] = { change = change, varies = varies }
  return possible[#possible]
end

local get_craft_result = core.get_craft_result
function core.get_craft_result(input)
  local output, left = get_craft_result(input)
  if output.time > 0 or not output.item:is_empty() then
    local made = { output.item, unpack(output.replacements or {}) }
    for _, stack in pairs(left.items) do made[#made + 1] = stack end
    local way = ledger.may_turn(input.items, made, input.method ~= "normal" or nil)
    if way and input.method == "normal" then recipes[output.item:to_string()] = way end
  end
  return output, left
end

local get_node_drops = core.get_node_drops
function core.get_node_drops(node, ...)
  local drops = get_node_drops(node, ...)
  ledger.may_turn(goods.worth_of(node.name or node), drops, true)
  return drops
end

core.register_on_placenode(function(_, node, _, _, stack)
  ledger.may_turn({ stack:get_name() }, goods.worth_of(node.name))
end)

local function times_in(gap, change)
  local times = math.huge
  for kind, amount in pairs(change) do times = math.min(times, math.floor((gap[kind] or 0) / amount)) end
  return times
end

-- Burning comes last, since a fuel may also be an ingredient.
local function explain(tick, gap)
  for _, output in ipairs(engine.sorted_keys(recipes)) do possible[#possible + 1] = recipes[output] end
  for _, makes_something in ipairs({ true, false }) do
    for _, way in ipairs(possible) do
      local times = times_in(gap, way.change)
      if times > 0 and (#ledger.listed(way.change, 1) > 0) == makes_something then
        local whole = {}
        for kind, amount in pairs(way.change) do
          whole[kind] = amount * times
          goods.add(gap, kind, -whole[kind])
        end
        tick:enter({ spent = ledger.listed(whole, -1), made = ledger.listed(whole, 1), varies = way.varies })
      end
    end
  end
end

-- A list that fills for free while a player moves something else only shows an offer, as a saw's shapes do.
-- If it was real goods after all, they come from nowhere when they are taken.
local function find_offers(before, received)
  for owner, lists in pairs(latest.lists) do
    for name in pairs(owner.player and {} or lists) do
      if not (before.lists[owner] or {})[name] and not (received.owner == owner and received.name == name) then
        owner.offers[name], owner.counted = true, nil
      end
    end
  end
end

-- A field that names just what has vanished holds it, as an item frame's does.
local function find_stores(gap)
  for cell in arena.nodes() do
    for field, text in pairs(core.get_meta(cell.pos):to_table().fields) do
      local kind = text:match("^%S*")
      if gap[kind] and gap[kind] == -ItemStack(text):get_count() then cell.stores[field] = true end
    end
  end
end

local function find_carriers(gap, carrier, depth)
  for key, member in pairs(carrier) do
    if type(member) == "table" and member ~= _G and member ~= core and key ~= "__index" then
      local item = rawget(member, "itemstring")
      if type(item) == "string" and (gap[item:match("^%S*")] or 0) < 0 and not rawget(member, "object") then
        goods.carriers[carrier] = true
      end
      if depth < DEEPEST_CARRIER then find_carriers(gap, member, depth + 1) end
    end
  end
end

local function totals_since(before)
  latest = nil
  local gap = table.copy(ledger.count().totals)
  for kind, amount in pairs(before.totals) do goods.add(gap, kind, -amount) end
  return gap
end

---Plays a deed and enters what it made and spent. Only after one that returns a table can a list be found to be an
---offer. That table names the list that really received a stack, if any, or the item that went into a bin.
---@param deed fun(): {owner?: table, name?: string, binned?: string}?
function ledger.account(tick, deed)
  local before = ledger.count()
  possible = {}
  local received = deed()
  local gap = totals_since(before)
  if next(gap) then explain(tick, gap) end
  if next(gap) then
    local at_first_sight = latest
    if #ledger.listed(gap, -1) > 0 then
      find_stores(gap)
      find_carriers(gap, _G, 0)
    elseif received then
      find_offers(before, received)
    end
    for kind, amount in pairs(totals_since(at_first_sight)) do goods.add(gap, kind, amount) end
  end
  local binned = received and received.binned
  if (gap[binned] or 0) < 0 then tick:enter({ spent = ledger.listed({ [binned] = gap[binned] }, -1) }) end
  -- No other mod knows of the samples, so none can mean to make them.
  local minted = nil
  for _, gained in ipairs(ledger.listed(gap, 1)) do minted = minted or gained.rolls and gained end
  tick:always(not minted, "no_sample_minted", minted and minted.count .. " " .. minted.rolls .. " came from nowhere")
end

---Gives the player goods from outside the game, in an empty slot of his bag.
function ledger.supply(tick, player, stack, index)
  player.inventory:set_stack("main", index, stack)
  tick:enter({ made = { as_goods(stack:get_name(), stack:get_count()) }, source = "supply", renews = true })
  latest = nil
end

return ledger
