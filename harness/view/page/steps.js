// The list of actions and events, with its filter, and their marks along the scrubber.
import { byId, field, html, onPress, redraw } from "./dom.js";
import { allAt, countUpTo, lastUpTo } from "./lists.js";
import { isAction, ticksView } from "./rows.js";
import { RARITIES } from "./run.js";
import { counted, matcher } from "./words.js";
/** @import { Run } from "./run.js" */

const REACH = 40; // The rows that are listed on either side of the current tick, at first.

/** @param {Row} row */
const isLoot = (row) => !isAction(row) && row.kind !== "event";

export class Steps {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.list = byId("steps");
    this.rows = run.data.rows;
    this.tick = 0;
    this.reach = { earlier: REACH, later: REACH };
    byId("filters").addEventListener("input", () => this.filter());
    onPress(this.list, ({ more }) => {
      if (more !== "earlier" && more !== "later") return;
      const fromBottom = this.list.scrollHeight - this.list.scrollTop;
      this.reach[more] += 10 * REACH;
      this.draw();
      if (more === "earlier") this.list.scrollTop = this.list.scrollHeight - fromBottom;
    });
    this.drawMarks();
  }

  /** @param {Row} row */
  rarityOf(row) {
    return row.items.reduce((best, { key }) => Math.max(best, this.run.rarity(key)), 0);
  }

  /** One text for each of its items, with what that item's story says of this tick. @param {Row} row */
  textsOf(row) {
    const own = [row.text, row.kind === "rejected" ? `rejected ${row.reason}` : "", row.whole].join("; ");
    return [own, ...row.items.map(({ key, text }) => {
      const story = this.run.stories.get(key);
      return [own, text, story?.kind, ...allAt(story?.chapters ?? [], row.tick).map((chapter) => chapter.text)].join("; ");
    })];
  }

  filter() {
    const [query, choice] = [field("filter").value.trim(), field("choice").value];
    /** @type {Record<string, (row: Row) => boolean>} */
    const choices = { all: () => true, actions: isAction, rejected: (row) => row.kind === "rejected", loot: isLoot };
    const isChosen = choices[choice] ?? ((row) => this.rarityOf(row) >= RARITIES.indexOf(choice));
    const chosen = this.run.data.rows.filter(isChosen);
    const matching = (/** @type {(text: string) => boolean} */ matches) => chosen.filter((row) => this.textsOf(row).some(matches));
    this.rows = query ? matching(matcher(query)) : chosen;
    if (this.rows.length === 0) this.rows = matching(matcher(query, true));
    byId("no-steps").hidden = this.rows.length > 0 || !query;
    this.drawMarks();
    this.show(this.tick);
  }

  drawMarks() {
    const canvas = /** @type {HTMLCanvasElement} */ (byId("marks"));
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const palette = getComputedStyle(canvas);
    const colours = RARITIES.map((name) => palette.getPropertyValue(`--${name}`));
    pen.clearRect(0, 0, canvas.width, canvas.height);
    const marks = this.rows.filter(isLoot).map((row) => ({ tick: row.tick, rarity: this.rarityOf(row) }));
    for (const { tick, rarity } of marks.sort((a, b) => a.rarity - b.rarity)) {
      pen.fillStyle = colours[rarity];
      pen.fillRect((tick / Math.max(this.run.data.last_tick, 1)) * (canvas.width - 3), 20 - 5 * rarity, 3, canvas.height);
    }
    pen.fillStyle = palette.getPropertyValue("--note");
    for (const { tick } of this.rows.filter((row) => row.kind === "fault")) {
      pen.fillRect((tick / Math.max(this.run.data.last_tick, 1)) * (canvas.width - 7), 0, 7, canvas.height / 2);
    }
  }

  draw() {
    const { rows, tick } = this;
    const begin = countUpTo(rows, tick - 1);
    const [first, end] = [Math.max(begin - this.reach.earlier, 0), Math.min(countUpTo(rows, tick), begin + 10 * REACH) + this.reach.later];
    const shown = rows.slice(first, end);
    const list = ticksView(this.run, shown, tick);
    if (allAt(rows, tick).length === 0) {
      const quiet = html("li", { class: "tick now quiet" }, html("span", {}, `tick ${tick}`), html("span", {}, "nothing listed"));
      list.insertBefore(quiet, list.children[new Set(rows.slice(first, begin).map((row) => row.tick)).size] ?? null);
    }
    const more = (/** @type {string} */ side, /** @type {number} */ count) =>
      html("button", { class: "more", "data-more": side, "data-key": side, hidden: count <= 0 }, `Show more of ${counted(count, `${side} row`)}`);
    redraw(this.list, more("earlier", first), list, more("later", rows.length - end));
    redraw(byId("step-count"), rows.length === this.run.data.rows.length ? counted(rows.length, "row") : `${rows.length} of ${counted(this.run.data.rows.length, "row")}`);
  }

  /** @param {number} tick */
  show(tick) {
    this.tick = tick;
    this.reach = { earlier: REACH, later: REACH };
    this.draw();
    const now = /** @type {HTMLElement} */ (this.list.querySelector(".now"));
    this.list.scrollTop = now.offsetTop - Math.max(this.list.clientHeight - now.offsetHeight, 0) / 2;
  }

  /** The nearest tick that way with a listed row, or else this one. @param {1 | -1} way @param {boolean} onlyLoot */
  neighbour(way, onlyLoot) {
    const rows = onlyLoot ? this.rows.filter(isLoot) : this.rows;
    return (way > 0 ? rows[countUpTo(rows, this.tick)] : lastUpTo(rows, this.tick - 1))?.tick ?? this.tick;
  }
}
