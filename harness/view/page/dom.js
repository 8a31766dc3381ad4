// Elements are only ever given text, never markup, so no name in a run can become any.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/** With control characters spelt out, so that none can hide or reorder others. @param {string} text */
export function printable(text) {
  const spelt = (/** @type {string} */ letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, spelt);
}

/** @template {Element} T @param {T} element @param {Attributes} attributes @param {(Child | Child[])[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) {
    if (child) element.append(typeof child === "string" ? printable(child) : child);
  }
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {...(Child | Child[])} children */
export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {...(Child | Child[])} children */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {...(Child | Child[])} children */
export const faint = (...children) => html("span", { class: "faint" }, ...children);

/** @param {string[]} headings @param {Element[]} rows */
export function table(headings, rows) {
  const head = html("tr", {}, headings.map((heading) => html("th", { scope: "col" }, heading)));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, rows));
}

/** @param {Attributes} attributes @param {...(Child | Child[])} cells */
export const tableRow = (attributes, ...cells) => html("tr", attributes, cells.map((cell) => html("td", {}, cell)));

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no ${id}`);
  return element;
}

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** The data of the button that was pressed. @param {Element} area @param {(data: DOMStringMap) => void} respond */
export function onPress(area, respond) {
  area.addEventListener("click", ({ target }) => {
    const pressed = target instanceof Element && target.closest("button, [data-shape]");
    if (pressed) respond(/** @type {HTMLElement} */ (pressed).dataset);
  });
}

/** @param {Node} shown @param {Node} wanted */
function morph(shown, wanted) {
  if (shown.isEqualNode(wanted)) return;
  if (!(shown instanceof Element && wanted instanceof Element) || shown.tagName !== wanted.tagName) {
    shown.parentNode?.replaceChild(wanted, shown);
    return;
  }
  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && name !== "open") shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  morphChildren(shown, wanted);
}

/** @param {Element} shown @param {Element} wanted */
function morphChildren(shown, wanted) {
  const [old, fresh] = [[...shown.childNodes], [...wanted.childNodes]];
  fresh.forEach((node, place) => (place < old.length ? morph(old[place], node) : shown.append(node)));
  for (const node of old.slice(fresh.length)) node.remove();
}

/**
 * Changes only what differs, so that scrolling and selections stay. The focus stays with the
 * element of the same `data-key` or, if that is gone, within the area.
 * @param {HTMLElement} area @param {...(Child | Child[])} children
 */
export function redraw(area, ...children) {
  const hadFocus = area.contains(document.activeElement);
  const key = document.activeElement?.getAttribute("data-key");
  morphChildren(area, html("div", {}, ...children));
  if (!hadFocus) return;
  const same = [...area.querySelectorAll("button")].find((button) => button.dataset.key === key);
  if (same) {
    same.focus({ preventScroll: true });
  } else if (key || !area.contains(document.activeElement)) {
    if (!area.hasAttribute("tabindex")) area.tabIndex = -1;
    area.focus({ preventScroll: true });
  }
}
