-- Gives the mods' `pairs` one order in every process. LuaJIT's own differs from one start to the next, and with it
-- whatever a mod lists that way, such as the recipes on a form.

local function in_order(members)
  local numbers, names, others = {}, {}, {}
  for key in pairs(members) do
    local alike = type(key) == "number" and numbers or type(key) == "string" and names or others
    alike[#alike + 1] = key
  end
  table.sort(numbers)
  table.sort(names)
  local keys = numbers
  for _, name in ipairs(names) do keys[#keys + 1] = name end
  for _, other in ipairs(others) do keys[#keys + 1] = other end
  return keys
end

rawset(_G, "pairs", function(members)
  if type(members) ~= "table" then
    error("bad argument #1 to 'pairs' (table expected, got " .. type(members) .. ")", 2)
  end
  local keys, at = in_order(members), 0
  return function()
    while keys[at + 1] ~= nil do
      at = at + 1
      local value = rawget(members, keys[at])
      if value ~= nil then return keys[at], value end
    end
  end, members, nil
end)
