// One item's way from hand to hand, and all that was told of it.
import { byId, faint, html, onPress, redraw } from "./dom.js";
import { countUpTo, grouped } from "./lists.js";
import { RARITIES } from "./run.js";
/** @import { Move } from "./goods.js" */
/** @import { Run } from "./run.js" */

const REACH = 50;
const WAY_REACH = 4;

/** Those near the tick. @template {{tick: number}} T @param {T[]} list @param {number} tick */
function near(list, tick, reach = REACH) {
  const first = Math.max(Math.min(countUpTo(list, tick) - reach, list.length - 2 * reach), 0);
  return list.slice(first, first + 2 * reach);
}

/** Who has it after each tick in which that changes. @param {Move[]} moves */
function handsOf(moves) {
  /** @type {Map<import("./goods.js").Track, bigint>} */
  const held = new Map();
  return [...grouped(moves, (move) => String(move.tick)).values()].map((own) => {
    for (const { track, after } of own) {
      if (after > 0n) held.set(track, after);
      else held.delete(track);
    }
    const hands = [];
    for (const [track, count] of held) {
      if (hands.push(`${track.holder}${count > 1n ? ` ×${count}` : ""}`) === 8) break;
    }
    const text = hands.join(" and ") + (held.size > hands.length ? ` and ${held.size - hands.length} more` : "");
    return { tick: own[0].tick, text: text || "gone", isDoubled: held.size > 1 && own[0].track.id !== "" };
  });
}

export class StoryPanel {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.panel = byId("story");
    /** @type {{key: string, lot?: Lot, hands: ReturnType<typeof handsOf>, opener: Element | null} | undefined} */
    this.shown = undefined;
    onPress(this.panel, (data) => "close" in data && this.close());
  }

  /** @param {string} key @param {number} tick */
  open(key, tick) {
    const moves = this.run.goods?.moves.filter((move) => move.track.key === key) ?? [];
    this.shown = { key, lot: moves[0]?.track, hands: handsOf(moves), opener: document.activeElement };
    this.panel.hidden = false;
    this.show(tick);
    this.panel.scrollTop = 0;
    this.panel.focus();
  }

  close() {
    if (this.panel.contains(document.activeElement) && this.shown?.opener instanceof HTMLElement) this.shown.opener.focus();
    this.panel.hidden = true;
    this.shown = undefined;
  }

  /** @param {number} now */
  show(now) {
    if (!this.shown) return;
    const { run, shown: { key, lot, hands } } = this;
    const story = run.stories.get(key);
    const { kind = key, rolls = "" } = story ?? lot ?? {};
    const name = run.nameOf(lot ?? { holder: "", kind, id: story?.has_id ? key : "", name: "", rolls });
    const ownId = lot?.id || story?.has_id ? run.data.own_ids?.[Number(key) - 1] : undefined;
    const facts = [kind, story?.rarity, rolls, typeof ownId === "string" && `the game's own id in this replay: ${ownId}`];
    const current = countUpTo(hands, now) - 1;
    const way = near(hands, now, WAY_REACH).map((hand) =>
      html("li", { class: `tick${hand === hands[current] ? " now" : ""}${hand.isDoubled ? " bad" : ""}` },
        hand.tick < 0 ? faint("at the start") : run.tickButton(hand.tick, "way"), html("div", {}, hand.text, hand.isDoubled && " at once")));
    const all = story?.chapters ?? [];
    const chapters = near(all, now, story?.has_id ? REACH : WAY_REACH).map(({ tick, text, draws }) =>
      html("li", { class: tick === now ? "tick now" : "tick" }, run.tickButton(tick, text), html("div", {}, text,
        draws.length > 0 && html("details", {}, html("summary", { class: "faint" }, "the draws behind it"), html("pre", {}, draws.join("\n"))))));
    redraw(this.panel,
      html("button", { class: "control", "data-close": "", "data-key": "close" }, "Close"),
      html("h2", { class: RARITIES[run.rarity(key)] }, name),
      html("p", { class: "faint" }, facts.filter(Boolean).join(" · ")),
      way.length > 0 && [html("h3", {}, "From hand to hand"), html("ol", { class: "way" }, way)],
      chapters.length > 0 && [html("h3", {}, "Its story"), html("ol", { class: "ticks" }, chapters)],
      (all.length > chapters.length || hands.length > way.length) && faint("Only the part near the current tick is listed."));
  }
}
