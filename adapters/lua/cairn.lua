-- Plugs a game into cairn. For Lua 5.1 to 5.4 and LuaJIT.
-- Its parts, in order: JSON, dice, saving, coverage, the tick, the game, the session.
local cairn = {}

local concat, floor, sort = table.concat, math.floor, table.sort
local unpack = table.unpack or unpack
local LIBRARY = debug.getinfo(1, "S").source
if jit then jit.off(true, true) end -- Some releases, such as Debian 12's, end a compiled `pairs` too early.

local function append(list, value)
  list[#list + 1] = value
  return value
end

local function sorted_keys(members)
  local keys = {}
  for key in next, members do keys[#keys + 1] = key end
  sort(keys)
  return keys
end

local function is_a_list(value)
  local count = 0
  for _ in next, value do
    count = count + 1
    if rawget(value, count) == nil then return false end
  end
  return true
end

local function filled(members)
  return members and next(members) ~= nil and members or nil
end

-- JSON ------------------------------------------------------------------------------------------

local Object, Encoded = {}, {}
local DEEPEST_JSON = 200
local ESCAPED = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local SEQUENCES = {
  "^[\194-\223][\128-\191]", "^\224[\160-\191][\128-\191]", "^\237[\128-\159][\128-\191]",
  "^[\225-\236\238\239][\128-\191][\128-\191]", "^\240[\144-\191][\128-\191][\128-\191]",
  "^[\241-\243][\128-\191][\128-\191][\128-\191]", "^\244[\128-\143][\128-\191][\128-\191]",
}

cairn.null = setmetatable({ "null" }, Encoded)

local function object(members) return setmetatable(members or {}, Object) end

local function escape(bytes)
  return (bytes:gsub(".", function(byte) return ("\\u%04x"):format(byte:byte()) end))
end

-- A string is any bytes, so those that are no UTF-8 go as Latin-1.
local function as_utf8(bytes)
  for _, pattern in ipairs(SEQUENCES) do
    local sequence = bytes:match(pattern)
    if sequence then return sequence .. escape(bytes:sub(#sequence + 1)) end
  end
  return escape(bytes)
end

local function encode_string(text)
  if text:find('[^ !#-Z^-~]') then
    text = text:gsub('[%z\1-\31"\\]', escape):gsub("[\128-\255][\128-\191]*", as_utf8)
  end
  return '"' .. text .. '"'
end

local function encode_number(number)
  if number ~= number then return '"nan"' end
  if number == math.huge or number == -math.huge then return number > 0 and '"inf"' or '"-inf"' end
  if number == floor(number) and number >= -2 ^ 63 and number < 2 ^ 63 then
    return (math.type and "%d" or "%.0f"):format(number == 0 and 0 or number)
  end
  local short = ("%.15g"):format(number)
  return ((tonumber(short) == number and short or ("%.17g"):format(number)):gsub(",", "."))
end

local function encode(value, name, depth)
  local kind = type(value)
  if kind == "string" then return encode_string(value) end
  if kind == "number" then return encode_number(value) end
  if kind == "boolean" then return tostring(value) end
  if kind ~= "table" then error(("%s: cairn cannot be sent a %s"):format(name, kind), 0) end
  if depth > DEEPEST_JSON then error(name .. ": cairn cannot be sent a cycle", 0) end
  local class, parts = getmetatable(value), {}
  if class == Encoded then return value[1] end
  if class ~= Object and is_a_list(value) then
    for index = 1, #value do parts[index] = encode(value[index], name, depth + 1) end
    return "[" .. concat(parts, ",") .. "]"
  end
  for key, member in next, value do
    if type(key) == "number" then key = encode_number(key):gsub('"', "") end
    if type(key) ~= "string" then
      error(("%s: cairn cannot be sent a %s as a key"):format(name, type(key)), 0)
    end
    parts[#parts + 1] = encode_string(key) .. ":" .. encode(member, key, depth + 1)
  end
  sort(parts)
  return "{" .. concat(parts, ",") .. "}"
end

-- Later changes to the value do not reach it.
local function frozen(value, name) return setmetatable({ encode(value, name, 0) }, Encoded) end

local function utf8_of(code)
  if code < 0x80 then return string.char(code) end
  local tail, room = "", 0x40
  while code >= room do
    tail, code, room = string.char(0x80 + code % 0x40) .. tail, floor(code / 0x40), room / 2
  end
  return string.char(floor(0x100 - 2 * room + code)) .. tail
end

local function decode_string(text, at)
  local parts = {}
  while true do
    local plain, mark, after = text:match('^([^"\\]*)(["\\])()', at)
    parts[#parts + 1] = plain or error("a string has no end", 0)
    if mark == '"' then return concat(parts), after end
    local high, low = text:match("^u([dD][89abAB]%x%x)\\u([dD][c-fC-F]%x%x)", after)
    local code, letter = text:match("^u(%x%x%x%x)", after), text:sub(after, after)
    if high then
      append(parts, utf8_of((tonumber(high, 16) - 0xD7C0) * 0x400 + tonumber(low, 16) - 0xDC00))
    else
      append(parts, code and utf8_of(tonumber(code, 16)) or ESCAPED[letter] or letter)
    end
    at = after + (high and 11 or code and 5 or 1)
  end
end

local function decode(text, from)
  local first, at = text:match("^%s*(.?)()", from)
  if first == '"' then return decode_string(text, at) end
  if first ~= "{" and first ~= "[" then
    local word, after = text:match("^([%w.+-]*)()", at - 1)
    if word == "true" or word == "false" then return word == "true", after end
    return word == "null" and cairn.null or tonumber(word) or error("no value", 0), after
  end
  local members, last = first == "{" and object() or {}, first == "{" and "}" or "]"
  local mark, after = text:match("^%s*(.?)()", at)
  while mark ~= last do
    local key = #members + 1
    if first == "{" then
      key, at = decode_string(text, text:match('^%s*"()', at) or error("no key", 0))
      at = text:match("^%s*:()", at) or error("no colon", 0)
    end
    local member
    member, at = decode(text, at)
    if member ~= cairn.null or first == "[" then members[key] = member end
    mark, after = text:match("^%s*(.?)()", at)
    at = (mark == "," or mark == last) and after or error("no comma", 0)
  end
  return members, after
end

-- Dice ------------------------------------------------------------------------------------------
-- Lua 5.1 has neither integers nor bit operators, so a word is four 16-bit limbs, lowest first.

local LIMB = 0x10000
local XOR = {}
for pair = 0, 0xFF do
  local a, b = floor(pair / 16), pair % 16
  XOR[pair] = pair == 0 and 0 or (a + b) % 2 + 2 * XOR[floor(a / 2) * 16 + floor(b / 2)]
end

local function word(a, b, c, d)
  b = b + floor(a / LIMB); c = c + floor(b / LIMB); d = d + floor(c / LIMB)
  return a % LIMB, b % LIMB, c % LIMB, d % LIMB
end

local function times(p, q, r, s, a, b, c, d)
  return word(a * p, a * q + b * p, a * r + b * q + c * p, a * s + b * r + c * q + d * p)
end

local function xor(a, b)
  if b == 0 then return a end
  return XOR[a % 16 * 16 + b % 16] + 16 * xor(floor(a / 16), floor(b / 16))
end

-- x ~ (x >> bits), for 16 to 31 bits.
local function folded(bits, a, b, c, d)
  local unit = 2 ^ (bits - 16)
  return xor(a, floor((b + c * LIMB) / unit) % LIMB), xor(b, floor((c + d * LIMB) / unit) % LIMB),
    xor(c, floor(d / unit)), d
end

---SplitMix64. It gives the same numbers in each of cairn's libraries.
---@class cairn.Dice
local Dice = {}
Dice.__index = Dice
local draws

---@param seed string|integer Decimal digits, such as `start.seed`, or a whole number.
---@return cairn.Dice
function cairn.dice(seed)
  local digits = type(seed) == "number" and encode_number(seed) or seed
  assert(tostring(digits):find("^%d+$"), "a seed is a whole number from 0, or its digits")
  local a, b, c, d = 0, 0, 0, 0
  for digit in digits:gmatch(".") do
    a, b, c, d = word(a * 10 + tonumber(digit), b * 10, c * 10, d * 10)
  end
  return setmetatable({ a, b, c, d }, Dice)
end

local function trace(value)
  local level, frame = 3, debug.getinfo(3, "Sl")
  while frame and (frame.source == LIBRARY or frame.currentline < 0) do
    level = level + 1
    frame = debug.getinfo(level, "Sl")
  end
  local place = frame and frame.short_src:match("[^/\\]*$") .. ":" .. frame.currentline
  append(draws, { at = place or "?", value = encode_number(value) })
end

---@param bound integer From 1 to 2^36.
---@return integer number From 0 to `bound` - 1.
function Dice:below(bound)
  assert(bound >= 1 and bound <= 2 ^ 36 and bound % 1 == 0, "a bound is from 1 to 2^36, and whole")
  local a, b, c, d = word(self[1] + 0x7C15, self[2] + 0x7F4A, self[3] + 0x79B9, self[4] + 0x9E37)
  self[1], self[2], self[3], self[4] = a, b, c, d
  a, b, c, d = times(0xE5B9, 0x1CE4, 0x476D, 0xBF58, folded(30, a, b, c, d))
  a, b, c, d = folded(31, times(0x11EB, 0x1331, 0x49BB, 0x94D0, folded(27, a, b, c, d)))
  local value = floor((((d * LIMB + c) % bound * LIMB + b) % bound * LIMB + a) % bound)
  if draws then trace(value) end
  return value
end

---@generic T
---@param choices T[]
---@return T
function Dice:pick(choices) return choices[1 + self:below(#choices)] end

-- Saving ----------------------------------------------------------------------------------------

local DEEPEST_SHOWN = 50
local SCALARS = { string = true, number = true, boolean = true }

-- The contents of each table and the upvalues of each function that `root` reaches, and those functions' chunks.
local function reach(root, is_left_out)
  local tables, upvalues, chunks, seen, queue = {}, {}, {}, { [cairn] = true }, {}
  local function meet(value)
    local kind = type(value)
    if (kind == "table" or kind == "function") and not seen[value] then
      seen[value] = true
      if not is_left_out(value) then queue[#queue + 1] = value end
    end
    return value
  end
  meet(root)
  for _, value in ipairs(queue) do
    local about = type(value) == "function" and debug.getinfo(value, "Su")
    if not about then
      local noted, at = append(tables, { table = value, class = meet(debug.getmetatable(value)) }), 1
      for key, member in next, value do noted[at], noted[at + 1], at = meet(key), meet(member), at + 2 end
    elseif about.what ~= "C" and about.source ~= LIBRARY then
      chunks[about.source] = true
      for index = 1, about.nups do
        local id = debug.upvalueid and debug.upvalueid(value, index) or {}
        if not seen[id] then append(upvalues, { value, index, (meet(select(2, debug.getupvalue(value, index)))) }) end
        seen[id] = true
      end
    end
  end
  return tables, upvalues, chunks
end

local function is_as_noted(value, noted)
  local at = 1
  for key, member in next, value do
    if not (rawequal(key, noted[at]) and rawequal(member, noted[at + 1])) then return false end
    if math.type and type(member) == "number" and math.type(member) ~= math.type(noted[at + 1]) then return false end
    at = at + 2
  end
  return noted[at] == nil
end

local function is_global(value) return rawequal(value, _G) end

---Notes all that `root` reaches through fields, metatables and upvalues.
---@param root table
---@param is_left_out? fun(value: table|function): boolean By default, `_G` is.
---@return fun() restore Puts it all back in place, any number of times.
function cairn.snapshot(root, is_left_out)
  local tables, upvalues = reach(root, is_left_out or is_global)
  return function()
    for _, noted in ipairs(tables) do
      local value = noted.table
      if not is_as_noted(value, noted) then
        for key in next, value do rawset(value, key, nil) end
        for at = 1, #noted, 2 do rawset(value, noted[at], noted[at + 1]) end
      end
      if not rawequal(debug.getmetatable(value), noted.class) then debug.setmetatable(value, noted.class) end
    end
    for _, noted in ipairs(upvalues) do debug.setupvalue(noted[1], noted[2], noted[3]) end
  end
end

-- Tells keys apart without their addresses, which differ from run to run.
local function sketch(value, places, depth)
  if SCALARS[type(value)] then return encode(value) end
  if type(value) ~= "table" or places[value] or depth == 0 then return places[value] or type(value) end
  local parts = {}
  for key, member in next, value do
    if SCALARS[type(key)] then append(parts, encode(key) .. sketch(member, places, depth - 1)) end
  end
  sort(parts)
  return "{" .. concat(parts, ",") .. "}"
end

-- The state as a tree, in which each table stands once, at its shortest path.
local function shown(state)
  local places, queue, keyed, deep, unsaved = {}, {}, {}, {}, nil

  local function show(value, parent, key, depth)
    local kind = type(value)
    if SCALARS[kind] or value == cairn.null then return value end
    local place = parent and parent .. "." .. key or key
    if kind ~= "table" then
      if kind ~= "function" then unsaved = unsaved or place .. ": a " .. kind end
      return "a " .. kind
    end
    if places[value] then return { ["$same"] = places[value] } end
    local copy, is_deep = {}, depth > DEEPEST_SHOWN
    if is_deep then append(deep, copy) end
    places[value] = is_deep and "$deep." .. #deep or place
    append(queue, { value, copy, is_deep and 2 or depth })
    return is_deep and { ["$same"] = places[value] } or copy
  end

  local function show_members(value, copy, depth)
    local place, members, others = places[value], {}, nil
    if is_a_list(value) then
      for index in next, value do members[index] = true end
      for index = 1, #members do copy[index] = show(value[index], place, index, depth + 1) end
      return
    end
    for key, member in next, value do
      if SCALARS[type(key)] then
        local name = type(key) == "string" and key or encode(key)
        members[name ~= key and rawget(value, name) ~= nil and "[" .. name .. "]" or name] = member
      else
        others = others or append(keyed, { copy = copy, place = place, depth = depth + 3 })
        append(others, { key, member })
      end
    end
    for _, name in ipairs(sorted_keys(members)) do
      copy[name] = show(members[name], place, name, depth + 1)
    end
  end

  -- Entries that look alike have no order, so only their sketch is shown.
  local function show_entries(entries)
    local alike, listed = {}, {}
    for _, entry in ipairs(entries) do
      local text = sketch(entry[1], places, 2) .. "=" .. sketch(entry[2], places, 2)
      alike[text] = alike[text] or {}
      append(alike[text], entry)
    end
    for index, text in ipairs(sorted_keys(alike)) do
      local entry, place = alike[text][1], entries.place .. ".$entries." .. index
      listed[index] = #alike[text] > 1 and { sketch = text, count = #alike[text] } or {
        key = show(entry[1], place, "key", entries.depth),
        value = show(entry[2], place, "value", entries.depth) }
    end
    entries.copy["$entries"] = listed
  end

  local tree, members_done, entries_done = show(state, nil, "state", 1), 0, 0
  while queue[members_done + 1] or keyed[entries_done + 1] do
    if queue[members_done + 1] then
      members_done = members_done + 1
      show_members(unpack(queue[members_done]))
    else
      entries_done = entries_done + 1
      show_entries(keyed[entries_done])
    end
  end
  return #deep > 0 and { state = tree, ["$deep"] = deep } or tree, unsaved
end

-- Coverage --------------------------------------------------------------------------------------

local MOST_CONSTANTS, LONGEST_CONSTANT = 2000, 64
local OPENERS = { ["function"] = true, ["do"] = true, ["if"] = true, ["repeat"] = true }
local CLOSERS = { ["end"] = true, ["until"] = true }
local IDLE_WORDS = { ["end"] = true, ["else"] = true, ["do"] = true, ["then"] = true }
local INSTALLED = { "/share/lua/", "/share/luajit", "/lua_modules/", "/.luarocks/" }
local compile = loadstring or load

local function end_of_token(text, at)
  local level = text:match("^%[(=*)%[", at) or text:match("^%-%-%[(=*)%[", at)
  if level then return select(2, text:find("]" .. level .. "]", at, true)) or #text end
  local quote = text:match("^[\"']", at)
  if quote then
    repeat
      at = text:find("[\\" .. quote .. "]", at + (text:sub(at, at) == "\\" and 2 or 1)) or #text
    until text:sub(at, at) ~= "\\" or at == #text
    return at
  end
  return (text:match("^%-%-[^\n]*()", at) or text:match("^%d[%d.]*[eE][+-]%d+()", at)
    or text:match("^%.?%d[%w.]*()", at) or text:match("^[%w_]+()", at)
    or text:match("^[=~<>]=()", at) or text:match("^%.+()", at) or at + 1) - 1
end

local function tokens_of(text)
  local tokens, line, last = {}, 1, 0
  while true do
    local at = text:find("%S", last + 1)
    if not at then return tokens end
    line = line + select(2, text:sub(last + 1, at):gsub("\n", ""))
    last = end_of_token(text, at)
    local token = text:sub(at, last)
    if not token:find("^%-%-") then append(tokens, { text = token, line = line, at = at }) end
    line = line + select(2, token:gsub("\n", ""))
  end
end

-- Lua lists the lines of a closure, but not of the functions in it, so each is compiled alone.
local function function_between(text, tokens, first, last, has_code)
  local open, name, lines = first + 1, "", {}
  while tokens[open].text ~= "(" do name, open = name .. tokens[open].text, open + 1 end
  if name == "" and first > 2 and tokens[first - 1].text == "=" then name = tokens[first - 2].text end
  local chunk = compile("return function" .. text:sub(tokens[open].at, tokens[last].at + 2))
  for offset in pairs(chunk and debug.getinfo(chunk(), "L").activelines or {}) do
    local line = tokens[open].line + offset - 1
    if has_code[line] and (offset > 1 or line == tokens[last].line) then lines[line] = true end
  end
  lines = sorted_keys(lines)
  return { name = name:find("^[%a_]") and name or "function", line = tokens[first].line,
           first = lines[1], last = tokens[last].line }, lines
end

local function read_source(path)
  local file = io.open(path, "rb")
  if not file then return nil end
  local text = file:read("*a") or ""
  file:close()
  local tokens, has_code, opened, lines = tokens_of(text), {}, {}, {}
  local source = { path = path, functions = {}, compared = {}, constants = {} }
  for index, token in ipairs(tokens) do
    if token.text:find("[%w_\"']") and not IDLE_WORDS[token.text] then has_code[token.line] = true end
    if OPENERS[token.text] then append(opened, index) end
    local first = CLOSERS[token.text] and table.remove(opened)
    if first and tokens[first].text == "function" then
      local found, own_lines = function_between(text, tokens, first, index, has_code)
      for _, line in ipairs(own_lines) do lines[line] = true end
      if found.first then append(source.functions, found) end
    end
    local literal = token.text:find("^%.?[%d\"']") and compile("return " .. token.text)
    if literal then
      local around = (tokens[index - 1] or token).text .. " " .. (tokens[index + 1] or token).text
      local is_compared = around:find("^[=~]= ") or around:find("^[<>]") or around:find(" [=~]=$")
        or around:find(" [<>]=?$")
      append(is_compared and source.compared or source.constants, literal())
    end
  end
  source.lines = sorted_keys(lines)
  return source
end

local function absolute(path)
  if not path:find("^/") and not path:find("^%a:") then path = (os.getenv("PWD") or ".") .. "/" .. path end
  repeat
    local before = path
    path = path:gsub("/%./", "/"):gsub("/[^/]*[^/.]/%.%./", "/", 1)
  until path == before
  return path
end

local function is_covered(game, path)
  for part in (os.getenv("CAIRN_COVER") or ""):gmatch("[^:]+") do
    if path:find(part, 1, true) then return true end
  end
  if game.covers then return game.covers(path) end
  for _, part in ipairs(INSTALLED) do
    if path:find(part, 1, true) then return false end
  end
  return true
end

local Coverage = {}
Coverage.__index = Coverage

local function new_coverage(game)
  local waiting, getinfo = {}, debug.getinfo
  local self = setmetatable({ game = game, waiting = waiting, chunks = {}, sources = {}, met = {}, current = {} },
    Coverage)
  -- Asking for the file is what costs, so it is asked only at the number of a line that has not run.
  function self.hook(_, line)
    local by_chunk = waiting[line]
    local found = by_chunk and by_chunk[getinfo(2, "S").source]
    if found then self.current[found] = true end
  end
  if jit then -- Compiled code calls no hook.
    jit.off()
    jit.flush()
    return self
  end
  local create, wrap = coroutine.create, coroutine.wrap -- Each coroutine has a hook of its own.
  local function hooked(body)
    return function(...)
      debug.sethook(self.hook, "l")
      return body(...)
    end
  end
  rawset(coroutine, "create", function(body) return create(hooked(body)) end)
  rawset(coroutine, "wrap", function(body) return wrap(hooked(body)) end)
  return self
end

function Coverage:take_in(chunk)
  self.chunks[chunk] = true
  local path = chunk:find("^@") and absolute(chunk:sub(2))
  local covered = path and is_covered(self.game, path)
  if type(covered) == "string" then path = covered end
  local source = covered and read_source(path)
  if not source then return end
  self.sources[path] = source
  for _, line in ipairs(source.lines) do
    self.waiting[line] = self.waiting[line] or {}
    self.waiting[line][chunk] = { path = path, chunk = chunk, line = line }
  end
end

function Coverage:find_files()
  local modules = 0
  for _ in pairs(package.loaded) do modules = modules + 1 end
  if modules == self.modules then return end
  self.modules = modules
  local _, _, chunks = reach({ self.game, _G }, function(value) return rawequal(value, self) end)
  for chunk in pairs(chunks) do
    if not self.chunks[chunk] then self:take_in(chunk) end
  end
end

-- From now on, lines are those of the action at that index, or with 0 of no action.
function Coverage:watch(index)
  self.met[index] = self.met[index] or {}
  self.current = self.met[index]
  debug.sethook(self.hook, "l")
end

function Coverage:tell(reply, rejected)
  for _, key in ipairs({ "ran_rejected", "ran" }) do
    local files = {}
    for index, met in pairs(self.met) do
      for found in pairs((rejected[index] and "ran_rejected" or "ran") == key and met or {}) do
        if not found[key] then
          found[key], files[found.path] = true, files[found.path] or {}
          append(files[found.path], found.line)
        end
        local by_chunk = found.ran and self.waiting[found.line]
        if by_chunk then
          by_chunk[found.chunk] = nil
          self.waiting[found.line] = filled(by_chunk)
        end
      end
    end
    for _, lines in pairs(files) do sort(lines) end
    reply[key] = filled(files)
  end
  self.met = {}
end

function Coverage:source(paths)
  local sources, files, constants, seen = {}, {}, {}, {}
  for _, path in ipairs(paths) do sources[path] = read_source(path) end
  for path, source in pairs(self.sources) do sources[path] = source end
  for _, group in ipairs({ "compared", "constants" }) do
    for index, path in ipairs(sorted_keys(sources)) do
      files[index] = { path = path, lines = sources[path].lines, functions = sources[path].functions }
      for _, value in ipairs(sources[path][group]) do
        local fits = type(value) == "number" or type(value) == "string" and #value <= LONGEST_CONSTANT
        if fits and not seen[value] and #constants < MOST_CONSTANTS then seen[append(constants, value)] = true end
      end
    end
  end
  return { files = files, constants = constants }
end

-- The tick --------------------------------------------------------------------------------------

---@alias cairn.Goods {kind: string, count?: integer, id?: integer|string, rolls?: any, [string]: any}
---@alias cairn.Ticket {player: integer, verb: string, rejected?: boolean}

---@param kind string
---@param count? integer By default 1.
---@param more? table `id`, `rolls`, `unique`, `name`, `rarity`, `contents` or `limit`.
---@return cairn.Goods
function cairn.goods(kind, count, more)
  local goods = { kind = kind, count = count or 1 }
  if more then
    for key, value in pairs(more) do goods[key] = value end
  end
  return goods
end

local function add_goods(into, listed)
  for _, goods in ipairs(listed or {}) do
    if goods.count ~= 0 then append(into, frozen(goods, "goods")) end
  end
  return into
end

---What the rules tell cairn while they play a tick.
---@class cairn.Tick
local Tick, Rejection = {}, {}
Tick.__index = Tick

local function new_tick()
  return setmetatable({ events = {}, ledger = {}, broken = {}, held = {}, reached = {}, measures = {},
                        rejected = {}, tickets = {} }, Tick)
end

local function reject_at(tick, index, reason)
  if tick.rejected[index] then return end
  tick.rejected[index] = true
  append(tick.events, { event = "reject", index = index - 1, reason = tostring(reason) })
end

local function exchange_of(tick)
  if tick.exchange then return tick.exchange end
  local entry = append(tick.ledger, { made = {}, spent = {} })
  tick.exchange = tick.action and entry
  return entry
end

---@param reason string
function Tick:reject(reason)
  assert(self.action, "only a verb can reject: use reject_queued")
  error(setmetatable({ reason = reason }, Rejection))
end

---@generic T
---@param condition T
---@param reason string
---@return T
function Tick:need(condition, reason) return condition or self:reject(reason) end

---Stands for the action in play, and may be kept in the state.
---@return cairn.Ticket
function Tick:ticket()
  local action = assert(self.action, "only a verb has a ticket")
  action.ticket = action.ticket or { player = action.player, verb = action.verb }
  self.tickets[action.ticket] = action.index
  return action.ticket
end

---@param ticket cairn.Ticket
---@param reason string
function Tick:reject_queued(ticket, reason)
  if self.tickets[ticket] then
    reject_at(self, self.tickets[ticket], reason)
  elseif not ticket.rejected then
    append(self.events, { event = "reject", later = true, player = ticket.player, ["do"] = ticket.verb,
                          reason = tostring(reason) })
  end
  ticket.rejected = true
end

---@param event string
---@param fields? table<string, any>
function Tick:emit(event, fields)
  local members = { event = event }
  for key, value in pairs(fields or {}) do members[key] = value end
  append(self.events, frozen(members, event))
end

---One entry of the ledger: a drop if it has a source, or else an exchange or a gift.
---@param entry table `made` and `spent` goods, `source`, `table`, `for_`, `renews` and `varies`.
function Tick:enter(entry)
  append(self.ledger, { made = add_goods({}, entry.made), spent = add_goods({}, entry.spent),
                        source = entry.source, table = entry.table, ["for"] = entry.for_,
                        renews = entry.renews, varies = entry.varies })
end

---@param ... cairn.Goods They join the action's other `made` and `spent` goods in one entry.
function Tick:made(...) add_goods(exchange_of(self).made, { ... }) end

---@param ... cairn.Goods
function Tick:spent(...) add_goods(exchange_of(self).spent, { ... }) end

---@param condition any
---@param name string
---@param detail? string
function Tick:always(condition, name, detail)
  if condition then self.held[name] = true else append(self.broken, { property = name, detail = detail or "" }) end
end

---@param condition any
---@param name string
function Tick:sometimes(condition, name)
  if condition then append(self.reached, name) end
end

---@param name string
---@param value number
function Tick:progress(name, value) self.measures[name] = value end

-- The game --------------------------------------------------------------------------------------

---@alias cairn.Argument {name: string, kind: string}

---@type fun(name: string, min?: integer, max?: integer): cairn.Argument
function cairn.integer(name, min, max) return { name = name, kind = "integer", min = min, max = max } end
---@type fun(name: string, min?: number, max?: number): cairn.Argument
function cairn.real(name, min, max) return { name = name, kind = "real", min = min, max = max } end
---@type fun(name: string, choices?: string[]): cairn.Argument
function cairn.name(name, choices) return { name = name, kind = "name", choices = filled(choices) } end
---@type fun(name: string, examples?: any[]): cairn.Argument
function cairn.payload(name, examples) return { name = name, kind = "json", choices = filled(examples) } end
---@type fun(name: string, field?: string): cairn.Argument
function cairn.identifier(name, field) return { name = name, kind = "id", field = field or "id" } end

local function is_an_integer(value)
  if math.type then return math.type(value) == "integer" end
  return type(value) == "number" and value % 1 == 0 and math.abs(value) < 2 ^ 53
end

local DEFAULTS = { integer = 0, real = 0.0, name = "" }
local FITS = {
  integer = is_an_integer,
  real = function(value) return type(value) == "number" end,
  name = function(value) return type(value) == "string" end,
  id = function(value) return value == nil or type(value) == "string" or is_an_integer(value) end,
  json = function() return true end,
}
local OFFERS = { "holdings", "ledger", "suggest", "observe", "world", "draw" }
local DECLARED = { "players", "loot_events", "checks", "situations", "odds", "pack", "opaque" }
local OTHER_KEYS = { "name", "start", "end_of_tick", "finished", "choices", "save", "covers",
                     "fresh_process", "declares" }

---@class cairn.Game
local Game = {}
Game.__index = Game

---@param offers table A `name`, a `start` that returns a run's state, and what else the README lists.
---@return cairn.Game
function cairn.game(offers)
  assert(type(offers.name) == "string" and offers.start, "a game needs a name and a start")
  local game = setmetatable({ verbs = {} }, Game)
  for _, keys in ipairs({ OFFERS, DECLARED, OTHER_KEYS }) do
    for _, key in ipairs(keys) do game[key] = offers[key] end
  end
  for key, value in pairs(offers) do
    if game[key] ~= value then error("a game has no key " .. tostring(key), 2) end
  end
  return game
end

---@param name string
---@param play fun(state: table, tick: cairn.Tick, player: integer, ...) Takes the arguments in order.
---@param ... cairn.Argument
function Game:verb(name, play, ...)
  assert(type(name) == "string" and play, "a verb needs a name and a function")
  self.verbs[name] = append(self.verbs, { name = name, play = play, args = { ... } })
end

local function declaration_of(game, is_watched)
  local can = { "trace", "environment", is_watched and "coverage" or nil }
  local declared = { protocol = 1, game = game.name, verbs = {}, can = can, fresh_process = game.fresh_process }
  for index, verb in ipairs(game.verbs) do declared.verbs[index] = { name = verb.name, args = verb.args } end
  for _, key in ipairs(DECLARED) do declared[key] = filled(game[key]) end
  for _, offer in ipairs(OFFERS) do append(can, game[offer] and offer or nil) end
  for _, ability in ipairs(declared.checks and { "check", "held" } or {}) do append(can, ability) end
  if game.save ~= false then
    declared.automatic_save = true
    for _, ability in ipairs({ "save", "keep", "hash_by_save" }) do append(can, ability) end
  end
  for key, value in pairs(game.declares or {}) do declared[key] = value end
  return declared
end

-- The session -----------------------------------------------------------------------------------

local function with_stack(fault)
  if getmetatable(fault) == Rejection then return fault end
  return debug.traceback(tostring(fault), 2)
end

local function play(game, state, tick, index, action)
  local verb, player, values = game.verbs[tostring(action["do"])], action.player, {}
  if not (verb and is_an_integer(player) and player >= 0 and player < 2 ^ 32) then
    return reject_at(tick, index, "malformed")
  end
  for place, argument in ipairs(verb.args) do
    local value = action[argument.name]
    if value == nil then value = DEFAULTS[argument.kind] end
    if not FITS[argument.kind](value) then return reject_at(tick, index, "malformed") end
    values[place] = argument.kind == "real" and value * 1.0 or value
  end
  tick.action = { index = index, player = player, verb = verb.name }
  local ok, fault = xpcall(function() verb.play(state, tick, player, unpack(values, 1, #verb.args)) end, with_stack)
  tick.action, tick.exchange = nil, nil
  if ok then return end
  if getmetatable(fault) ~= Rejection then error({ traced = fault }) end
  reject_at(tick, index, fault.reason)
end

local function as_object(members, name)
  local copy = object()
  for key, value in pairs(members or error(name .. " returned nothing", 0)) do copy[key] = value end
  return copy
end

local function environment()
  local now = os.time()
  local utc = os.date("!*t", now)
  utc.isdst = os.date("*t", now).isdst
  return { now = now, utc_offset = now - os.time(utc), locale = os.setlocale() }
end

---For an engine that moves the lines itself.
---@param game cairn.Game
---@return fun(request: string): string answer Gives the reply to a line, without its newline.
function cairn.session(game)
  local coverage = os.getenv("CAIRN_COVERAGE") == "1" and new_coverage(game)
  local ops, slots, state = {}, {}, nil

  local function watch(index)
    if coverage then coverage:watch(index) end
  end

  local function running() return state or error("no run has started", 0) end

  local function with_goods(reply)
    reply.holdings = game.holdings and as_object(game.holdings(state), "holdings")
    reply.choices = game.choices and as_object(game.choices(state), "choices")
    for verb, arguments in pairs(reply.choices or {}) do reply.choices[verb] = as_object(arguments) end
    reply.draws = draws
    return reply
  end

  local function with_lines(reply, rejected)
    if coverage then
      debug.sethook()
      coverage:tell(reply, rejected)
    end
    return reply
  end

  function ops.hello()
    local declared = declaration_of(game, coverage)
    declared.token = os.getenv("CAIRN_TOKEN")
    return declared
  end

  function ops.start(request)
    slots, state = {}, nil
    watch(0)
    local made = game.start({ seed = request.seed, setup = request.setup or {}, rules = request.rules or 1,
                              pack = filled(request.pack) or game.pack or {} })
    state = type(made) == "table" and made or error("start must return the state, a table", 0)
    return with_lines(with_goods({}), {})
  end

  function ops.step(request)
    local tick = running() and new_tick()
    for index, action in ipairs(request.actions or {}) do
      watch(index)
      play(game, state, tick, index, action)
    end
    watch(0)
    if game.end_of_tick then game.end_of_tick(state, tick) end
    return with_lines(with_goods({
      events = tick.events, ledger = filled(tick.ledger), broken = filled(tick.broken),
      held = filled(sorted_keys(tick.held)), reached = filled(tick.reached), progress = filled(tick.measures),
      finished = game.finished and game.finished(state) and true or nil }), tick.rejected)
  end

  if game.save ~= false then
    function ops.save()
      local tree, unsaved = shown(running())
      return { state = tree, unsaved = unsaved }
    end

    function ops.keep(request)
      local _, unsaved = shown(running())
      slots[request.slot] = not unsaved and cairn.snapshot(state)
      return { unsaved = unsaved }
    end

    function ops.load(request)
      assert(slots[request.slot], "no state is kept in that slot")()
      return with_goods({})
    end
  end

  local function offer(op, reply_to)
    ops[op] = game[op] and function(request)
      watch(0)
      return reply_to(request)
    end
  end
  offer("suggest", function(request)
    return { ticks = game.suggest(running(), cairn.dice(request.random), request.players or 1) }
  end)
  offer("observe", function(request) return { view = game.observe(running(), request.player) } end)
  offer("draw", function() return { drawing = game.draw(running()) } end)
  offer("world", function(request) return game.world(cairn.dice(request.random)) end)
  ops.source = coverage and function(request) return coverage:source(request.paths or {}) end
  ops.environment = environment

  local function reply_to(line)
    local is_json, request = pcall(decode, line, 1)
    if not is_json or getmetatable(request) ~= Object then return '{"error":"the request is no JSON object"}' end
    local op = ops[request.op] or error("this game does not answer the op " .. tostring(request.op), 0)
    draws = request.trace and {} or nil
    if coverage then coverage:find_files() end
    local reply = op(request)
    if coverage then debug.sethook() end
    return encode(as_object(reply, request.op), request.op, 0)
  end

  return function(line)
    local ok, reply = xpcall(function() return reply_to(line) end, function(fault)
      if coverage then debug.sethook() end
      return type(fault) == "table" and fault.traced or debug.traceback(tostring(fault), 2)
    end)
    return ok and reply or encode({ error = tostring(reply) }, "error", 0)
  end
end

local function standard_streams()
  local input, output = io.stdin, io.stdout
  output:write("\n") -- Ends a line that the game may have begun.
  io.output(io.stderr)
  rawset(io, "stdout", io.stderr)
  rawset(_G, "print", function(...)
    local words = {}
    for index = 1, select("#", ...) do words[index] = tostring((select(index, ...))) end
    io.stderr:write(concat(words, "\t"), "\n")
  end)
  return function() return input:read("*l") end, function(line) return output:write(line) and output:flush() end
end

local function socket_to(address)
  local PATIENCE_SECONDS = 30
  local has_socket, socket = pcall(require, "socket")
  assert(has_socket, "CAIRN_ADDRESS is set, but Lua connects only with LuaSocket, which is not installed")
  local host, port = address:match("^%[?(.-)%]?:(%d+)$")
  local deadline, link, fault = socket.gettime() + PATIENCE_SECONDS, nil, "it is no HOST:PORT"
  while host and not link and socket.gettime() < deadline do
    link, fault = socket.connect(host, tonumber(port))
    if fault == "connection refused" then socket.sleep(0.1) else break end
  end
  assert(link, ("cannot reach cairn at %s: %s"):format(address, tostring(fault))):setoption("tcp-nodelay", true)
  return function() return (link:receive("*l")) end, function(line) return link:send(line) end
end

---Answers cairn on the standard streams, or at CAIRN_ADDRESS. Returns when cairn hangs up.
---@param game cairn.Game
function cairn.serve(game)
  local answer, address = cairn.session(game), os.getenv("CAIRN_ADDRESS") or ""
  local receive, send = (address == "" and standard_streams or socket_to)(address)
  for line in receive do
    if not send(answer(line) .. "\n") then return end
  end
end

return cairn
