// A Minecraft player's inventory window, and the clicks that the package implements.
import { AssertionError } from "node:assert";
import { Game, goods, integer, serve } from "cairn-adapter";
import loadItem from "prismarine-item";
import loadRegistry from "prismarine-registry";
import loadWindows from "prismarine-windows";

const registry = loadRegistry("1.20.1");
const Item = loadItem(registry);
const { createWindow } = loadWindows(registry);
const MODES = { mouse: 0, shift: 1, number: 2, drop: 4 };
const OUTSIDE = -999;

function start() {
  const window = createWindow(0, "minecraft:inventory", "Inventory");
  const stack = (name, count) => new Item(registry.itemsByName[name].id, count);
  window.updateSlot(9, stack("stone", 40));
  window.updateSlot(10, stack("ender_pearl", 12));
  window.updateSlot(36, stack("stone", 30));
  window.updateSlot(37, Object.assign(stack("ender_pearl", 3), { customName: "Lucky" }));
  return window;
}

const asGoods = (item, count = item.count) => goods(item.name, count, { rolls: item.nbt, limit: item.stackSize });
const held = (items) => items.filter(Boolean).map((item) => asGoods(item));

function click(window, tick, mode, slot, mouseButton) {
  try {
    window.acceptClick({ mode, slot, mouseButton, item: window.slots[slot] ?? null });
  } catch (error) {
    if (error instanceof AssertionError) tick.reject(error.message);
    throw error;
  }
}

function clickOutside(window, tick, player, { button }) {
  const item = window.selectedItem;
  const thrown = item && asGoods(item, button === 0 ? item.count : 1);
  click(window, tick, MODES.mouse, OUTSIDE, button);
  if (thrown) tick.spent(thrown);
}

const clickIn = (mode) => (window, tick, player, { slot, button }) => {
  tick.need(mode !== MODES.mouse || slot !== OUTSIDE, "that is click_outside");
  click(window, tick, mode, slot, button);
};
const game = new Game({
  name: "prismarine-windows",
  start,
  holdings: (window) => ({ slots: held(window.slots), cursor: held([window.selectedItem]) }),
  ledger: true,
});
const slot = integer(0, 45);
game.verb("click", clickIn(MODES.mouse), { slot, button: integer(0, 1) });
game.verb("shift_click", clickIn(MODES.shift), { slot, button: integer(0, 1) });
game.verb("number_key", clickIn(MODES.number), { slot, button: integer(0, 8) });
game.verb("click_outside", clickOutside, { button: integer(0, 1) });
serve(game);
