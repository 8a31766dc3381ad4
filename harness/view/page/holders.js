// The table of who holds what, with this tick's changes marked.
import { byId, faint, field, html, redraw, table, tableRow } from "./dom.js";
import { holdingAt, isChange } from "./goods.js";
import { abridged } from "./lists.js";
import { counted, matcher, signed } from "./words.js";
/** @import { Move } from "./goods.js" */
/** @import { Run } from "./run.js" */

const MOST_HOLDERS = 50;
const MOST_LOTS = 40;

/** @param {Run} run @param {Move} move */
function lotView(run, { track, before, after }) {
  const text = `${run.nameOf(track)}${after > 1n || (after === 1n && before > 0n && before !== after) ? ` ×${after}` : ""}`;
  return html("span", { class: after === 0n ? "lot gone" : "lot", title: track.rolls || undefined },
    run.itemButton(track.key, text, track.holder),
    after !== before && html("mark", { class: after > before ? "up" : "down" }, signed(after - before)));
}

/** @param {Run} run @param {number} tick */
export function showHolders(run, tick) {
  const query = field("holder-filter").value;
  const matches = matcher(query);
  const isListed = (/** @type {Move} */ { track, before, after }) =>
    before + after > 0n && (!query || matches(`${track.holder}; ${run.nameOf(track)}; ${track.kind}`));
  const holders = (run.goods?.holders ?? [])
    .map(([name, tracks]) => ({ name, lots: tracks.map((track) => holdingAt(track, tick)).filter(isListed) }))
    .filter(({ lots }) => lots.length > 0);
  const rows = abridged(holders, MOST_HOLDERS, ({ lots }) => lots.some(isChange)).map(({ name, lots }) => {
    const shown = abridged(lots, MOST_LOTS, isChange).map((move) => lotView(run, move));
    const rest = lots.length > shown.length && faint(`and ${lots.length - shown.length} more, which the filter finds`);
    return tableRow({ class: lots.some(isChange) && "changed" }, name, [...shown, rest]);
  });
  redraw(byId("holders"),
    rows.length > 0 ? table(["holder", "holds"], rows) : faint(query ? "Nothing matches." : "Nobody holds anything."),
    holders.length > rows.length && faint(`And ${counted(holders.length - rows.length, "more holder")}, which the filter finds.`));
}
