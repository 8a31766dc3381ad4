// Both sides of a divergence, with the first difference marked.
import { html, table, tableRow } from "./dom.js";
import { rowView } from "./rows.js";
/** @import { Run } from "./run.js" */

const REACH = 6;

/** @param {Run} run @param {string} heading @param {Row[]} rows @param {number} marked The first that differs, or -1. */
function sideView(run, heading, rows, marked) {
  const first = Math.max(marked - REACH, 0);
  const end = Math.max(marked, REACH) + REACH;
  const mark = () => html("mark", { class: "down" }, "first difference");
  const views = rows.slice(first, end).map((row, place) => rowView(run, row, first + place === marked && mark()));
  const others = (/** @type {number} */ count) => count > 0 && html("li", { class: "faint" }, `${count} more`);
  return html("div", { class: "side" }, html("h4", {}, heading), html("ul", {},
    others(first), views, others(rows.length - end),
    marked === rows.length ? html("li", { class: "row" }, "nothing more ", mark()) : rows.length === 0 && html("li", { class: "faint" }, "no action and no loot")));
}

/** @param {Run} run @param {Sides} sides */
export function sidesView(run, { tick, recorded, replayed, first, fields }) {
  const differences = fields.map((field) => tableRow({}, html("code", {}, field.path), field.recorded, field.replayed));
  const ofState = fields.length > 0
    ? "The log holds the whole state of this tick, which differs in these fields."
    : "The actions and the loot agree, but the state does not. Of this tick's state the log holds only a hash.";
  return html("div", { class: "sides" },
    html("h3", {}, "Both sides at ", run.tickButton(tick, "sides")),
    (first || fields.length === 0) && html("div", { class: "pair" },
      sideView(run, "Recorded in the log", recorded, first?.[0] ?? -1),
      sideView(run, "Replayed by today's game", replayed, first?.[1] ?? -1)),
    !first && html("p", {}, ofState),
    fields.length > 0 && table(["field", "recorded", "replayed"], differences));
}
