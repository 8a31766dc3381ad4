-- A MetaDataRef in Lua, so that a new run resets players' metadata and mod storage with all else.
local Meta = {}
Meta.__index = Meta

function Meta:get(key) return self.fields[key] end
function Meta:contains(key) return self.fields[key] ~= nil end
function Meta:get_string(key) return self.fields[key] or "" end
function Meta:get_float(key) return tonumber(self.fields[key]) or 0 end
function Meta:get_int(key) return (math.modf(self:get_float(key))) end
function Meta:set_string(key, value) self.fields[key] = value ~= nil and value ~= "" and tostring(value) or nil end
function Meta:set_int(key, value) self:set_string(key, (math.modf(value))) end
Meta.set_float = Meta.set_string
function Meta:to_table() return { fields = table.copy(self.fields) } end

function Meta:from_table(data)
  self.fields = {}
  for key, value in pairs(data and data.fields or {}) do self:set_string(key, value) end
  return true
end

function Meta:get_keys()
  local keys = {}
  for key in pairs(self.fields) do table.insert(keys, key) end
  table.sort(keys)
  return keys
end

local function new_meta() return setmetatable({ fields = {} }, Meta) end

local storages = {}
function core.get_mod_storage()
  local mod = core.get_current_modname()
  if not mod then return nil end
  storages[mod] = storages[mod] or new_meta()
  return storages[mod]
end

return new_meta
