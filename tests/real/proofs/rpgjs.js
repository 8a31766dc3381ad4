// The bugs of @rpgjs/server, without cairn. The assertions state the wrong result.
import assert from "node:assert/strict";
import { Item, Weapon } from "@rpgjs/database";
import { entryPoint, RpgPlayer } from "@rpgjs/server";

const Sword = class {};
Weapon({ id: "sword", name: "Sword", price: 40, atk: 7 })(Sword);
const Potion = class {};
Item({ id: "potion", name: "Potion", price: 10, hpValue: 20 })(Potion);
await entryPoint([], {});

const hero = new RpgPlayer("hero");
hero.gold = 100;
for (let round = 0; round < 3; round++) {
  hero.buyItem(Sword);
  hero.equip(Sword);
  hero.sellItem(Sword);
}
assert.equal(hero.hasItem(Sword), false);
assert.equal(hero.atk, 3 * 7, "each sword that was sold is still wielded");

const cheat = new RpgPlayer("cheat");
cheat.buyItem(Sword, -5);
assert.equal(cheat.gold, 5 * 40, "a negative purchase pays out");

const pauper = new RpgPlayer("pauper");
pauper.buyItem(Sword, 0);
pauper.sellItem(Sword, -3);
assert.deepEqual([pauper.gold, pauper.getItem(Sword).nb], [0, 3], "a negative sale gives goods for no gold");

const thief = new RpgPlayer("thief");
thief.buyItem(Sword, 0);
thief.equip(Sword);
assert.deepEqual([thief.gold, thief.atk], [0, 7], "a purchase of none can be wielded");

thief.hp = 1;
thief.buyItem(Potion, 0);
thief.useItem(Potion);
assert.deepEqual([thief.gold, thief.hp], [0, 21], "and it can be drunk");
