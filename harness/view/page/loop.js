// A gain loop, drawn as a ring of its exchanges around its profit.
import { faint, html, svg } from "./dom.js";
/** @import { Run } from "./run.js" */

const RADIUS = 36; // In hundredths of the box.

/** @param {number} turn Clockwise from the top, in whole turns. */
const onRing = (turn) => [50 + RADIUS * Math.sin(2 * Math.PI * turn), 50 - RADIUS * Math.cos(2 * Math.PI * turn)];

/** @param {number} turn */
function arrow(turn) {
  const [x, y] = onRing(turn);
  return svg("path", { d: "M-1.6 -2.2L1.6 0L-1.6 2.2z", transform: `translate(${x} ${y}) rotate(${360 * turn})` });
}

/** @param {Run} run @param {GainLoop} loop */
export function loopView(run, { exchanges, profit, rounds }) {
  const count = exchanges.length;
  const stops = exchanges.map(({ times, spent, made }, place) => {
    const [x, y] = onRing(place / count);
    return html("li", { style: `left: ${x}%; top: ${y}%` },
      faint(`${place + 1}. ${times === 1 ? "once" : `${times} times`}`), html("div", {}, `${spent} → ${made}`));
  });
  const ring = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("circle", { cx: 50, cy: 50, r: RADIUS }), exchanges.map((_, place) => arrow((place + 0.5) / count)));
  const [a, b, c, d] = rounds.map((tick, place) => run.tickButton(tick, `round ${place}`));
  return [
    html("h3", {}, "The loop"),
    html("div", { class: "loop", style: `height: ${Math.max(260, 64 * count)}px` },
      ring, html("ol", {}, stops), html("p", { class: "profit" }, "each round gains", html("strong", {}, profit))),
    html("p", {}, "This run goes round it twice: from ", a, " to ", b, ", and from ", c, " to ", d, "."),
  ];
}
