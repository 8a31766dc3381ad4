-- What a player's open form shows, and what a client sends when it is used.
local part = ...
local detached = part("detached")

local UNTIL_HANDLED = 5 -- A mode of core.run_callbacks.

---@alias List {key: string, name: string, ref: userdata, location: table, first: integer, last: integer}
---@alias Control {key: string, name: string, value: string, closes?: boolean}

local forms = {}
local parsed = {}

local function split(text, separator)
  local parts = {}
  for each in (text .. separator):gmatch("([^" .. separator .. "]*)" .. separator) do parts[#parts + 1] = each end
  return parts
end

-- While a form is taken apart, an escaped character is hidden as \1 and its number.
local function hide(character) return ("\1%03d"):format(character:byte()) end
local function unhide(text) return ((text or ""):gsub("\1(%d%d%d)", string.char)) end

local function add_control(form, name, value, more)
  local control = more or {}
  control.name, control.value = unhide(name), unhide(value)
  control.key = control.is_a_choice and control.name .. "=" .. control.value or control.name
  if control.name ~= "" then table.insert(form.controls, control) end
end

local function add_choices(form, name, values, value_of)
  for index, value in ipairs(split(values or "", ",")) do
    add_control(form, name, value_of(tostring(index), value), { is_a_choice = true })
  end
end

local function add_text(form, name, value)
  form.texts[unhide(name)] = unhide(value)
  add_control(form, name, "", { is_a_text = true })
end

local function button(name_at)
  return function(form, parts, kind)
    add_control(form, parts[name_at], parts[name_at + 1], { closes = kind:find("_exit$") ~= nil })
  end
end

local ELEMENTS = {
  button = button(3), button_exit = button(3), image_button = button(4), image_button_exit = button(4),
  item_image_button = button(4),
  field = function(form, parts) add_text(form, parts[#parts < 5 and 1 or 3], parts[#parts < 5 and 3 or 5]) end,
  textarea = function(form, parts) add_text(form, parts[3], parts[5]) end,
  pwdfield = function(form, parts) add_text(form, parts[3], "") end,
  checkbox = function(form, parts) add_control(form, parts[2], tostring(parts[4] ~= "true")) end,
  textlist = function(form, parts) add_choices(form, parts[3], parts[4], function(at) return "CHG:" .. at end) end,
  tabheader = function(form, parts)
    local name_at = (parts[2] or ""):find("^[%d.,]+$") and 3 or 2
    add_choices(form, parts[name_at], parts[name_at + 1], function(at) return at end)
  end,
  dropdown = function(form, parts)
    local function value_of(at, value) return parts[6] == "true" and at or value end
    local chosen = split(parts[4] or "", ",")[tonumber(parts[5])]
    form.chosen[unhide(parts[3])] = chosen and unhide(value_of(parts[5], chosen))
    add_choices(form, parts[3], parts[4], value_of)
  end,
  list = function(form, parts)
    local size, first = split(parts[4] or "", ","), (tonumber(parts[5]) or 0) + 1
    local slots = (tonumber(size[1]) or 0) * (tonumber(size[2]) or 0)
    table.insert(form.lists, { owner = parts[1], name = unhide(parts[2]), first = first, last = first + slots - 1 })
  end,
}

local function parse(text)
  if parsed[text] then return parsed[text] end
  local form = { lists = {}, controls = {}, texts = {}, chosen = {} }
  for kind, body in text:gsub("\\(.)", hide):gmatch("([%w_]+)%s*%[([^]]*)%]") do
    if ELEMENTS[kind] then ELEMENTS[kind](form, split(body, ";"), kind) end
  end
  parsed[text] = form
  return form
end

-- A node's own form follows its metadata, and is gone with it.
local function shown_to(player)
  local form = player.form
  local text = form and (form.text or core.get_meta(form.pos):get_string("formspec"))
  if not text or text == "" then return parse(player.inventory_form), nil end
  return parse(text), form
end

local function locate(owner, player, open)
  if owner == "current_player" or owner == "player:" .. player.name then
    return "player", { type = "player", name = player.name }
  end
  local name = owner:match("^detached:(.*)")
  local inventory = name and detached.named(name)
  if inventory and (inventory.only_for or player.name) == player.name then
    return name, { type = "detached", name = name }
  end
  local pos = (owner == "context" or owner == "current_name") and open and open.pos
    or core.string_to_pos(owner:match("^nodemeta:(.*)") or "")
  return "node", pos and { type = "node", pos = pos }
end

---@return List[] lists Each has a key such as `player.main` or `node.fuel`.
function forms.lists(player)
  local form, open = shown_to(player)
  local lists, by_key = {}, {}
  for _, shown in ipairs(form.lists) do
    local owner, location = locate(shown.owner, player, open)
    local ref = location and core.get_inventory(location)
    local key, last = owner .. "." .. shown.name, math.min(shown.last, ref and ref:get_size(shown.name) or 0)
    local list = by_key[key]
    if list then
      list.first, list.last = math.min(list.first, shown.first), math.max(list.last, last)
    elseif last >= shown.first and shown.name ~= "craftpreview" then
      by_key[key] = { key = key, name = shown.name, ref = ref, location = location, first = shown.first, last = last }
      lists[#lists + 1] = by_key[key]
    end
  end
  return lists
end

---@return Control[]
function forms.controls(player) return shown_to(player).controls end

---@return boolean is_open Whether he sees another form than that of his inventory.
function forms.is_open(player) return select(2, shown_to(player)) ~= nil end

local function send(player, open, fields)
  if fields.quit then player.form = nil end
  if not (open and open.pos) then
    return core.run_callbacks(core.registered_on_player_receive_fields, UNTIL_HANDLED, player,
      open and open.name or "", fields)
  end
  local receive = core.registered_nodes[core.get_node(open.pos).name].on_receive_fields
  if receive then receive(vector.copy(open.pos), "", fields, player) end
end

---@param control Control
---@param text string Unless it is empty, it is typed into each text field first.
function forms.press(player, control, text)
  local form, open = shown_to(player)
  local fields = table.copy(form.chosen)
  for name, value in pairs(form.texts) do
    local key = open and open.pos and value:match("^%${(.*)}$")
    fields[name] = text ~= "" and text or key and core.get_meta(open.pos):get_string(key) or value
  end
  if control.is_a_text then
    fields.key_enter, fields.key_enter_field = "true", control.name
  else
    fields[control.name] = control.value
  end
  fields.quit = control.closes and "true" or nil
  send(player, open, fields)
end

function forms.close(player)
  local _, open = shown_to(player)
  player.form = nil
  if open then send(player, open, { quit = "true" }) end
end

return forms
