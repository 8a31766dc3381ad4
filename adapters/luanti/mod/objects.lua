-- Stand-ins for ObjectRefs. A mod cannot make a player, and real entities move only when the engine steps.
local part = ...
local engine = part("engine")

local objects = { all = {} }

local Object = {}
Object.__index = Object
objects.Object = Object

local function zero() return vector.new(0, 0, 0) end
local function numbers(members) return function() return table.copy(members) end end

-- What a getter gives until its setter is called.
local AT_FIRST = {
  velocity = zero, acceleration = zero, rotation = zero, yaw = function() return 0 end,
  look_horizontal = function() return 0 end, look_vertical = function() return 0 end,
  look_yaw = function() return math.pi / 2 end, look_pitch = function() return 0 end,
  look_dir = function() return vector.new(0, 0, 1) end, breath = function() return 10 end,
  eye_offset = function() return zero(), zero() end, formspec_prepend = function() return "" end,
  armor_groups = numbers({ fleshy = 100 }), physics_override = numbers({ speed = 1, jump = 1, gravity = 1 }),
  children = numbers({}), clouds = numbers({}), lighting = numbers({}), nametag_attributes = numbers({ text = "" }),
}

for method in pairs(engine.methods_of("ObjectRef")) do
  local deed, key = method:match("^([gs]et)_?(.*)")
  if deed == "set" then
    Object[method] = function(self, ...) self.told[key] = { ... } end
  elseif deed == "get" then
    Object[method] = function(self)
      if self.told[key] then return unpack(self.told[key]) end
      if AT_FIRST[key] then return AT_FIRST[key]() end
    end
  else
    Object[method] = function() end
  end
end

function Object.is_player() return false end
function Object.get_player_name() return "" end
function Object.get_wielded_item() return ItemStack() end
function Object:is_valid() return not self.is_gone end
function Object:get_pos() return not self.is_gone and vector.copy(self.pos) or nil end
function Object:set_pos(pos) self.pos = vector.copy(pos) end
function Object:get_hp() return self.hp end
function Object:set_hp(hp) self.hp = hp end
function Object:set_detach() self.told.attach = nil end
function Object:get_properties() return table.copy(self.properties) end
function Object:get_luaentity() return not self.is_gone and self.entity or nil end
Object.getpos, Object.setpos, Object.move_to = Object.get_pos, Object.set_pos, Object.set_pos

function Object:set_properties(properties)
  for key, value in pairs(properties) do self.properties[key] = value end
end

function Object:punch(puncher, ...)
  if self.entity and self.entity.on_punch then self.entity:on_punch(puncher, ...) end
end

function Object:remove()
  if self.is_gone or not self.entity then return end
  self.is_gone = true
  if self.entity.on_deactivate then self.entity:on_deactivate(true) end
  core.luaentities[self.id] = nil
end

---@param class table `objects.Object`, or one that derives from it.
function objects.new(class, pos)
  local object = setmetatable({ id = #objects.all + 1, pos = vector.copy(pos), hp = 20, told = {}, properties = {
    hp_max = 20, breath_max = 10, eye_height = 1.625, textures = {}, visual_size = { x = 1, y = 1, z = 1 },
    collisionbox = { -0.3, 0, -0.3, 0.3, 1.77, 0.3 } } }, class)
  objects.all[object.id] = object
  return object
end

---@param is_wanted fun(object: table): any
---@return table[]
function objects.where(is_wanted)
  local found = {}
  for _, object in ipairs(objects.all) do
    if not object.is_gone and is_wanted(object) then found[#found + 1] = object end
  end
  return found
end

function core.add_entity(pos, name, staticdata)
  local prototype = core.registered_entities[name]
  if not prototype then return nil end
  local object = objects.new(Object, pos)
  object:set_properties(prototype.initial_properties or {})
  object.entity = setmetatable({ object = object }, prototype)
  core.luaentities[object.id] = object.entity
  if prototype.on_activate then object.entity:on_activate(staticdata or "", 0) end
  return not object.is_gone and object or nil
end

function core.add_item(pos, item)
  local stack = ItemStack(item)
  return not stack:is_empty() and stack:is_known() and core.spawn_item(pos, stack:to_string()) or nil
end

function core.get_objects_inside_radius(pos, radius)
  return objects.where(function(object) return vector.distance(object.pos, pos) <= radius end)
end

function core.get_objects_in_area(low, high)
  return objects.where(function(object)
    local pos = object.pos
    return pos.x >= low.x and pos.y >= low.y and pos.z >= low.z
      and pos.x <= high.x and pos.y <= high.y and pos.z <= high.z
  end)
end

return objects
