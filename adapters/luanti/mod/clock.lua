-- Time, which passes only when a run says so: node timers, ABMs, globalsteps and entities, in the engine's order.
local part = ...
local arena, objects = part("arena"), part("objects")

local EPOCH = 1893456000 -- 2030-01-01
local IN_THE_AIR = { touching_ground = false, collides = false, standing_on_object = false, collisions = {} }

local clock = {}
local now, globalsteps = 0, core.registered_globalsteps

local real_time = os.time
function os.time(date) return date and real_time(date) or EPOCH + math.floor(now) end
function os.clock() return now end
function core.get_us_time() return math.floor(now * 1e6) end
function core.get_gametime() return math.floor(now) end

---The engine's own steps call `step` from now on, and no other mod.
---@param step fun()
function clock.take_over(step)
  core.callback_origins[step] = { mod = "cairn" }
  core.registered_globalsteps = { step }
end

local function run_timer(pos, node, seconds)
  local timer, definition = core.get_node_timer(pos), core.registered_nodes[node.name]
  if not timer:is_started() then return end
  local timeout, elapsed = timer:get_timeout(), timer:get_elapsed() + seconds
  if elapsed < timeout then return timer:set(timeout, elapsed) end
  timer:stop()
  if definition.on_timer and definition.on_timer(vector.copy(pos), elapsed, node, timeout) then timer:start(timeout) end
end

local function is_among(name, wanted)
  for _, each in ipairs(type(wanted) == "table" and wanted or { wanted }) do
    if each == name or core.get_item_group(name, each:match("^group:(.*)") or "") ~= 0 then return true end
  end
end

local abms_of = setmetatable({}, { __index = function(known, name)
  known[name] = {}
  for _, abm in ipairs(core.registered_abms) do
    if is_among(name, abm.nodenames) then table.insert(known[name], abm) end
  end
  return known[name]
end })

local function run_abms(pos, node, seconds)
  for _, abm in ipairs(abms_of[node.name]) do
    local interval, near = abm.interval or 10, abm.neighbors
    if math.floor(now / interval) > math.floor((now - seconds) / interval) and math.random() * (abm.chance or 1) < 1
      and (not near or #near == 0 or core.find_node_near(pos, 1, near)) and core.get_node(pos).name == node.name then
      abm.action(vector.copy(pos), core.get_node(pos), 0, 0)
    end
  end
end

-- Dropped items lie where they fell, and never expire.
local function moves(object)
  return object.entity and object.entity.on_step and object.entity.name ~= "__builtin:item"
end

---One step of the server.
---@param seconds number
function clock.step(seconds)
  now = now + seconds
  for cell, node in arena.nodes() do run_timer(cell.pos, node, seconds) end
  for cell, node in arena.nodes() do run_abms(cell.pos, node, seconds) end
  for _, step in ipairs(globalsteps) do step(seconds) end
  for _, object in ipairs(objects.where(moves)) do
    object:set_pos(vector.add(object.pos, vector.multiply(object:get_velocity(), seconds)))
    if not object.is_gone then object.entity:on_step(seconds, IN_THE_AIR) end
  end
end

return clock
