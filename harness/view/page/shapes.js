// One shape of a game's drawing, as SVG.
import { svg } from "./dom.js";

/** @typedef {(kind: string) => string} Palette */

const TEXT_COLOUR = "#f2f4f7";

/** Black or white, whichever is easier to read on it. @param {string} colour "#rrggbb" */
function inkOn(colour) {
  const light = (/** @type {number} */ place) => ((parseInt(colour.slice(place, place + 2), 16) / 255 + 0.055) / 1.055) ** 2.4;
  return 0.2126 * light(1) + 0.7152 * light(3) + 0.0722 * light(5) > 0.179 ? "#000" : "#fff";
}

/** In the middle of a box, and small enough for it. @param {string} text @param {number[]} box x, y, w, h @param {string} colour Of the box. */
function labelIn(text, [x, y, w, h], colour) {
  const size = Math.min(0.66 * h, (1.45 * w) / text.length);
  return text && svg("text", { x: x + w / 2, y: y + h / 2, "font-size": size, fill: inkOn(colour), class: "within" }, text);
}

/** On whatever lies beneath. @param {string} text @param {number} x @param {number} y @param {number} size @param {string} anchor */
export function caption(text, x, y, size, anchor, fill = TEXT_COLOUR) {
  return text && svg("text", { x, y, "font-size": size, "stroke-width": size / 4, "text-anchor": anchor, fill, class: "caption" }, text);
}

/** @param {Shape} shape @param {Palette} colourOf */
function tiles({ x = 0, y = 0, w = 1, h = 1, rows = [], kinds = {} }, colourOf) {
  const outlines = new Map(Object.keys(kinds).map((glyph) => [glyph, ""]));
  rows.forEach((glyphs, row) => [...glyphs].forEach((glyph, column) => {
    if (outlines.has(glyph)) outlines.set(glyph, `${outlines.get(glyph)}M${column}.02 ${row}.02h.96v.96h-.96z`);
  }));
  const paths = [...outlines].map(([glyph, d]) => svg("path", { d, fill: colourOf(kinds[glyph]) }));
  return svg("g", { transform: `translate(${x} ${y}) scale(${w} ${h})` }, paths);
}

/** @param {Shape} shape @param {Palette} colourOf @param {number} textSize For what has no size of its own. @returns {Child[]} */
export function shapeParts(shape, colourOf, textSize) {
  const { kind = "", label = "", x = 0, y = 0, w = 1, h = 1, r = 0.5 } = shape;
  const fill = colourOf(kind);
  const box = [Math.min(x, x + w), Math.min(y, y + h), Math.abs(w), Math.abs(h)];
  switch (shape.shape) {
    case "rect":
      return [svg("rect", { x: box[0], y: box[1], width: box[2], height: box[3], rx: Math.min(box[2], box[3]) / 8, fill }), labelIn(label, box, fill)];
    case "circle":
      return [svg("circle", { cx: x, cy: y, r: Math.abs(r), fill }), labelIn(label, [x - r, y - r, 2 * r, 2 * r], fill)];
    case "line":
      return [svg("line", { x1: x, y1: y, x2: x + w, y2: y + h, stroke: fill }), caption(label, x + w / 2, y + h / 2, textSize, "middle")];
    case "text":
      return [caption(label, x, y + h / 2, box[3], "start", kind ? fill : undefined)];
    case "tiles":
      return [tiles(shape, colourOf), caption(label, x, y + textSize / 2, textSize, "start")];
  }
}

/** The middle of its lower edge. @param {Shape} shape */
export function footOf({ shape, x = 0, y = 0, w = 1, h = 1, r = 0.5 }) {
  return shape === "circle" ? [x, y + r] : [x + w / 2, y + h];
}
