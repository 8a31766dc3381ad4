-- Suggests what a curious player would try next with the nodes that stand and the form that he sees.
local part = ...
local arena, catalogue, forms, hands = part("arena"), part("catalogue"), part("forms"), part("hands")
local engine, goods, players, recipes = part("engine"), part("goods"), part("players"), part("recipes")

local COUNTS = { 1, 1, 2, 2, 3, 5, 10, 99 }
local MOST_LISTS_FURNISHED = 8
local SECONDS = { 1, 5, 20, 100, 1000 }

local bot = { TEXTS = { "", "1", "5", "-1", "player2" } }

-- Each idea is given a `turn`, and adds its actions to it. It returns true if it had any.
local ideas = {}

local function say(turn, verb, action)
  action.player, action["do"] = turn.number, verb
  table.insert(turn.ticks, { action })
  return true
end

local function pick(turn, choices) return #choices > 0 and turn.dice:pick(choices) or nil end

-- The earlier, the likelier.
local function favourite(turn, choices)
  return #choices > 0 and choices[1 + turn.dice:below(1 + turn.dice:below(#choices))] or nil
end

local function spots(is_taken)
  local found = {}
  for spot, pos in ipairs(arena.SPOTS) do
    if (arena.node_at(pos) ~= nil) == is_taken and (is_taken or spot <= 2) then table.insert(found, spot) end
  end
  return found
end

local function lists_beside_the_bag(turn)
  local lists = {}
  for _, list in ipairs(forms.lists(turn.player)) do
    if list.key ~= "player.main" then table.insert(lists, list) end
  end
  return lists
end

-- Mostly one of the first few, so that stacks meet.
local function some_slot(turn, list)
  local slots = list.last - list.first + 1
  return list.first + turn.dice:below(turn.dice:below(5) > 0 and math.min(slots, 3) or slots)
end

local function filled_slot(turn, lists)
  local list, filled = pick(turn, lists), {}
  for index = list and list.first or 1, list and list.last or 0 do
    if not list.ref:get_stack(list.name, index):is_empty() then table.insert(filled, index) end
  end
  return #filled > 0 and { list = list.key, slot = pick(turn, filled), count = pick(turn, COUNTS) } or nil
end

local function held_item(turn)
  local names = {}
  for _, stack in ipairs(turn.player.inventory:get_list("main")) do
    if not stack:is_empty() then table.insert(names, stack:get_name()) end
  end
  return pick(turn, names)
end

local function item_for(turn, list, is_uniform)
  local pos = list.location.pos
  local subject = pos and ItemStack(goods.worth_of(core.get_node(pos).name)[1]):get_name() or ""
  local samples = (turn.found.samples[subject] or {})[list.key] or {}
  if #samples > 0 and turn.dice:below(5) > 0 then return favourite(turn, samples) end
  return turn.dice:below(is_uniform and 10 or 3) > 0 and catalogue.PLAIN[1] or pick(turn, catalogue.PLAIN)
end

local function get(turn, item, count)
  local index = hands.find(turn.player, item)
  if not index then say(turn, "get", { item = item, count = count }) end
end

function ideas.place(turn)
  local spot, item = spots(false)[1], pick(turn, turn.found.subjects)
  if not (spot and item) then return false end
  get(turn, item, 1)
  say(turn, "place", { item = item, spot = spot })
  return say(turn, "open", { spot = spot, key = "none" })
end

function ideas.open(turn)
  local spot = favourite(turn, spots(true))
  local key = turn.dice:below(5) == 0 and pick(turn, { "aux1", "aux1", "sneak" }) or "none"
  return spot and say(turn, "open", { spot = spot, key = key })
end

function ideas.put(turn)
  local list, count = pick(turn, lists_beside_the_bag(turn)), pick(turn, COUNTS)
  if not list then return false end
  local item = turn.dice:below(5) == 0 and held_item(turn) or item_for(turn, list)
  get(turn, item, count)
  return say(turn, "put", { item = item, count = count, list = list.key, slot = some_slot(turn, list) })
end

