/** The bazaar: four traders mine ore, forge and sell swords, and trade ore at their stalls. */
import { Dice, goods, type Goods, type Id, type Start, type Tick } from "cairn-adapter";

export const TRADERS = 4;
export const CLOSING_TICK = 300;
const BAG_SWORDS = 4;
const ORE_PER_SWORD = 3;
const ORE_PRICE = 7;

const bug = process.argv.includes("--bug") ? process.argv[process.argv.indexOf("--bug") + 1] : "";

interface Sword {
  id: number;
  damage: number;
}

interface Trader {
  gold: number;
  ore: number;
  gems: number;
  stallOre: number;
  stallPrice: number;
  swords: Sword[];
}

export interface Bazaar {
  dice: Dice;
  ticks: number;
  forged: number;
  traders: Trader[];
}

export function start({ seed }: Start): Bazaar {
  const newTrader = (): Trader => ({ gold: 20, ore: 0, gems: 0, stallOre: 0, stallPrice: 0, swords: [] });
  return { dice: new Dice(seed), ticks: 0, forged: 0, traders: Array.from({ length: TRADERS }, newTrader) };
}

export function swordGoods({ id, damage }: Sword): Goods {
  return goods("sword", 1, { id, rolls: { damage } });
}

function traderOf(bazaar: Bazaar, tick: Tick, player: number): Trader {
  return bazaar.traders[player - 1] ?? tick.reject("no_such_trader");
}

export function mine(bazaar: Bazaar, tick: Tick, player: number): void {
  const miner = traderOf(bazaar, tick, player);
  const ore = 1 + bazaar.dice.below(3);
  const gems = Number(bazaar.dice.below(4) === 0);
  miner.ore += ore;
  miner.gems += gems;
  tick.enter({ made: [goods("ore", ore), goods("gem", gems)], source: "vein", table: "vein", renews: true });
}

export function buy(bazaar: Bazaar, tick: Tick, player: number, { ore }: { ore: number }): void {
  const buyer = traderOf(bazaar, tick, player);
  tick.need(ore >= 1 && ore * ORE_PRICE <= buyer.gold, "cannot_pay");
  buyer.gold -= ore * ORE_PRICE;
  buyer.ore += ore;
  tick.enter({ spent: [goods("gold", ore * ORE_PRICE)], made: [goods("ore", ore)] });
}

export function forge(bazaar: Bazaar, tick: Tick, player: number): void {
  const smith = traderOf(bazaar, tick, player);
  tick.need(smith.ore >= ORE_PER_SWORD && smith.swords.length < BAG_SWORDS, "cannot_forge");
  const sword = { id: ++bazaar.forged, damage: 5 + bazaar.dice.below(8) };
  smith.ore -= ORE_PER_SWORD;
  smith.swords.push(sword);
  tick.enter({ spent: [goods("ore", ORE_PER_SWORD)], made: [swordGoods(sword)], varies: true });
  tick.emit("forged", { player, ...sword });
}

export function sell(bazaar: Bazaar, tick: Tick, player: number, { item }: { item: Id | null }): void {
  const seller = traderOf(bazaar, tick, player);
  const sword = seller.swords.find(({ id }) => id === item) ?? tick.reject("not_held");
  const gold = (bug === "rounding" ? Math.ceil : Math.floor)(sword.damage * 1.5);
  seller.swords.splice(seller.swords.indexOf(sword), 1);
  seller.gold += gold;
  tick.enter({ spent: [swordGoods(sword)], made: [goods("gold", gold)] });
  tick.emit("sold", { player, id: sword.id, gold });
}

export function offer(bazaar: Bazaar, tick: Tick, player: number, { ore, price }: { ore: number; price: number }): void {
  const seller = traderOf(bazaar, tick, player);
  tick.need(seller.stallOre === 0 && ore >= 1 && ore <= seller.ore && price >= 0 && price <= 99, "cannot_offer");
  seller.ore -= ore;
  seller.stallOre = ore;
  seller.stallPrice = price;
}

export function accept(bazaar: Bazaar, tick: Tick, player: number, { seller }: { seller: number }): void {
  const buyer = traderOf(bazaar, tick, player);
  const owner = traderOf(bazaar, tick, seller);
  tick.need(owner.stallOre > 0 && buyer.gold >= owner.stallPrice, "cannot_accept");
  buyer.gold -= owner.stallPrice;
  owner.gold += owner.stallPrice;
  buyer.ore += owner.stallOre;
  if (bug !== "dupe") owner.stallOre = 0;
  tick.sometimes(player !== seller, "traded");
}

export function endOfTick(bazaar: Bazaar, tick: Tick): void {
  bazaar.ticks += 1;
  tick.always(bazaar.traders.every(({ swords }) => swords.length <= BAG_SWORDS), "bags_fit");
  tick.progress("forged", bazaar.forged);
}
