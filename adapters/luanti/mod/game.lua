-- The server as cairn sees it.
local part = ...
local bot, cairn, catalogue, clock = part("bot"), part("cairn"), part("catalogue"), part("clock")
local engine, forms, ledger, players = part("engine"), part("forms"), part("ledger"), part("players")
local verbs, world = part("verbs"), part("world")

local TICK_SECONDS = 0.25
local TICKS_IN_A_RUN = 60 -- `wait` reaches any time, and a short run shrinks quickly.

local game = {}

local function holdings()
  local held = {}
  for holder, amounts in pairs(ledger.count().holders) do held[holder] = ledger.listed(amounts, 1) end
  return held
end

local function choices()
  local lists, buttons, items = {}, {}, {}
  for number, player in ipairs(players) do
    for _, list in ipairs(forms.lists(player)) do lists[list.key] = true end
    for _, control in ipairs(forms.controls(player)) do buttons[control.key] = true end
    for kind in pairs(ledger.count().holders["player " .. number]) do items[kind] = true end
  end
  lists, buttons, items = engine.sorted_keys(lists), engine.sorted_keys(buttons), engine.sorted_keys(items)
  return { press = { button = buttons }, put = { item = items, list = lists }, take = { list = lists },
           move = { list = lists, to = lists }, drop = { list = lists }, fill = { list = lists },
           place = { item = items }, use = { item = items } }
end

local function arguments_of(found)
  local wares = table.copy(catalogue.PLAIN)
  for _, subject in ipairs(found.subjects) do table.insert(wares, subject) end
  local item, ware, plain = cairn.name("item"), cairn.name("item", wares), cairn.name("item", catalogue.PLAIN)
  local list, slot = cairn.name("list", { "player.main" }), cairn.integer("slot", 1, 4)
  local count, spot = cairn.integer("count", 1, 99), cairn.integer("spot", 1, 4)
  return {
    { "get", ware, count }, { "fill", list, plain }, { "craft", cairn.name("item", found.subjects) },
    { "place", cairn.name("item", found.subjects), cairn.integer("spot", 1, 2) },
    { "open", spot, cairn.name("key", { "none", "aux1", "sneak" }) }, { "use", spot, item }, { "punch", spot },
    { "dig", spot }, { "press", cairn.name("button"), cairn.name("text", bot.TEXTS) }, { "close" },
    { "put", plain, count, list, slot }, { "take", list, slot, count }, { "drop", list, slot, count },
    { "move", list, slot, count, cairn.name("to", { "player.main" }), cairn.integer("to_slot", 1, 4) },
    { "die" }, { "rejoin" }, { "wait", cairn.integer("seconds", 1, 1000) },
  }
end

---Tries the registered nodes, and so needs the world.
---@return cairn.Game
function game.declare()
  local found = catalogue.survey()
  found.can_get = {}
  for _, name in ipairs(found.obtainable) do found.can_get[name] = true end
  local declared = cairn.game({
    name = "luanti", players = { 1, 2 }, ledger = true, save = false, holdings = holdings, choices = choices,
    checks = { "no_sample_minted" },
    start = function(start)
      world.reset(cairn.dice(start.seed):below(2 ^ 31))
      return { last = { player = 1 }, ticks = 0 }
    end,
    end_of_tick = function(run, tick)
      run.ticks = run.ticks + 1
      ledger.account(tick, function() clock.step(TICK_SECONDS) end)
    end,
    finished = function(run) return run.ticks >= TICKS_IN_A_RUN end,
    suggest = function(run, dice) return bot.suggest(found, dice, run.last) end,
    covers = function(path) return catalogue.is_tested(path) and catalogue.real_path(path) end,
    declares = { tick_ns = TICK_SECONDS * 1e9 },
  })
  for _, signature in ipairs(arguments_of(found)) do
    declared:verb(signature[1], function(run, tick, number, ...)
      local deed = verbs[signature[1]](tick, tick:need(players[number], "no_such_player"), found, ...)
      run.last = { player = number, verb = signature[1] }
      if deed then ledger.account(tick, deed) end
    end, unpack(signature, 2))
  end
  return declared
end

return game
