// Stated odds against those seen, with intervals.
import { faint, html, svg, table, tableRow } from "./dom.js";
import { counted } from "./words.js";

const MOST_RATES = 200;

/** @param {number} chance */
const percent = (chance) => `${chance < 1e-12 ? 0 : Number((100 * chance).toPrecision(3))}%`;

/** Each has a scale of its own, so that a rare drop can be read too. @param {Rate} rate */
function rateRow({ table: name, kind, stated, draws, hits, interval: [low, high], fits }) {
  const end = Math.min(1.15 * Math.max(high, stated ?? 0), 1);
  const x = (/** @type {number} */ chance) => `${3 + (94 * chance) / end}%`;
  const plot = svg("svg", { class: "rate", role: "img", "aria-label": `${percent(low)} to ${percent(high)}` },
    svg("line", { class: "axis", x1: x(0), x2: x(end), y1: 12, y2: 12 }),
    svg("line", { class: "interval", x1: x(low), x2: x(high), y1: 12, y2: 12 }),
    svg("circle", { class: "seen", cx: x(hits / draws), cy: 12, r: 4 }),
    stated !== null && svg("line", { class: "stated", x1: x(stated), x2: x(stated), y1: 1, y2: 23 }),
    svg("text", { x: x(0), y: 35 }, "0%"), svg("text", { x: x(end), y: 35, "text-anchor": "end" }, percent(end)));
  return tableRow({ class: fits ? "fits" : "misfit" },
    [kind, faint(` from ${name}`), !fits && html("div", { class: "bad" }, "does not fit")],
    stated === null ? faint("none") : percent(stated),
    [percent(hits / draws), html("div", { class: "faint" }, `${hits.toLocaleString("en")} of ${counted(draws, "draw")}`)],
    `${percent(low)} to ${percent(high)}`, plot);
}

/** @param {Rate[]} rates */
export function oddsView(rates) {
  return html("div", { class: "odds" },
    html("p", { class: "faint" }, "The dot is the rate that was seen, and the bar the interval of chances that could have given it. The yellow stroke is the stated chance, which belongs within the bar."),
    table(["drop", "stated", "seen", "interval", "stated against seen"], rates.slice(0, MOST_RATES).map(rateRow)),
    rates.length > MOST_RATES && faint(`And ${counted(rates.length - MOST_RATES, "more drop")}.`));
}
