-- The library by itself, under whichever Lua runs this file.
package.path = arg[0]:match("^(.-)[^/]*$") .. "../?.lua;" .. package.path
local cairn = require("cairn")

local tests = {}
local function test(name, body) table.insert(tests, { name, body }) end

local function same(got, wanted)
  if got ~= wanted then error(("\n  got    %s\n  wanted %s"):format(tostring(got), tostring(wanted)), 2) end
end

local function has(text, part)
  if not text:find(part, 1, true) then error(("\n  %s\n  lacks %s"):format(text, part), 2) end
end

local function step(...) return '{"op":"step","actions":[' .. table.concat({ ... }, ",") .. "]}" end
local START, SAVE = '{"op":"start","seed":"1"}', '{"op":"save"}'
local KEEP, LOAD = '{"op":"keep","slot":3}', '{"op":"load","slot":3}'
local ACT = '{"player":1,"do":"act"}'

local function started(offers, play, ...)
  offers.name, offers.start = "test", offers.start or function() return {} end
  local game = cairn.game(offers)
  game:verb("act", play or function() end, ...)
  local answer = cairn.session(game)
  return answer, answer(START)
end

local function holding(state) return (started({ start = function() return state end })) end

local function echo(argument, json)
  local answer = started({}, function(_, tick, _, value) tick:emit("e", { v = value }) end, argument("v"))
  return answer(step('{"player":1,"do":"act","v":' .. json .. "}")):match('^{"events":%[(.*)%]}$')
end

test("dice are SplitMix64", function()
  same(cairn.dice(0):below(2 ^ 36), 0x97B1DCDAF)
  same(cairn.dice("18446744073709551615"):below(2 ^ 36), 0x71B652C20)
  same(pcall(cairn.dice, -1), false)
  same(pcall(cairn.dice(1).below, cairn.dice(1), 0), false)
end)

test("a draw is placed at the game's line, and only on request", function()
  local line
  local answer = started({}, function()
    line = debug.getinfo(1, "l").currentline + cairn.dice(0):pick({ 0 })
  end)
  local reply = answer('{"op":"step","trace":true,"actions":[' .. ACT .. "]}")
  has(reply, '"draws":[{"at":"library_test.lua:' .. line .. '","value":"0"}]')
  same(answer(step(ACT)), '{"events":[]}')
end)

test("values come through unchanged", function()
  for _, json in ipairs({ "0.30000000000000004", "0.1", "-1e+300", "9007199254740991", "[]", "{}", "false",
                          '{"a":[1,null,{"b":"]}"}]}', '"\\u0000\\u000a\\u0022\\u005c"', '"é😀"' }) do
    same(echo(cairn.payload, json), '{"event":"e","v":' .. json .. "}")
  end
  same(echo(cairn.name, '"\\u00e9\\u20ac\\ud83d\\ude00\\t\\/"'), '{"event":"e","v":"é€😀\\u0009/"}')
  same(echo(cairn.name, '"\\ud800"'), '{"event":"e","v":"\\u00ed\\u00a0\\u0080"}')
  same(echo(cairn.payload, " [ 1 , { } ] "), '{"event":"e","v":[1,{}]}')
  same(echo(cairn.integer, "null"), '{"event":"e","v":0}')
end)

test("a value that does not fit is malformed", function()
  local malformed = '{"event":"reject","index":0,"reason":"malformed"}'
  same(echo(cairn.integer, "1.5"), malformed)
  same(echo(cairn.integer, '"1"'), malformed)
  same(echo(cairn.name, "1"), malformed)
  same(echo(cairn.identifier, "[]"), malformed)
  same(echo(cairn.integer, "9007199254740993"), math.type and '{"event":"e","v":9007199254740993}' or malformed)
  has(started({})(step('{"player":1,"do":"other"}')), malformed)
  has(started({})(step('{"player":-1,"do":"act"}')), malformed)
end)

test("a bad request gets an error, and the session goes on", function()
  local answer = started({})
  for _, line in ipairs({ "", "nonsense", "[]", '{"op":', '{"op":"step"', '{"a":"b', '{"op":"dance"}', LOAD }) do
    has(answer(line), '{"error":"')
  end
  same(answer(step()), '{"events":[]}')
end)

test("a misspelt offer is an error", function()
  has(select(2, pcall(cairn.game, { name = "a", start = print, holding = print })), "no key holding")
end)

test("an error names its place", function()
  local line
  local reply = started({}, function(state)
    line = debug.getinfo(1, "l").currentline + 1
    return state.missing.field
  end)(step(ACT))
  has(reply, "library_test.lua:" .. line .. ": attempt to index")
  has(started({}, function(_, tick) tick:emit("e", { hook = print }) end)(step(ACT)), "hook: cairn cannot be sent a")
end)

test("an action's plain calls are one entry, as the goods were then", function()
  local answer = started({ end_of_tick = function(_, tick) tick:made({ kind = "c" }); tick:made({ kind = "d" }) end },
    function(_, tick)
      local goods = cairn.goods("a", 2)
      tick:spent(goods, cairn.goods("none", 0))
      goods.count = 3
      tick:made(goods)
    end)
  local exchange = '{"made":[{"count":3,"kind":"a"}],"spent":[{"count":2,"kind":"a"}]},'
  has(answer(step(ACT, ACT)),
    "[" .. exchange:rep(2) .. '{"made":[{"kind":"c"}],"spent":[]},{"made":[{"kind":"d"}],"spent":[]}]')
end)

