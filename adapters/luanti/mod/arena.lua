-- The one map block in which all is played, and which of its cells a run has touched.
local part = ...
local engine = part("engine")

local FLOOR, LOW, HIGH = "cairn:floor", vector.new(0, 0, 0), vector.new(15, 15, 15)
local get_node, get_meta, swap_node, get_timer = core.get_node, core.get_meta, core.swap_node, core.get_node_timer

---@class Cell
---@field pos table
---@field label string
---@field offers table<string, true> The lists that hold no goods.
---@field stores table<string, true> The fields of metadata that do.
---@field is_part? true It came with another node, and is worth nothing by itself.
---@field counted? table The goods in its lists, until they change.

-- Nodes go on the first two, side by side. The players stand on the others, and may leave bones there.
local arena = { SPOTS = { vector.new(7, 1, 8), vector.new(8, 1, 8), vector.new(7, 1, 5), vector.new(8, 1, 5) } }
local cells, cell_at = {}, {}

core.register_node(FLOOR, { diggable = false, groups = { not_in_creative_inventory = 1 } })

local function blank_at(pos) return pos.y == 0 and FLOOR or "air" end

---@return Cell?
function arena.touch(pos)
  local x, y, z = math.floor(pos.x + 0.5), math.floor(pos.y + 0.5), math.floor(pos.z + 0.5)
  if math.min(x, y, z) < 0 or math.max(x, y, z) > 15 then return nil end
  local key = (z * 16 + y) * 16 + x
  if not cell_at[key] then
    cell_at[key] = { pos = vector.new(x, y, z), label = ("%d,%d,%d"):format(x, y, z), offers = {}, stores = {} }
    cells[#cells + 1] = cell_at[key]
  end
  return cell_at[key]
end

for number, pos in ipairs(arena.SPOTS) do arena.touch(pos).label = "spot " .. number end

---@return table? node What stands there, unless that is the air or the floor of the empty arena.
function arena.node_at(pos)
  local node = get_node(pos)
  return node.name ~= "air" and node.name ~= FLOOR and node or nil
end

---@return fun(): Cell?, table? each Cell that has a node, and that node.
function arena.nodes()
  local index = 0
  return function()
    while cells[index + 1] do
      index = index + 1
      local node = arena.node_at(cells[index].pos)
      if node then return cells[index], node end
    end
  end
end

local function each_position(visit)
  for index = 0, 16 ^ 3 - 1 do
    visit({ x = index % 16, y = math.floor(index / 16) % 16, z = math.floor(index / 256) }, index + 1)
  end
end

local function blank(pos)
  if get_node(pos).name ~= blank_at(pos) then swap_node(pos, { name = blank_at(pos) }) end
end

local function touch_all_that_differ()
  local contents = VoxelManip(LOW, HIGH):get_data()
  local blanks = { air = core.CONTENT_AIR, [FLOOR] = core.get_content_id(FLOOR) }
  each_position(function(pos, index)
    if contents[index] ~= blanks[blank_at(pos)] then arena.touch(pos) end
  end)
end

local function notice_all_after(owner, name)
  local write = owner[name]
  owner[name] = function(...)
    local result = write(...)
    touch_all_that_differ()
    return result
  end
end

local function renew(pos)
  local cell = arena.touch(pos)
  if cell then cell.offers, cell.stores, cell.counted = {}, {}, nil end
end

engine.on_inventory_change(function(location)
  local cell = location.pos and arena.touch(location.pos)
  if cell then cell.counted = nil end
end)
engine.before(core, { "swap_node", "get_meta", "get_node_timer" }, arena.touch)
engine.before(core, { "set_node", "add_node", "remove_node" }, renew)
engine.before(engine.methods_of("NodeMetaRef"), { "from_table" }, function()
  for _, cell in ipairs(cells) do cell.counted = nil end
end)
engine.before(core, { "bulk_set_node", "bulk_swap_node" }, function(positions)
  for _, pos in ipairs(positions) do renew(pos) end
end)
notice_all_after(engine.methods_of("VoxelManip"), "write_to_map")
notice_all_after(core, "place_schematic")
notice_all_after(core, "spawn_tree")

---@param done fun()
function arena.emerge(done)
  core.registered_on_generateds = {}
  core.emerge_area(LOW, HIGH, function(_, _, remaining)
    if remaining == 0 then done() end
  end)
end

function arena.lay_floor() each_position(blank) end

-- No callback of a node runs.
function arena.clear()
  for _, cell in ipairs(cells) do
    blank(cell.pos)
    get_meta(cell.pos):from_table(nil)
    get_timer(cell.pos):stop()
    cell.is_part = nil
  end
end

return arena
