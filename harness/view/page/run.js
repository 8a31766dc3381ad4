// The recorded run, and what it was like at any tick.
"use strict";
/* exported run, RARITIES, lastAtOrBefore, valueAt, placeAt, namesOf, rarityOf, clockOf */

/**
 * @typedef {{affix_id: string, stat: string, value: number}} Affix
 * @typedef {{name?: string, def_id: string, rarity?: string, item_level?: number,
 *   base?: Record<string, number>, affixes?: Affix[]}} Item
 * @typedef {{item: Item, chapters: {tick: number, text: string, draws: string[]}[]}} Story
 * @typedef {{tick: number, kind: string, who: string, items: string[], quantity: ?number,
 *   text: string}} LootEvent
 * @typedef {{map: string[], tile: number, enemies: {glyph: string, health: number}[]}} Scenery
 * @typedef {[number, number][]} Stacks Ids and quantities.
 * @typedef {{status: string, max_health: number, worn: Stacks, bag: Stacks, stash: Stacks}} Gear
 * @typedef {{x: number, y: number, chest: boolean, items: Stacks}} Pile
 */

/**
 * @type {{title: string, origin: string, ticks: number, tick_ns: number, state_stride: number,
 *   verdict: string, first_tick: ?number, report: string, scenery: ?Scenery,
 *   paths: Record<string, number[]>, tracks: Record<string, unknown[]>, timeline: LootEvent[],
 *   stories: Record<string, Story>}}
 */
const run = JSON.parse(document.getElementById("data")?.textContent ?? "");

const RARITIES = ["common", "uncommon", "rare", "epic", "unique"];

// Paths come as steps from one bend to the next.
for (const steps of Object.values(run.paths)) {
  for (let i = 3; i < steps.length; i++) steps[i] += steps[i - 3];
}

/**
 * The last of `count` entries whose tick is not after `tick`, or -1.
 * @param {number} count @param {(entry: number) => number} tickOf @param {number} tick
 */
function lastAtOrBefore(count, tickOf, tick) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (tickOf(middle) <= tick) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** @param {string} track @param {number} tick */
function valueAt(track, tick) {
  const changes = run.tracks[track];
  return changes[2 * lastAtOrBefore(changes.length / 2, (i) => Number(changes[2 * i]), tick) + 1];
}

/** Null when the body is not there. @param {string} body @param {number} tick */
function placeAt(body, tick) {
  const bends = run.paths[body];
  const bend = 3 * lastAtOrBefore(bends.length / 3, (i) => bends[3 * i], tick);
  if (bend < 0 || tick > bends[bends.length - 3]) return null;
  const [since, x, y, until = since + 1, nextX = x, nextY = y] = bends.slice(bend, bend + 6);
  const share = (tick - since) / (until - since);
  return { x: x + share * (nextX - x), y: y + share * (nextY - y) };
}

/** Such as "player 1", "player 2". @param {object} all @param {string} kind */
function namesOf(all, kind) {
  const names = Object.keys(all).filter((name) => name.startsWith(`${kind} `));
  return names.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

/** The highest among some items, as a place in RARITIES. @param {(string | number)[]} keys */
function rarityOf(keys) {
  const rank = (/** @type {string | number} */ key) => RARITIES.indexOf(run.stories[key]?.item.rarity ?? "");
  return keys.map(rank).reduce((a, b) => Math.max(a, b), 0);
}

/** @param {number} tick */
function clockOf(tick) {
  if (run.tick_ns === 0) return String(tick);
  const tenths = Math.floor((tick * run.tick_ns) / 1e8);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
