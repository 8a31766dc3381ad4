-- One node for each way in which mods hold goods. Only `leaky`, `mirror` and `broken` have a bug.
local get_player_by_name = core.get_player_by_name -- The mod of cairn's must have been loaded by now.
core.override_item("", { tool_capabilities = { groupcaps = { soft = { times = { 1 }, uses = 0 } } } })
core.register_node("trial:stone", { groups = { soft = 1 }, on_construct = function() end })
core.register_craftitem("trial:plank", {})
core.register_craft({ output = "trial:plank 4", recipe = { { "group:soft" }, { "cairn:log" } } })

local function lists_of(pos) return core.get_meta(pos):get_inventory() end
local function is_empty(pos) return lists_of(pos):is_empty("a") and lists_of(pos):is_empty("b") end
local function refuse() return 0 end

local function box(name, definition)
  definition.groups = { soft = 1 }
  if definition.can_dig == nil then definition.can_dig = is_empty end
  function definition.on_construct(pos)
    lists_of(pos):set_size("a", 2)
    lists_of(pos):set_size("b", 2)
    core.get_meta(pos):set_string("word", "kept")
    core.get_meta(pos):set_string("formspec", "list[context;a;0,0;2,1;]list[context;b;0,1;2,1;]"
      .. "list[current_player;main;0,2;8,4;]label[0,0;button\\[0,0\\;1,1\\;fake\\;\\]]"
      .. "field[0,0;1,1;word;;${word}]button_exit[0,0;1,1;go;G\\;o]" .. (definition.more_form or ""))
  end
  core.register_node("trial:" .. name, definition)
end

box("leaky", { can_dig = false })
box("broken", { on_receive_fields = function(_, _, fields) return fields.go and fields.go.missing.field end })

local witness = {
  more_form = "dropdown[0,0;1;size;S,L;2]",
  on_receive_fields = function(_, _, fields)
    print("call fields", fields.go, fields.word, fields.size, fields.quit)
  end,
}
for _, stage in ipairs({ "allow", "on" }) do
  for _, deed in ipairs({ "put", "take" }) do
    witness[stage .. "_metadata_inventory_" .. deed] = function(_, _, _, stack)
      print("call " .. stage .. " " .. deed .. " " .. stack:to_string())
      return 2
    end
  end
end
box("witness", witness)

box("filter", {
  can_dig = false, allow_metadata_inventory_move = refuse,
  allow_metadata_inventory_put = function(pos, list, index, stack)
    lists_of(pos):set_stack(list, index, stack:get_name())
    return 0
  end,
  allow_metadata_inventory_take = function(pos, list, index)
    lists_of(pos):set_stack(list, index, "")
    return 0
  end,
})

local function show_planks(pos)
  lists_of(pos):set_list("b", { lists_of(pos):contains_item("a", "cairn:log") and "trial:plank" or "" })
end
box("saw", {
  allow_metadata_inventory_move = refuse, on_metadata_inventory_put = show_planks,
  allow_metadata_inventory_put = function(_, list, _, stack)
    return list == "a" and stack:get_name() == "cairn:log" and stack:get_count() or 0
  end,
  on_metadata_inventory_take = function(pos, list)
    if list == "b" then lists_of(pos):remove_item("a", "cairn:log") end
    show_planks(pos)
  end,
})

box("mirror", { on_metadata_inventory_put = function(pos, _, _, stack) lists_of(pos):add_item("b", stack) end })
box("bin", { on_metadata_inventory_put = function(pos, list) lists_of(pos):set_list(list, {}) end })

box("oven", {
  on_metadata_inventory_put = function(pos) core.get_node_timer(pos):start(3) end,
  on_timer = function(pos)
    local lists = lists_of(pos)
    local cooked, left = core.get_craft_result({ method = "cooking", width = 1, items = { lists:get_stack("a", 1) } })
    if cooked.time == 0 or not lists:room_for_item("b", cooked.item) then return false end
    lists:set_stack("a", 1, left.items[1])
    lists:add_item("b", cooked.item)
    return true
  end,
})

local trial = { post = {} }
rawset(_G, "trial", trial)
box("tube", { on_metadata_inventory_put = function(pos, list, index)
  table.insert(trial.post, { itemstring = lists_of(pos):get_stack(list, index):to_string() })
  lists_of(pos):set_stack(list, index, "")
  core.after(5, function() core.add_item(pos, table.remove(trial.post).itemstring) end)
end })

core.register_node("trial:frame", {
  groups = { soft = 1 },
  on_rightclick = function(pos, _, _, stack)
    local meta = core.get_meta(pos)
    if not meta:contains("item") then meta:set_string("item", stack:take_item():to_string()) end
    return stack
  end,
  after_dig_node = function(pos, _, meta) core.add_item(pos, meta.fields.item or "") end,
})

core.register_node("trial:top", {})
box("tall", {
  after_place_node = function(pos) core.set_node(vector.offset(pos, 0, 1, 0), { name = "trial:top" }) end,
  after_destruct = function(pos) core.remove_node(vector.offset(pos, 0, 1, 0)) end,
})

-- A gift that any of five memories withholds the second time.
local storage, was_given = core.get_mod_storage(), false
local vault = core.create_detached_inventory("vault")
vault:set_size("main", 1)
box("gift", { on_receive_fields = function(_, _, fields, player)
  local meta = player:get_meta()
  if not fields.go or was_given or trial.was_given or storage:contains("given") or meta:contains("given")
    or vault:get_size("main") > 1 then
    return
  end
  was_given, trial.was_given = true, true
  storage:set_int("given", 1)
  meta:set_int("given", 1)
  vault:set_size("main", 2)
  get_player_by_name(player:get_player_name()):get_inventory():add_item("main", "trial:plank")
end })

core.register_on_leaveplayer(function()
  local members, keys = { 1, 1, 1, [0] = 1, pear = 1, fig = 1, plum = 1, date = 1, lime = 1, apple = 1, nut = 1 }, {}
  for key in pairs(members) do
    keys[#keys + 1] = key
    members.nut = nil
  end
  print("call pairs " .. table.concat(keys, " "))
end)

core.register_on_dieplayer(function(player)
  for _, stack in ipairs(player:get_inventory():get_list("main")) do core.add_item(player:get_pos(), stack) end
  player:get_inventory():set_list("main", {})
end)
