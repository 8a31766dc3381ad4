// The bugs of prismarine-windows, without cairn. Each assertion states the wrong result.
import assert from "node:assert/strict";
import loadItem from "prismarine-item";
import loadRegistry from "prismarine-registry";
import loadWindows from "prismarine-windows";

const registry = loadRegistry("1.20.1");
const Item = loadItem(registry);
const stone = (count) => new Item(registry.itemsByName.stone.id, count);

function afterClick(stacks, mode, slot, mouseButton) {
  const window = loadWindows(registry).createWindow(0, "minecraft:inventory", "Inventory");
  for (const [at, item] of Object.entries(stacks)) window.updateSlot(Number(at), item);
  window.acceptClick({ mode, slot, mouseButton, item: window.slots[slot] ?? null });
  return window.items().map((item) => [item.count, item.customName]);
}

assert.deepEqual(afterClick({ 36: stone(30) }, 1, 36, 0), [], "a stack merges with itself, and is gone");

const named = Object.assign(stone(3), { customName: "Lucky" });
assert.deepEqual(afterClick({ 9: stone(12), 36: named }, 1, 9, 0), [[15, "Lucky"]], "plain items take a name");

assert.deepEqual(afterClick({ 36: stone(30) }, 2, -999, 0), [], "a number key outside the window loses a stack");

assert.throws(() => afterClick({}, 0, -999, 1), TypeError, "a right-click outside, with an empty cursor");