test("a queued command is rejected once, in its tick or later", function()
  local is_due = true
  local answer = started({ end_of_tick = function(queue, tick)
    for _, ticket in ipairs(is_due and queue or {}) do tick:reject_queued(ticket, "late") end
  end }, function(queue, tick) table.insert(queue, tick:ticket()) end)
  same(answer(step(ACT)), '{"events":[{"event":"reject","index":0,"reason":"late"}]}')
  is_due = false
  same(answer(step(ACT)), '{"events":[]}')
  is_due = true
  same(answer(step()), '{"events":[{"do":"act","event":"reject","later":true,"player":1,"reason":"late"}]}')
end)

test("choices and holdings come with a start, a step and a load", function()
  local answer, opening = started({ choices = function() return { act = { v = { 1 } }, idle = {} } end,
                                    holdings = function() return {} end })
  same(opening, '{"choices":{"act":{"v":[1]},"idle":{}},"holdings":{}}')
  has(answer(step()), '"choices":{"act":{"v":[1]},"idle":{}}')
  same(answer(KEEP), "{}")
  same(answer(LOAD), opening)
  answer(START)
  has(answer(LOAD), "no state is kept")
end)

test("a shared table is shown once, at its shortest path", function()
  local guild = { name = "g" }
  local state = { players = { { guild = guild } }, guild = guild, [1] = 0 / 0, ["1"] = "\255" }
  guild.members = { state.players[1] }
  same(holding(state)(SAVE), '{"state":{"1":"\\u00ff","[1]":"nan","guild":{"members":[{"$same":"state.players.1"}],'
    .. '"name":"g"},"players":[{"guild":{"$same":"state.guild"}}]}}')
end)

test("tables as keys are shown in an order that no address decides", function()
  local function saved(changed)
    local set = {}
    for index = 1, 40 do set[{ hit_points = index % 30, bag = { { index == changed } } }] = true end
    return holding({ set = set })(SAVE)
  end
  same(saved(0), saved(0))
  assert(saved(15) ~= saved(0))
end)

test("a long chain is shown flat", function()
  local chain
  for index = 1, 20000 do chain = { next = chain, value = index } end
  local text, depth, deepest = holding(chain)(SAVE), 0, 0
  for bracket in text:gmatch("[][{}]") do
    depth = depth + (bracket:find("[[{]") and 1 or -1)
    deepest = math.max(deepest, depth)
  end
  has(text, '{"value":1}')
  assert(deepest <= 60 and #text < 30 * 20000)
end)

test("what cannot be saved is named, anew each time", function()
  local state = { log = { file = io.stderr } }
  local answer = holding(state)
  same(answer(SAVE), '{"state":{"log":{"file":"a userdata"}},"unsaved":"state.log.file: a userdata"}')
  state.log = { coroutine.create(function() end) }
  same(answer(KEEP), '{"unsaved":"state.log.1: a thread"}')
  state.log = nil
  same(answer(KEEP), "{}")
end)

test("a load puts back upvalues and metatables", function()
  local count, class = 0, { __metatable = "hidden", __newindex = error }
  local state = { bump = function() count = count + 1 end, sealed = setmetatable({ a = 1 }, class) }
  local answer = holding(state)
  answer(KEEP)
  state.bump()
  state.sealed.a = nil
  debug.setmetatable(state.sealed, nil)
  answer(LOAD)
  same(count, 0)
  same(state.sealed.a, 1)
  same(debug.getmetatable(state.sealed), class)
end)

test("random graphs come back with their identities, any number of times", function()
  for seed = 1, 60 do
    local dice, nodes, before = cairn.dice(seed), {}, {}
    for index = 1, 1 + dice:below(12) do nodes[index] = {} end
    local function anything() return dice:pick({ dice:pick(nodes), dice:below(4), "k", 0.5, true, print }) end
    local function scramble()
      for _ = 1, 3 * #nodes do dice:pick(nodes)[anything()] = dice:below(4) > 0 and anything() or nil end
    end
    scramble()
    for index, node in ipairs(nodes) do
      before[index] = {}
      for key, value in pairs(node) do before[index][key] = value end
    end
    local answer = holding(nodes)
    local saved = answer(SAVE)
    same(answer(KEEP), "{}")
    for _ = 1, 2 do
      scramble()
      answer(LOAD)
      same(answer(SAVE), saved)
      for index, node in ipairs(nodes) do
        for key, value in pairs(node) do same(before[index][key], value) end
        for key, value in pairs(before[index]) do same(node[key], value) end
      end
    end
  end
end)

local failures = 0
for _, each in ipairs(tests) do
  local ok, fault = pcall(each[2])
  if not ok then
    failures = failures + 1
    io.stderr:write(("%s: %s: %s\n"):format(arg[-1], each[1], fault))
  end
end
os.exit(failures)
