// The game's state as a tree that keeps its place and marks what has changed.
import { byId, faint, field, html, onPress, redraw } from "./dom.js";
import { Film, scalarText } from "./film.js";
import { abridged } from "./lists.js";
import { counted } from "./words.js";
/** @import { Run } from "./run.js" */

/** @typedef {Json | undefined} Part Undefined where there is none. */

const MOST_MEMBERS = 100;
const PREVIEW_LETTERS = 70;

/** @param {Part} value @returns {value is Record<string, Json>} */
const isBranch = (value) => typeof value === "object" && value !== null;

/** @param {Part} value @param {string} key */
const member = (value, key) => (isBranch(value) && Object.hasOwn(value, key) ? value[key] : undefined);

export class Tree {
  /** @param {Run} run @param {Reel[]} reels */
  constructor(run, reels) {
    this.run = run;
    this.film = new Film(reels);
    this.tick = 0;
    /** By path, the branches that the reader has opened or closed. @type {Map<string, boolean>} */
    this.opened = new Map();
    /** By path, how many members the reader has asked for. @type {Map<string, number>} */
    this.lengths = new Map();
    byId("only-changes").addEventListener("input", () => this.show(this.tick));
    onPress(byId("tree"), ({ open, close, more }) => {
      if (open !== undefined) this.opened.set(open, true);
      if (close !== undefined) this.opened.set(close, false);
      if (more !== undefined) this.lengths.set(more, 4 * (this.lengths.get(more) ?? MOST_MEMBERS));
      this.show(this.tick);
    });
  }

  /** A random id goes by its number here too. @param {string} key @param {Json} value */
  scalar(key, value) {
    const text = scalarText(value);
    const number = (text[0] === '"' || this.run.data.opaque.includes(key)) && this.run.numbers.get(text);
    return number ? `#${number}` : text;
  }

  /** @param {string} key */
  keyText(key) {
    const number = this.run.numbers.get(JSON.stringify(key));
    return number ? `#${number}` : key;
  }

  /** @param {string} key @param {Json} value @param {number} room @returns {string} */
  preview(key, value, room) {
    if (!isBranch(value)) return this.scalar(key, value);
    const isList = Array.isArray(value);
    let text = "";
    for (const [name, part] of isList ? value.entries() : Object.entries(value)) {
      text += text && ", ";
      if (text.length > room) {
        text += "…";
        break;
      }
      text += isList ? "" : `${this.keyText(String(name))}: `;
      text += this.preview(isList ? key : String(name), part, room - text.length);
    }
    return isList ? `[${text}]` : `{${text}}`;
  }

  /** @param {string} path @param {string} name Of the field that holds them. @param {Part} before @param {Record<string, Json>} after @returns {HTMLElement} */
  members(path, name, before, after) {
    const hasChanged = (/** @type {string} */ key) => member(before, key) !== member(after, key);
    const gone = isBranch(before) && before !== after ? Object.keys(before).filter((key) => !Object.hasOwn(after, key)) : [];
    const keys = Object.keys(after).concat(gone).filter((key) => !field("only-changes").checked || hasChanged(key));
    const shown = abridged(keys, this.lengths.get(path) ?? MOST_MEMBERS, hasChanged);
    return html("ul", {},
      shown.map((key) => this.node(`${path}/${JSON.stringify(key)}`, key, Array.isArray(after) ? name : key, member(before, key), member(after, key))),
      keys.length > shown.length && html("li", {}, html("button", { class: "more", "data-more": path, "data-key": `more ${path}` }, `Show more of ${counted(keys.length - shown.length, "other")}`)));
  }

  /** @param {string} path @param {string} key @param {string} name @param {Part} before @param {Part} after */
  node(path, key, name, before, after) {
    const label = this.keyText(key);
    const was = before === undefined ? "new" : before !== after && `${after === undefined ? "removed; " : ""}was ${this.preview(name, before, PREVIEW_LETTERS)}`;
    const attributes = { "data-path": path, class: before !== after && "changed" };
    if (!isBranch(after) || Object.keys(after).length === 0) {
      const value = after !== undefined && html("span", { class: "value" }, this.preview(name, after, 0));
      return html("li", attributes, html("span", { class: "key" }, label), value, was && html("mark", {}, was));
    }
    const size = Object.keys(after).length;
    const isOpen = this.opened.get(path) ?? (field("only-changes").checked || (path.lastIndexOf("/") === 0 && size <= 12));
    return html("li", attributes,
      html("button", { class: "key", "aria-expanded": String(isOpen), [isOpen ? "data-close" : "data-open"]: path, "data-key": path }, label),
      faint(Array.isArray(after) && `${size} in a list `, !isOpen && this.preview(name, after, PREVIEW_LETTERS)),
      was && html("mark", {}, before === undefined ? "new" : "changed"),
      isOpen && this.members(path, name, before ?? after, after));
  }

  /** @param {number} tick */
  show(tick) {
    this.tick = tick;
    const { before, after } = this.film.around(tick);
    const tree = isBranch(after) ? this.members("", "", before ?? after, after) : html("ul", {}, this.node("", "state", "", before ?? after, after));
    redraw(byId("tree"), tree.hasChildNodes() ? tree : faint("Nothing to show at this tick."));
  }
}
