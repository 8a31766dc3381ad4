// The explanation that the page of a finding opens on.
import { faint, html, table, tableRow } from "./dom.js";
import { holdingAt, isChange } from "./goods.js";
import { abridged, allAt, countUpTo } from "./lists.js";
import { loopView } from "./loop.js";
import { isAction, linesView, ticksView } from "./rows.js";
import { ruleOf } from "./rules.js";
import { sidesView } from "./sides.js";
import { unexplainedText } from "./totals.js";
import { counted, matcher, signed } from "./words.js";
/** @import { Track } from "./goods.js" */
/** @import { Run } from "./run.js" */

const MOST_TICKS = 16;
const MOST_ROWS_OF_A_TICK = 12;
const MOST_LOTS = 12;

/** The goods that the report names or, if it names none, those that changed. @param {Run} run @param {number} tick @returns {Track[]} */
function suspectsOf(run, tick) {
  const told = run.data.lines.filter(({ label }) => label === "broken").map(({ text }) => text).join("\n");
  const tracks = run.goods?.tracks ?? [];
  const ids = new Set(told.match(/(?<=#)[\w-]+/g));
  const kinds = new Set([...(run.goods?.totals.keys() ?? [])].filter((kind) => told.includes(kind) && matcher(kind)(told)));
  const changed = new Set(run.goods?.movesAt(tick).map(({ track }) => track.key));
  const choices = [tracks.filter(({ id }) => ids.has(id)), tracks.filter(({ kind }) => kinds.has(kind)), tracks.filter(({ key }) => changed.has(key))];
  return choices.find((choice) => choice.length > 0) ?? [];
}

/** A short run whole; of a long one, the last ticks that touched the goods in question. @param {Run} run @param {number} tick @param {Track[]} suspects */
function stepsView(run, tick, suspects) {
  const rows = run.data.rows.slice(0, countUpTo(run.data.rows, tick));
  const ticksOf = (/** @type {{tick: number}[]} */ list) => [...new Set(list.map((each) => each.tick))];
  const keys = new Set(suspects.map(({ key }) => key));
  const mentions = (/** @type {Row} */ row) => row.items.some(({ key }) => keys.has(key));
  const all = ticksOf(rows);
  const touching = ticksOf([...rows.filter(mentions), ...suspects.flatMap(({ moves }) => moves)]).filter((each) => each >= 0 && each < tick);
  const acted = ticksOf(rows.filter(isAction));
  const [chosen, which] = all.length <= MOST_TICKS ? [all, ""]
    : acted.length <= MOST_TICKS ? [[...acted, ...touching], "Ticks in which nobody acted are left out."]
    : touching.length > 0 ? [touching, "These are the last ticks that touched the goods in question."]
    : [acted.slice(-5), "These are the last ticks in which anyone acted."];
  const shown = [...new Set([...chosen, tick])].sort((a, b) => a - b).slice(-MOST_TICKS - 1).flatMap((each) => {
    const own = allAt(rows, each);
    const matters = (/** @type {Row} */ row) => mentions(row) || (each === tick && row.kind !== "loot");
    return own.length <= MOST_ROWS_OF_A_TICK ? own : abridged(own, each === 0 ? MOST_ROWS_OF_A_TICK / 3 : MOST_ROWS_OF_A_TICK, matters);
  });
  return shown.length > 0 && [
    html("h3", {}, "The steps that lead to it"),
    shown.length < rows.length && html("p", { class: "faint" }, `${which} The list of steps has ${counted(rows.length - shown.length, "more row")}.`),
    ticksView(run, shown, tick),
  ];
}

/** @param {Run} run @param {number} tick @param {Track[]} suspects */
function heldView(run, tick, suspects) {
  const { goods } = run;
  if (!goods || tick === run.data.fatal_tick) return false;
  const tracks = new Set([...suspects, ...goods.movesAt(tick).map(({ track }) => track)]);
  const held = [...tracks].map((track) => holdingAt(track, tick)).filter(({ before, after }) => before + after > 0n);
  const rows = abridged(held, MOST_LOTS, isChange).map(({ track, before, after }) => tableRow({},
    track.holder, [run.itemButton(track.key, run.nameOf(track), track.holder), track.rolls && faint(` ${track.rolls}`)], String(before), String(after),
    after === before ? faint("none") : html("mark", { class: after > before ? "up" : "down" }, signed(after - before))));
  const minted = [...goods.totals.keys()].filter((kind) => goods.mintedAt(kind, tick) !== 0n).slice(0, MOST_LOTS);
  return rows.length > 0 && [
    html("h3", {}, `Held before and after tick ${tick}`),
    table(["holder", "goods", "before", "after", "change"], rows),
    held.length > rows.length && faint(`And ${held.length - rows.length} more, under Holdings.`),
    ...minted.map((kind) => html("p", { class: "bad" }, `${kind}: ${unexplainedText(goods.mintedAt(kind, tick))}, with no entry in the game's ledger.`)),
  ];
}

/** @param {Run} run @returns {(Child | Child[])[]} */
export function findingView(run) {
  const { verdict, summary, property, first_tick: tick, lines, sides = [], loop } = run.data;
  const isShownBelow = (/** @type {Line} */ { label }) =>
    ["action", "event"].includes(label) || (loop && ["loop", "rounds"].includes(label)) || (sides.length > 0 && ["recorded", "replayed", "keyframe", "differs"].includes(label));
  const isAdvice = (/** @type {Line} */ { label }) => ["if meant", "next", "note"].includes(label);
  const rule = { label: "the rule", text: ruleOf(verdict === "diverged" ? verdict : property || verdict, run.data.conservation_name) };
  const suspects = tick === null ? [] : suspectsOf(run, tick);
  return [
    html("p", { class: "headline" }, summary),
    linesView([rule, ...lines.filter((line) => !isShownBelow(line) && !isAdvice(line))]),
    verdict === "diverged" && html("p", { class: "notice" }, "This page plays the replay: what today's game makes of the log's actions. From the difference on, that is not what was recorded."),
    run.isTorn && html("p", { class: "notice" }, `The log breaks off after tick ${run.data.last_tick}. To salvage what is there: `,
      html("code", {}, "cairn export LOG | cairn import - -o salvaged.cairn")),
    sides.map((each) => sidesView(run, each)),
    loop && loopView(run, loop),
    tick !== null && verdict !== "diverged" && stepsView(run, tick, suspects),
    tick !== null && !loop && heldView(run, tick, suspects),
    linesView(lines.filter(isAdvice)),
    html("details", {}, html("summary", { class: "faint" }, "The report as text"), html("pre", {}, run.data.report)),
  ];
}
