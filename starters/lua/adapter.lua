-- The game as cairn sees it. Edit this to fit yours: cairn.lua has the functions that you can call.
local cairn = require("cairn")
local Camp = require("game")

-- Who holds what. Name every holder, also one who holds nothing.
local function holdings(camp)
  local held = { crate = { cairn.goods("ore", camp.crate) } }
  for miner, ore in ipairs(camp.bags) do held["player " .. miner] = { cairn.goods("ore", ore) } end
  return held
end

local game = cairn.game({
  name = "camp",
  -- All that this table reaches is saved. Take all chance from the seed.
  start = function(start) return Camp.new(cairn.dice(start.seed)) end,
  players = { 1, 2 },
  holdings = holdings,
  -- The verbs tell what they mean to make and spend. Any other change of a total is a finding.
  ledger = true,
})

game:verb("dig", function(camp, tick, player)
  tick:need(camp.bags[player], "no_such_miner")
  tick:made(cairn.goods("ore", camp:dig(player)))
end)

-- Moving goods needs no entry in the ledger.
for _, name in ipairs({ "store", "fetch" }) do
  game:verb(name, function(camp, tick, player, ore)
    tick:need(camp.bags[player], "no_such_miner")
    local refusal = camp[name](camp, player, ore)
    tick:need(not refusal, refusal)
  end, cairn.integer("ore", 1, 999))
end

cairn.serve(game)
