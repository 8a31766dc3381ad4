// A small plot of a count that changes in steps.
import { svg } from "./dom.js";

const [WIDTH, HEIGHT] = [400, 40];

export class StepPlot {
  /** @param {number} start @param {number} end Of the axis. @param {number} highest */
  constructor(start, end, highest) {
    this.x = (/** @type {number} */ at) => Math.round(((at - start) / (end - start || 1)) * WIDTH);
    this.y = (/** @type {number} */ count) => Math.round(HEIGHT * (1 - Math.max(count, 0) / (highest || 1)));
  }

  /** @param {[number, number][]} points Each holds until the next. @param {string} style */
  line(points, style) {
    const steps = points.map(([at, count]) => `H${this.x(at)}V${this.y(count)}`).filter((step, place, all) => step !== all[place - 1]);
    return svg("path", { class: style, d: `M0 ${this.y(points[0][1])}${steps.join("")}H${WIDTH}` });
  }

  /** Upright lines. @param {number[]} places @param {string} style */
  marks(places, style) {
    return svg("path", { class: style, d: [...new Set(places.map(this.x))].map((x) => `M${x} -3V${HEIGHT + 3}`).join("") });
  }

  /** @param {string} label @param {...Child} parts */
  view(label, ...parts) {
    const box = `-3 -3 ${WIDTH + 6} ${HEIGHT + 6}`;
    return svg("svg", { class: "plot", viewBox: box, preserveAspectRatio: "none", role: "img", "aria-label": label }, ...parts);
  }
}
