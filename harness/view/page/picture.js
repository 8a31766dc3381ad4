// The game's own drawing of the current tick, with a legend.
import { byId, field, html, redraw, svg } from "./dom.js";
import { Film } from "./film.js";
import { caption, footOf, shapeParts } from "./shapes.js";
import { inNaturalOrder } from "./words.js";
/** @import { Run } from "./run.js" */

const COLOURS = ["#7cc4ff", "#ffc857", "#8fe0a8", "#ff9d8a", "#d9a8ff", "#6fe0dc", "#f7a8d0", "#c8d96f"];
const PLAIN_COLOUR = "#aab2bf";

export class Picture {
  /** @param {Run} run @param {Reel[]} reels */
  constructor(run, reels) {
    this.run = run;
    this.film = new Film(reels);
    this.tick = 0;
    /** For kinds without a colour in the legend. @type {Map<string, string>} */
    this.chosen = new Map([["", PLAIN_COLOUR]]);
    /** For each element, all that it was made from. @type {string[]} */
    this.sources = [];
    byId("show-ids").addEventListener("input", () => this.show(this.tick));
  }

  /** @param {Drawing} drawing @param {string} kind */
  colourOf({ legend }, kind) {
    if (Object.hasOwn(legend, kind) && /^#[\da-f]{6}$/i.test(legend[kind])) return legend[kind];
    if (!this.chosen.has(kind)) this.chosen.set(kind, COLOURS[(this.chosen.size - 1) % COLOURS.length]);
    return /** @type {string} */ (this.chosen.get(kind));
  }

  /** @param {Drawing} drawing @param {Shape} shape */
  shapeView(drawing, shape) {
    const number = this.run.numbers.get(JSON.stringify(shape.id));
    const id = number ? `#${number}` : shape.id;
    const textSize = Math.max(drawing.width / 60, drawing.height / 36);
    const [x, y] = footOf(shape);
    const title = [id, shape.kind].filter(Boolean).join(" · ");
    return svg("g", { "data-shape": id },
      title && svg("title", {}, title),
      shapeParts(shape, (kind) => this.colourOf(drawing, kind), textSize),
      id && field("show-ids").checked && caption(id, x, y + textSize / 2, textSize, "middle"));
  }

  /** @param {Drawing} drawing */
  showLegend(drawing) {
    const forms = new Map(drawing.shapes.flatMap(({ shape, kind = "", kinds = {} }) =>
      [kind, ...Object.values(kinds)].map((each) => /** @type {const} */ ([each, shape]))));
    forms.delete("");
    redraw(byId("legend"), [...forms.keys()].sort(inNaturalOrder).map((kind) =>
      html("li", {}, html("span", { class: `swatch ${forms.get(kind)}`, style: `background: ${this.colourOf(drawing, kind)}` }), kind)));
  }

  /** @param {number} tick */
  show(tick) {
    this.tick = tick;
    const drawn = /** @type {Drawing | null} */ (this.film.around(tick).after);
    const drawing = drawn ?? { width: 100, height: 1, shapes: [], legend: {} };
    const canvas = byId("picture");
    canvas.setAttribute("viewBox", `0 0 ${drawing.width} ${drawing.height}`);
    const setting = JSON.stringify([drawing.width, drawing.height, drawing.legend, field("show-ids").checked]);
    const sources = drawing.shapes.map((shape) => setting + JSON.stringify(shape));
    const shown = [...canvas.children];
    drawing.shapes.forEach((shape, place) => {
      if (place >= shown.length) canvas.append(this.shapeView(drawing, shape));
      else if (sources[place] !== this.sources[place]) shown[place].replaceWith(this.shapeView(drawing, shape));
    });
    for (const element of shown.slice(sources.length)) element.remove();
    this.sources = sources;
    this.showLegend(drawing);
  }
}
