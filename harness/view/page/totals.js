// How much of each kind there is over time, and how much of that the ledger does not explain.
import { byId, faint, html, redraw, table, tableRow } from "./dom.js";
import { lastUpTo } from "./lists.js";
import { StepPlot } from "./plot.js";
import { counted } from "./words.js";
/** @import { Total } from "./goods.js" */
/** @import { Run } from "./run.js" */

const MOST_KINDS = 100;

/** @param {bigint} unexplained */
export const unexplainedText = (unexplained) => (unexplained > 0n ? `${unexplained} from nowhere` : `${-unexplained} vanished`);

/** @param {Run} run @param {string} kind @param {Total[]} totals */
function kindRow(run, kind, totals) {
  const larger = (/** @type {bigint} */ a, /** @type {bigint} */ b) => (a > b ? a : b);
  const highest = totals.reduce((most, { held, unexplained }) => larger(most, larger(held, held - unexplained)), 0n);
  const plot = new StepPlot(-1, run.data.last_tick + 1, Number(highest));
  const faults = totals.filter((total, place) => place > 0 && total.unexplained !== totals[place - 1].unexplained);
  const cursor = plot.marks([0], "cursor");
  const picture = plot.view(`The total of ${kind} over time`,
    plot.marks(faults.map(({ tick }) => tick), "fault"),
    faults.length > 0 && plot.line(totals.map(({ tick, held, unexplained }) => [tick, Number(held - unexplained)]), "explained"),
    plot.line(totals.map(({ tick, held }) => [tick, Number(held)]), "held"),
    cursor);
  const now = html("span", {});
  const since = faults.length > 0 && html("div", { class: "bad" }, "books first off at ", run.tickButton(faults[0].tick, kind));
  return {
    element: tableRow({ class: faults.length > 0 && "minted" }, [kind, since], now, picture, String(highest)),
    show(/** @type {number} */ tick) {
      const { held, unexplained } = /** @type {Total} */ (lastUpTo(totals, tick));
      redraw(now, String(held), unexplained !== 0n && html("div", { class: "bad" }, unexplainedText(unexplained)));
      cursor.setAttribute("transform", `translate(${plot.x(tick) - plot.x(0)})`);
    },
  };
}

export class Totals {
  /** @param {Run} run */
  constructor(run) {
    const isOff = (/** @type {Total[]} */ totals) => Number(totals.some(({ unexplained }) => unexplained !== 0n));
    const kinds = [...(run.goods?.totals ?? [])].map(([kind, totals]) => ({ kind, totals, off: isOff(totals) }));
    kinds.sort((a, b) => b.off - a.off);
    this.rows = kinds.slice(0, MOST_KINDS).map(({ kind, totals }) => kindRow(run, kind, totals));
    const key = !run.data.has_ledger ? "The game keeps no ledger, so minted goods cannot be told from others."
      : kinds[0]?.off ? "The solid line is what everyone holds, and the dashed one what the game's ledger explains. Red marks the ticks at which they part."
      : "The game's ledger explains every change.";
    byId("totals").append(html("div", {},
      html("p", { class: "faint" }, key),
      table(["kind", "now", `from the start to tick ${run.data.last_tick}`, "most"], this.rows.map((row) => row.element)),
      kinds.length > MOST_KINDS && faint(`And ${counted(kinds.length - MOST_KINDS, "more kind")}.`)));
  }

  /** @param {number} tick */
  show(tick) {
    for (const row of this.rows) row.show(tick);
  }
}
