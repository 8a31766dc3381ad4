// An RPG JS player, who buys, sells, equips and drinks. The engine's loop runs, on the package's in-memory socket.
import { MockIo } from "@rpgjs/common";
import { Armor, Item, Weapon } from "@rpgjs/database";
import { entryPoint, Move, RpgPlayer } from "@rpgjs/server";
import { Game, goods, integer, name, serve, simulate } from "cairn-adapter";

simulate({ tickSeconds: 0.05 });

const wares = { potion: class {}, sword: class {}, shield: class {} };
Item({ id: "potion", name: "Potion", price: 10, hpValue: 20, hitRate: 0.75 })(wares.potion);
Weapon({ id: "sword", name: "Sword", price: 40, atk: 7 })(wares.sword);
Armor({ id: "shield", name: "Shield", price: 30, pdef: 5 })(wares.shield);
const engine = await entryPoint([], { io: MockIo.serverIo });
await engine.start();

function start() {
  const hero = new RpgPlayer("hero");
  hero.gold = 100;
  return hero;
}

function holdings(hero) {
  const worn = (item) => hero.equipments.filter(({ id }) => id === item.id).length;
  return {
    purse: [goods("gold", hero.gold)],
    bag: hero.items.map(({ item, nb }) => goods(item.id, nb - worn(item))),
    worn: hero.equipments.map((item) => goods(item.id)),
  };
}

// The package refuses by throwing an object with an id, such as NOT_ENOUGH_GOLD.
const withWare = (play) => (hero, tick, player, { item, count }) => {
  tick.need(Object.hasOwn(wares, item), "no_such_item");
  try {
    play(hero, tick, wares[item], count);
  } catch (refusal) {
    if (refusal.id) tick.reject(refusal.id);
    throw refusal;
  }
};

// Any count is let through, as the package's own shop lets through what a client sends.
function buy(hero, tick, ware, count) {
  hero.buyItem(ware, count);
  tick.spent(goods("gold", ware.price * count));
  tick.made(goods(ware.id, count));
}

function sell(hero, tick, ware, count) {
  hero.sellItem(ware, count);
  tick.spent(goods(ware.id, count));
  tick.made(goods("gold", (ware.price / 2) * count));
}

// It takes two ticks, in which other commands go on. A potion that fails by chance is used up too.
async function drink(hero, tick) {
  tick.need(hero.hasItem(wares.potion), "no_potion");
  await Move.wait(0.1);
  try {
    hero.useItem(wares.potion);
  } catch (refusal) {
    if (!refusal.id) throw refusal;
    tick.need(refusal.id === "USE_CHANCE_ITEM_FAILED", refusal.id);
  }
  tick.spent(goods("potion"));
}

const game = new Game({ name: "rpgjs", start, holdings, ledger: true });
const item = name(Object.keys(wares));
game.verb("buy", withWare(buy), { item, count: integer(1, 5) });
game.verb("sell", withWare(sell), { item, count: integer(1, 5) });
game.verb("equip", withWare((hero, tick, ware) => hero.equip(ware, true)), { item });
game.verb("unequip", withWare((hero, tick, ware) => hero.equip(ware, false)), { item });
game.verb("drink", drink);
await serve(game);