-- The same stack in none, one or several slots of each list.
local function furnish(turn, lists)
  local count, puts, needed = pick(turn, { 1, 1, 5 }), {}, {}
  for _, list in ipairs(#lists <= MOST_LISTS_FURNISHED and lists or {}) do
    local item = item_for(turn, list, true)
    for slot = list.first, math.min(list.last, list.first + pick(turn, { 0, 0, 1, 1, 2 }) - 1) do
      table.insert(puts, { item = item, count = count, list = list.key, slot = slot })
      needed[item] = (needed[item] or 0) + count
    end
  end
  for _, item in ipairs(engine.sorted_keys(needed)) do say(turn, "get", { item = item, count = needed[item] }) end
  for _, put in ipairs(puts) do say(turn, "put", put) end
  return #puts > 0
end

-- The other player mostly comes to see.
function ideas.furnish(turn)
  local lists = lists_beside_the_bag(turn)
  if not furnish(turn, lists) then return false end
  for spot, pos in ipairs(turn.dice:below(4) > 0 and arena.SPOTS or {}) do
    if lists[1].location.pos and vector.equals(lists[1].location.pos, pos) then
      turn.number = 3 - turn.number
      say(turn, "open", { spot = spot, key = "none" })
    end
  end
  return true
end

function ideas.offer_and_press(turn)
  if #forms.controls(turn.player) == 0 then return ideas.put(turn) end
  local own = {}
  for _, list in ipairs(lists_beside_the_bag(turn)) do
    if list.location.type == "player" then table.insert(own, list) end
  end
  furnish(turn, own)
  return ideas.press(turn)
end

function ideas.take(turn)
  local action = filled_slot(turn, lists_beside_the_bag(turn))
  return action and say(turn, "take", action)
end

function ideas.drop(turn)
  local action = filled_slot(turn, forms.lists(turn.player))
  return action and say(turn, "drop", action)
end

function ideas.move(turn)
  local lists = forms.lists(turn.player)
  local action, to = filled_slot(turn, lists), pick(turn, lists)
  if not action then return false end
  action.to, action.to_slot = to.key, some_slot(turn, to)
  return say(turn, "move", action)
end

function ideas.fill(turn)
  local list = pick(turn, forms.lists(turn.player))
  return list and say(turn, "fill", { list = list.key, item = item_for(turn, list) })
end

function ideas.press(turn)
  local control = pick(turn, forms.controls(turn.player))
  local text = turn.dice:below(4) == 0 and pick(turn, bot.TEXTS) or ""
  return control and say(turn, "press", { button = control.key, text = text })
end

function ideas.use(turn)
  local spot, item = pick(turn, spots(true)), pick(turn, catalogue.PLAIN)
  if not spot then return false end
  get(turn, item, pick(turn, COUNTS))
  return say(turn, "use", { spot = spot, item = item })
end

for _, verb in ipairs({ "punch", "dig" }) do
  ideas[verb] = function(turn)
    local spot = pick(turn, spots(true))
    return spot and say(turn, verb, { spot = spot })
  end
end

function ideas.close(turn) return forms.is_open(turn.player) and say(turn, "close", {}) end
function ideas.die(turn) return say(turn, "die", {}) end
function ideas.rejoin(turn) return say(turn, "rejoin", {}) end
function ideas.wait(turn) return say(turn, "wait", { seconds = pick(turn, SECONDS) }) end

local function first_to_meet(ingredient, items)
  if not ingredient:find("^group:") then return ItemStack(ingredient):get_name() end
  for _, item in ipairs(items) do
    if recipes.is_met_by(ingredient, item) then return item end
  end
end

function ideas.craft(turn)
  local item = pick(turn, turn.found.items)
  local grid, counts, order = item and pick(turn, recipes.of(item)), {}, {}
  if not grid then return false end
  for slot = 1, 9 do
    local name = grid[slot] and first_to_meet(grid[slot], turn.found.obtainable)
    if name and not counts[name] then table.insert(order, name) end
    if name then counts[name] = (counts[name] or 0) + 1 end
  end
  for _, name in ipairs(order) do say(turn, "get", { item = name, count = counts[name] }) end
  say(turn, "craft", { item = item })
  -- Making an ingredient back is the shortest loop that could gain.
  return #order > 1 or say(turn, "craft", { item = order[1] })
end

local function weighted(weights)
  local names = {}
  for _, name in ipairs(engine.sorted_keys(weights)) do
    for _ = 1, weights[name] do table.insert(names, name) end
  end
  return names
end

local WITH_NO_NODE = weighted({ place = 24, craft = 2, put = 2, press = 2, take = 1, move = 1, die = 1, rejoin = 1 })
local WITH_NO_FORM = weighted({ open = 30, use = 3, punch = 2, dig = 3, place = 1, put = 1, press = 1, take = 1,
                                move = 1, fill = 1, drop = 1, die = 1, rejoin = 1, wait = 1 })
local AT_A_FORM = weighted({ put = 14, furnish = 8, press = 18, offer_and_press = 6, take = 12, move = 10, fill = 3,
                             drop = 2, wait = 3, dig = 8, punch = 1, use = 1, open = 2, close = 1, place = 1, die = 1,
                             rejoin = 1 })
local AT_AN_EMPTY_FORM = weighted({ furnish = 18, put = 3, press = 8, fill = 1, dig = 1, open = 1, use = 1 })
local AT_FIRST_SIGHT = weighted({ offer_and_press = 12, take = 2, put = 1, fill = 1, dig = 1, punch = 1 })

local function ideas_for(turn, has_just_opened)
  if not forms.is_open(turn.player) then return #spots(true) > 0 and WITH_NO_FORM or WITH_NO_NODE end
  for _, list in ipairs(lists_beside_the_bag(turn)) do
    if not list.ref:is_empty(list.name) then return has_just_opened and AT_FIRST_SIGHT or AT_A_FORM end
  end
  return AT_AN_EMPTY_FORM
end

---@param last {player: integer, verb?: string} The last action that was accepted. Its player mostly goes on.
---@return table[][] ticks
function bot.suggest(found, dice, last)
  local has_just_opened = last.verb == "open"
  local number = not has_just_opened and dice:below(4) == 0 and 3 - last.player or last.player
  local turn = { found = found, dice = dice, number = number, player = players[number], ticks = {} }
  local names = ideas_for(turn, has_just_opened)
  repeat until ideas[dice:pick(names)](turn)
  return turn.ticks
end

return bot
