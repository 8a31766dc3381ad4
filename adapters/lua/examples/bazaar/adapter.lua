-- The bazaar as cairn sees it. `--bug dupe` and `--bug rounding` plant a bug.
local here = arg[0]:match("^(.-)[^/\\]*$")
package.path = here .. "?.lua;" .. here .. "../../?.lua;" .. package.path
local cairn = require("cairn")
local Bazaar = require("rules")

local goods, bug = cairn.goods, arg[1] == "--bug" and arg[2]

local function holdings(bazaar)
  local held = {}
  for player, trader in ipairs(bazaar.traders) do
    local bag = { goods("gold", trader.gold), goods("ore", trader.ore), goods("gem", trader.gems) }
    for _, sword in ipairs(trader.swords) do table.insert(bag, Bazaar.goods_of(sword)) end
    held["player " .. player], held["stall " .. player] = bag, { goods("ore", trader.stall_ore) }
  end
  return held
end

local function suggest(bazaar, dice, players)
  local player = 1 + dice:below(players) % Bazaar.TRADERS
  local sword = bazaar.traders[player].swords[1]
  local action = dice:pick({
    { ["do"] = "mine" }, { ["do"] = "forge" }, { ["do"] = "offer", ore = 1, price = 3 },
    { ["do"] = "accept", seller = 1 + dice:below(Bazaar.TRADERS) },
    sword and { ["do"] = "sell", item = sword.id } or { ["do"] = "buy", ore = 1 } })
  action.player = player
  return { { action } }
end

local game = cairn.game({
  name = "bazaar",
  start = function(start) return Bazaar.new(cairn.dice(start.seed), bug) end,
  holdings = holdings, ledger = true, suggest = suggest, end_of_tick = Bazaar.end_of_tick,
  finished = function(bazaar) return bazaar.ticks >= Bazaar.CLOSING_TICK end,
  loot_events = { "forged", "sold" }, checks = { "bags_fit" }, situations = { "traded" },
  odds = { vein = { ore = 1, gem = 0.25 } },
})
game:verb("mine", Bazaar.mine)
game:verb("buy", Bazaar.buy, cairn.integer("ore", 1, 5))
game:verb("forge", Bazaar.forge)
game:verb("sell", Bazaar.sell, cairn.identifier("item"))
game:verb("offer", Bazaar.offer, cairn.integer("ore", 1, 5), cairn.integer("price", 0, 20))
game:verb("accept", Bazaar.accept, cairn.integer("seller", 1, Bazaar.TRADERS))
cairn.serve(game)
