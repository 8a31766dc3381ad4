// Elements are only ever given text, never markup, so no name in a run can become any.
/* exported byId, make, itemButton, tickButton, colourOf, playerColour, context2d */
/* global run, RARITIES, rarityOf, clockOf */

/** @template {HTMLElement} T @param {string} id @param {new () => T} type @returns {T} */
function byId(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`the page has no ${id}`);
}

/** @param {string} tag @param {string} className @param {...(Node | string)} children */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** A click on it opens the item's story. @param {string | number} key @param {?number} quantity */
function itemButton(key, quantity) {
  const item = run.stories[key]?.item;
  const label = `${item?.name ?? item?.def_id ?? key}${quantity && quantity > 1 ? ` ×${quantity}` : ""}`;
  const button = make("button", `item ${RARITIES[rarityOf([key])]}`, label);
  button.dataset.item = String(key);
  return button;
}

/** A click on it goes to that tick. @param {number} tick */
function tickButton(tick) {
  const button = make("button", "when", clockOf(tick));
  button.dataset.tick = String(tick);
  button.title = `tick ${tick}`;
  return button;
}

const palette = getComputedStyle(document.documentElement);

/** @param {string} name of a colour in the style sheet */
function colourOf(name) {
  return palette.getPropertyValue(`--${name}`);
}

/** @param {string} name such as "player 3" */
function playerColour(name) {
  return `hsl(${40 + ((Number(name.split(" ")[1]) * 107) % 280)} 70% 68%)`;
}

/** @param {HTMLCanvasElement} canvas */
function context2d(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}
