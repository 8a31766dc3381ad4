-- The engine's recipes for the crafting grid.
local recipes = {}

---@return table<integer, string>[] grids Each gives the ingredient for slots 1 to 9.
function recipes.of(item)
  local grids = {}
  for _, recipe in ipairs(core.get_all_craft_recipes(item) or {}) do
    local grid, width, fits = {}, recipe.width > 0 and recipe.width or 3, recipe.width <= 3
    for place, ingredient in pairs(recipe.items) do
      local slot = math.floor((place - 1) / width) * 3 + (place - 1) % width + 1
      grid[slot], fits = ingredient ~= "" and ingredient or nil, fits and slot <= 9
    end
    if recipe.method == "normal" and fits then table.insert(grids, grid) end
  end
  return grids
end

---@param ingredient string A name, or `group:a,b`.
---@return boolean
function recipes.is_met_by(ingredient, item)
  local groups = ingredient:match("^group:(.*)")
  if not groups then return ItemStack(ingredient):get_name() == item end
  for group in groups:gmatch("[^,]+") do
    if core.get_item_group(item, group) == 0 then return false end
  end
  return true
end

---@param stacks userdata[] It takes from these.
---@return table<integer, integer>? sources For each slot of the grid, the index of a stack.
function recipes.lay_out(grid, stacks)
  local sources = {}
  for slot = 1, 9 do
    for index, stack in ipairs(grid[slot] and stacks or {}) do
      if not sources[slot] and not stack:is_empty() and recipes.is_met_by(grid[slot], stack:get_name()) then
        sources[slot] = index
        stack:take_item()
      end
    end
    if grid[slot] and not sources[slot] then return nil end
  end
  return sources
end

return recipes
