-- A game in many shapes of source, for the test of coverage. A line that is counted says how it runs.
local shapes = {}

local function never_called(a)
  return a .. "end" -- NEVER
end

--[==[ function in a comment ]] end ]==]
local TEXT = [[
function in a string
]]

function shapes.act(_, tick, _, word)
  local total = #TEXT -- RAN
  for index = 1, 3 do -- RAN
    total = total + index -- RAN
  end
  if word == "open \"sesame\"" then -- RAN
    total = never_called(total) -- NEVER
  elseif word == 'no' then -- RAN
    tick:reject("told to") -- REJECTED
  else
    repeat total = total - 1 until total < 1e+1 -- RAN
  end
  local turn = coroutine.wrap(shapes.in_a_coroutine) -- RAN
  turn(total) -- RAN
end

function shapes.in_a_coroutine(...)
  coroutine.yield(...) -- RAN
  return 0x2A -- NEVER
end

return shapes
