// The game's source, with each line marked by how it ran.
import { faint, html, table, tableRow } from "./dom.js";
import { counted } from "./words.js";

const MARKS = { accepted: "ran", rejected: "rejected", never: "never" };

/** @param {CoveredFile} file */
function linesView({ lines, text }) {
  const texts = text.replace(/\n$/, "").split(/\r?\n/);
  const numbers = text ? texts.map((_, place) => place + 1) : Object.keys(lines).map(Number);
  return html("div", { class: "source", tabindex: 0 }, numbers.map((number) => {
    const how = lines[number];
    return html("div", { class: how ?? false }, faint(String(number)), html("span", {}, how && MARKS[how]), html("code", {}, texts[number - 1]));
  }));
}

/** Its lines are made when it is first opened. @param {CoveredFile} file */
function fileView(file) {
  const all = Object.values(file.lines);
  const ran = all.filter((how) => how !== "never").length;
  return html("details", { "data-file": file.path }, html("summary", {}, file.path, " ", faint(`${ran} of ${counted(all.length, "line")}`)));
}

/** @param {HTMLElement} area @param {Coverage} coverage */
export function showSourceOnDemand(area, { files }) {
  area.addEventListener("toggle", ({ target }) => {
    const file = target instanceof HTMLElement && target.children.length === 1 && files.find(({ path }) => path === target.dataset.file);
    if (file) target.append(linesView(file));
  }, { capture: true });
}

/** @param {Coverage} coverage */
export function coverageViews({ lines, accepted, rejected, never_ran: idle, files }) {
  const rows = idle.map(({ name, path, line, touches_goods: touches }) => tableRow({}, name, `${path}:${line}`, touches && "touches goods"));
  return [
    html("p", {}, `Of ${counted(lines, "line")}, ${accepted} ran in an accepted action or outside any, ${rejected} only in rejected ones, and ${lines - accepted - rejected} never.`),
    rows.length > 0 && table(["function that never ran", "place", "note"], rows),
    ...files.map(fileView),
  ];
}
