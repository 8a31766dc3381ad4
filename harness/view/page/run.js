// A run's data, and the buttons that lead to its ticks and its items.
import { html } from "./dom.js";
import { scalarText } from "./film.js";
import { Goods } from "./goods.js";

export const RARITIES = ["common", "uncommon", "rare", "epic", "unique"];

export class Run {
  /** @param {RunData} data */
  constructor(data) {
    this.data = data;
    this.isTorn = data.verdict === "torn" || data.verdict === "damaged";
    this.stories = new Map(data.stories?.map((story) => [story.key, story]));
    this.goods = data.goods && new Goods(data.goods, data.has_ledger);
    /** The game's own random ids, as JSON, and the numbers that they go by. */
    this.numbers = new Map(data.own_ids?.map((id, place) => [scalarText(id), place + 1]));
  }

  /** "1:10.6", or nothing for a game in turns. @param {number} tick */
  clock(tick) {
    if (this.data.tick_ns === 0) return "";
    const tenths = Math.floor((tick * this.data.tick_ns) / 1e8);
    return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
  }

  /** A place in RARITIES. @param {string} key */
  rarity(key) {
    return Math.max(RARITIES.indexOf(this.stories.get(key)?.rarity ?? ""), 0);
  }

  /** @param {number} tick @param {string} place Tells it from its neighbours, for the focus. */
  tickButton(tick, place = "") {
    const attributes = { class: "when", "data-tick": tick, "data-key": `${place} tick ${tick}`, title: this.clock(tick) || undefined };
    return html("button", attributes, `tick ${tick}`);
  }

  /** @param {string} key @param {string} text @param {string} place */
  itemButton(key, text, place = "") {
    return html("button", { class: `item ${RARITIES[this.rarity(key)]}`, "data-item": key, "data-key": `${place} item ${key}` }, text);
  }

  /** "#9 Iron Sword" @param {Lot} lot */
  nameOf({ id, kind, name }) {
    return `${id && `#${id} `}${name || this.stories.get(id || kind)?.name || kind}`;
  }
}
