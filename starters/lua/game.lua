-- A small game to replace with yours: two miners dig ore, and store it in a shared crate.
local Camp = {}
Camp.__index = Camp

function Camp.new(dice)
  return setmetatable({ dice = dice, bags = { 0, 0 }, crate = 0 }, Camp)
end

---@return integer found
function Camp:dig(miner)
  local found = 100 + self.dice:below(400)
  self.bags[miner] = self.bags[miner] + found
  return found
end

---@return string? refusal
function Camp:store(miner, ore)
  if ore < 1 or ore > self.bags[miner] then return "not_held" end
  local left = self.bags[miner] - ore
  if left > 0 then self.bags[miner] = left end
  -- if left == 0 then self.bags[miner] = 0 end -- MEND
  self.crate = self.crate + ore
end

---@return string? refusal
function Camp:fetch(miner, ore)
  if ore < 1 or ore > self.crate then return "not_in_the_crate" end
  self.crate = self.crate - ore
  self.bags[miner] = self.bags[miner] + ore
end

return Camp
