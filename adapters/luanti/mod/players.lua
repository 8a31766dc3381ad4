-- The two players, who have a new player's privileges and a real inventory.
local part = ...
local arena, detached, new_meta, objects = part("arena"), part("detached"), part("meta"), part("objects")

local FIRST, ALL = 0, 4 -- Modes of core.run_callbacks: whose result counts.
local LISTS = { main = 32, craft = 9, craftpreview = 1, craftresult = 1 }
local PLAIN_FORM = "list[current_player;main;0,3.5;8,4;]list[current_player;craft;3,0;3,3;]"

local players, named, privileges = {}, {}, {}

local Player = setmetatable({}, objects.Object)
Player.__index = Player

function Player.is_player() return true end
function Player.get_wield_list() return "main" end
function Player.get_player_control_bits() return 0 end
function Player.hud_add() return 0 end
function Player.hud_get_flags() return {} end
function Player.hud_get_hotbar_itemcount() return 8 end
function Player:get_player_name() return self.name end
function Player:get_inventory() return self.inventory end
function Player:get_meta() return self.meta end
function Player:get_attribute(key) return self.meta:get(key) end
function Player:set_attribute(key, value) self.meta:set_string(key, value) end
function Player:get_inventory_formspec() return self.inventory_form end
function Player:set_inventory_formspec(text) self.inventory_form = text end
function Player:get_wield_index() return self.wield_index end
function Player:get_wielded_item() return self.inventory:get_stack("main", self.wield_index) end
function Player:set_wielded_item(item) return self.inventory:set_stack("main", self.wield_index, item) end

function Player:get_player_control()
  local control = { up = false, down = false, left = false, right = false, jump = false, aux1 = false,
                    sneak = false, dig = false, place = false, LMB = false, RMB = false, zoom = false }
  if self.held_key then control[self.held_key] = true end
  return control
end

function Player:set_hp(hp, reason)
  reason = reason or {}
  reason.type, reason.from = reason.type or "set_hp", reason.from or "mod"
  local before = self.hp
  if hp == before then return end
  local change = core.registered_on_player_hpchange(self, hp - before, reason)
  self.hp = math.max(0, math.min(before + change, self.properties.hp_max))
  if self.hp == 0 and before > 0 then core.run_callbacks(core.registered_on_dieplayers, FIRST, self, reason) end
end

function Player:respawn()
  self.form = nil
  self:set_hp(self.properties.hp_max, { type = "respawn", from = "engine" })
  core.run_callbacks(core.registered_on_respawnplayers, ALL, self)
  self:set_pos(self.home)
end

function Player:rejoin()
  core.run_callbacks(core.registered_on_leaveplayers, FIRST, self, false)
  self.form, self.inventory_form = nil, PLAIN_FORM
  core.run_callbacks(core.registered_on_joinplayers, FIRST, self, os.time())
end

function players.join()
  for number = 1, 2 do
    local name, home = "player" .. number, arena.SPOTS[2 + number]
    local player = objects.new(Player, home)
    player.name, player.home, player.meta, player.wield_index = name, home, new_meta(), 1
    player.inventory, player.inventory_form = core.create_detached_inventory("player " .. number), PLAIN_FORM
    for list, size in pairs(LISTS) do player.inventory:set_size(list, size) end
    player.inventory:set_width("craft", 3)
    local own = detached.named("player " .. number)
    own.player, own.offers = name, { craftpreview = true, hand = true }
    players[number], named[name] = player, player
    privileges[name] = core.string_to_privs(core.settings:get("default_privs"))
    core.run_callbacks(core.registered_on_newplayers, FIRST, player)
    core.run_callbacks(core.registered_on_joinplayers, FIRST, player)
  end
end

function core.get_connected_players() return { unpack(players) } end
function core.get_player_by_name(name) return named[name] end

local accounts = core.builtin_auth_handler
function accounts.set_privileges(name, granted) privileges[name] = table.copy(granted) end
function accounts.record_login() end

function accounts.get_auth(name)
  return named[name] and { password = "", last_login = os.time(), privileges = table.copy(privileges[name]) }
end

function core.get_player_information(name)
  return named[name] and { address = "127.0.0.1", ip_version = 4, connection_uptime = 0, lang_code = "",
                           protocol_version = 41, formspec_version = 6 }
end

local get_inventory = core.get_inventory
function core.get_inventory(location)
  if location.type == "player" then return named[location.name] and named[location.name].inventory end
  return get_inventory(location)
end

function core.show_formspec(name, form_name, text)
  local player = named[name]
  if not player then return false end
  if text ~= "" then
    player.form = { name = form_name, text = text }
  elseif player.form and (form_name == "" or form_name == player.form.name) then
    player.form = nil
  end
  return true
end

return players
