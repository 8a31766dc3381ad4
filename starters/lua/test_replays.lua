-- Each log in replays/ must give the loot that it gave when it was stored.
local function succeeds(command)
  local status = os.execute(command)
  return status == true or status == 0
end

if not succeeds("find replays -name '*.cairn' | grep -q .") then
  print("skipped: replays/ has no log yet; `cairn accept findings` puts one there")
elseif not succeeds("cairn replay replays --exec 'lua adapter.lua'") then
  os.exit(1)
end
