-- The bazaar: four traders mine ore, forge and sell swords, and trade ore at their stalls.
local goods = require("cairn").goods

local BAG_SWORDS, ORE_PER_SWORD, ORE_PRICE = 4, 3, 7

local Bazaar = { TRADERS = 4, CLOSING_TICK = 300 }
Bazaar.__index = Bazaar

function Bazaar.new(dice, bug)
  local traders = {}
  for player = 1, Bazaar.TRADERS do
    traders[player] = { gold = 20, ore = 0, gems = 0, stall_ore = 0, stall_price = 0, swords = {} }
  end
  -- A function is left out of the hash, so a log of the correct game replays under a bug.
  local function has_bug(name) return bug == name end
  return setmetatable({ dice = dice, has_bug = has_bug, ticks = 0, forged = 0, traders = traders }, Bazaar)
end

function Bazaar.goods_of(sword)
  return goods("sword", 1, { id = sword.id, rolls = { damage = sword.damage } })
end

function Bazaar:trader(tick, player)
  return tick:need(self.traders[player], "no_such_trader")
end

function Bazaar:mine(tick, player)
  local miner = self:trader(tick, player)
  local ore = 1 + self.dice:below(3)
  local gems = self.dice:below(4) == 0 and 1 or 0
  miner.ore, miner.gems = miner.ore + ore, miner.gems + gems
  tick:enter({ made = { goods("ore", ore), goods("gem", gems) }, source = "vein", table = "vein", renews = true })
end

function Bazaar:buy(tick, player, ore)
  local buyer = self:trader(tick, player)
  tick:need(ore >= 1 and ore <= buyer.gold / ORE_PRICE, "cannot_pay")
  buyer.gold, buyer.ore = buyer.gold - ore * ORE_PRICE, buyer.ore + ore
  tick:spent(goods("gold", ore * ORE_PRICE))
  tick:made(goods("ore", ore))
end

function Bazaar:forge(tick, player)
  local smith = self:trader(tick, player)
  tick:need(smith.ore >= ORE_PER_SWORD and #smith.swords < BAG_SWORDS, "cannot_forge")
  self.forged = self.forged + 1
  local sword = { id = self.forged, damage = 5 + self.dice:below(8) }
  smith.ore = smith.ore - ORE_PER_SWORD
  table.insert(smith.swords, sword)
  tick:enter({ spent = { goods("ore", ORE_PER_SWORD) }, made = { Bazaar.goods_of(sword) }, varies = true })
  tick:emit("forged", { player = player, id = sword.id, damage = sword.damage })
end

local function place_of(swords, id)
  for place, sword in ipairs(swords) do
    if sword.id == id then return place end
  end
end

function Bazaar:sell(tick, player, item)
  local seller = self:trader(tick, player)
  local sword = table.remove(seller.swords, tick:need(place_of(seller.swords, item), "not_held"))
  local gold = math.floor((sword.damage * 3 + (self.has_bug("rounding") and 1 or 0)) / 2)
  seller.gold = seller.gold + gold
  tick:spent(Bazaar.goods_of(sword))
  tick:made(goods("gold", gold))
  tick:emit("sold", { player = player, id = sword.id, gold = gold })
end

function Bazaar:offer(tick, player, ore, price)
  local seller = self:trader(tick, player)
  tick:need(seller.stall_ore == 0 and ore >= 1 and ore <= seller.ore and price >= 0 and price <= 99, "cannot_offer")
  seller.ore = seller.ore - ore
  seller.stall_ore, seller.stall_price = ore, price
end

function Bazaar:accept(tick, player, seller)
  local buyer, owner = self:trader(tick, player), self:trader(tick, seller)
  tick:need(owner.stall_ore > 0 and buyer.gold >= owner.stall_price, "cannot_accept")
  buyer.gold = buyer.gold - owner.stall_price
  owner.gold = owner.gold + owner.stall_price
  buyer.ore = buyer.ore + owner.stall_ore
  if not self.has_bug("dupe") then owner.stall_ore = 0 end
  tick:sometimes(player ~= seller, "traded")
end

function Bazaar:end_of_tick(tick)
  self.ticks = self.ticks + 1
  for _, trader in ipairs(self.traders) do tick:always(#trader.swords <= BAG_SWORDS, "bags_fit") end
  tick:progress("forged", self.forged)
end

return Bazaar
