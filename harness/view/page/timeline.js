// The loot events, as a list and as marks along the scrubber.
/* exported Timeline */
/* global run, RARITIES, lastAtOrBefore, rarityOf, byId, make, itemButton, tickButton, colourOf, context2d */

class Timeline {
  constructor() {
    this.list = byId("timeline", HTMLOListElement);
    this.entries = run.timeline.map((event) => {
      const items = make("span", "", ...event.items.map((key) => itemButton(key, event.quantity)));
      const what = make("span", "faint", event.text || `${event.kind}${event.who ? ` · ${event.who}` : ""} `);
      const row = make("li", "", tickButton(event.tick), make("span", "", what, items));
      const ids = event.items.map((key) => `${run.stories[key].item.def_id} ${run.stories[key].item.rarity ?? ""}`);
      const words = `${what.textContent} ${items.textContent} ${ids}`.toLowerCase();
      return { tick: event.tick, rarity: rarityOf(event.items), row, words };
    });
    this.shown = this.entries;
    /** @type {HTMLElement | undefined} */
    this.current = undefined;
  }

  /** @param {string} text @param {number} leastRarity */
  filter(text, leastRarity) {
    const wanted = text.trim().toLowerCase();
    this.shown = this.entries.filter((entry) => entry.rarity >= leastRarity && entry.words.includes(wanted));
    this.list.replaceChildren();
    for (const entry of this.shown) this.list.append(entry.row);
    if (this.shown.length === 0) this.list.append(make("p", "faint", "No loot event matches."));
    this.drawMarks();
  }

  drawMarks() {
    const canvas = byId("marks", HTMLCanvasElement);
    [canvas.width, canvas.height] = [1600, 40];
    const pen = context2d(canvas);
    for (const { tick, rarity } of [...this.shown].sort((a, b) => a.rarity - b.rarity)) {
      pen.fillStyle = colourOf(RARITIES[rarity]);
      pen.fillRect((tick / Math.max(run.ticks - 1, 1)) * (canvas.width - 3), 28 - 7 * rarity, 3, 40);
    }
  }

  /** @param {number} tick */
  placeOf(tick) {
    return lastAtOrBefore(this.shown.length, (i) => this.shown[i].tick, tick);
  }

  /** @param {number} tick */
  show(tick) {
    const row = this.shown[this.placeOf(tick)]?.row;
    if (row === this.current) return;
    this.current?.classList.remove("now");
    row?.classList.add("now");
    this.current = row;
    if (row && !this.list.matches(":hover")) this.list.scrollTop = row.offsetTop - this.list.clientHeight / 2;
  }

  /** @param {number} tick */
  nextAfter(tick) {
    return this.shown[this.placeOf(tick) + 1]?.tick ?? tick;
  }

  /** @param {number} tick */
  lastBefore(tick) {
    return this.shown[this.placeOf(tick - 1)]?.tick ?? tick;
  }
}
