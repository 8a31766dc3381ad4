// Actions and events as lists, tick by tick.
import { faint, html } from "./dom.js";
import { grouped } from "./lists.js";
/** @import { Run } from "./run.js" */

const MOST_ITEMS = 200;
const TAGS = { action: "", fault: "fault", event: "", loot: "", rejected: "rejected", missing: "only in the log", extra: "only in the replay" };

/** @param {Row} row */
export const isAction = (row) => ["action", "rejected", "fault"].includes(row.kind);

/** @param {Run} run @param {Row} row @param {Child} note */
export function rowView(run, row, note = null) {
  const items = row.items.slice(0, MOST_ITEMS).map(({ key, text }) => run.itemButton(key, text, `${row.tick} ${row.text}`));
  const tag = TAGS[row.kind] && html("strong", { class: "tag" }, TAGS[row.kind], row.reason && `: ${row.reason}`);
  return html("li", { class: `row ${row.kind}` },
    html("span", {}, row.text), " ", items,
    row.items.length > MOST_ITEMS && faint(`and ${row.items.length - MOST_ITEMS} more`),
    tag, note, row.whole && html("code", {}, row.whole));
}

/** @param {Run} run @param {Row[]} rows @param {number} marked The tick that stands out. */
export function ticksView(run, rows, marked) {
  const ticks = [...grouped(rows, (row) => String(row.tick)).values()].map((own) => {
    const { tick } = own[0];
    const isFatal = tick === run.data.fatal_tick;
    return html("li", { class: tick === marked ? "tick now" : "tick" },
      run.tickButton(tick),
      html("ul", {}, own.map((row) => rowView(run, row)), isFatal && html("li", { class: "bad" }, "The game did not finish this tick.")));
  });
  return html("ol", { class: "ticks" }, ticks);
}

/** The labelled lines of a report. @param {Line[]} lines */
export function linesView(lines) {
  const pairs = lines.flatMap(({ label, text }, place) => [
    (place === 0 || (label !== "" && label !== lines[place - 1].label)) && html("dt", {}, label),
    html("dd", {}, ["next", "stack", "stderr"].includes(label) ? html("code", {}, text) : text),
  ]);
  return lines.length > 0 && html("dl", {}, pairs);
}
