-- Loads the parts of this mod before any other mod, and answers cairn once the world is there.
local trusted = assert(core.request_insecure_environment(), "start this mod with cairn-luanti")
local folder = core.get_modpath("cairn")

local REQUESTS_BETWEEN_ENGINE_STEPS = 5000 -- Only a step empties the engine's queue of map edits.

-- Some releases of LuaJIT now and then end a compiled `pairs` too early, and no log would replay that.
if trusted.jit then trusted.jit.off() end

local parts = { trusted = trusted }
local with_plain_pairs = setmetatable({ pairs = pairs }, { __index = _G }) -- See order.lua.
local function part(name)
  parts[name] = parts[name] or setfenv(assert(loadfile(folder .. "/" .. name .. ".lua")), with_plain_pairs)(part)
  return parts[name]
end

local library = assert(loadfile(folder .. "/cairn.lua"))
setfenv(library, setmetatable({ _G = _G }, { __index = trusted }))
parts.cairn = library()

trusted.io.output(trusted.io.stderr)
rawset(_G, "print", function(...)
  for index = 1, select("#", ...) do io.write(index > 1 and "\t" or "", tostring((select(index, ...)))) end
  io.write("\n")
end)

part("order")
local world, game = part("world"), part("game")
local is_asked, is_ready, answer = false, false, nil

local function serve()
  if not is_asked then
    is_asked = true
    part("arena").emerge(function() is_ready = true end)
  end
  if not is_ready then return end
  if not answer then
    world.open(serve)
    answer = parts.cairn.session(game.declare())
  end
  for _ = 1, REQUESTS_BETWEEN_ENGINE_STEPS do
    local line = trusted.io.stdin:read("*l")
    if not line then
      is_ready = false
      return core.request_shutdown()
    end
    local reply = answer(line)
    if reply:find('^{"error"') then reply = reply:gsub("[./][%w./_-]+%.lua", part("catalogue").real_path) end
    trusted.io.stdout:write(reply, "\n")
    trusted.io.stdout:flush()
  end
end

part("clock").take_over(serve)
