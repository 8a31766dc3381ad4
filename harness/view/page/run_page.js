// The page of one run: the panels that its game has something for, kept at the player's tick.
import { byId, field, html, onPress, redraw } from "./dom.js";
import { findingView } from "./finding.js";
import { showHolders } from "./holders.js";
import { listenToKeys } from "./keys.js";
import { oddsView } from "./odds.js";
import { Picture } from "./picture.js";
import { Player } from "./player.js";
import { Run } from "./run.js";
import { Steps } from "./steps.js";
import { StoryPanel } from "./story.js";
import { Totals } from "./totals.js";
import { Tree } from "./tree.js";

/** Shows a section, and a way to it. @param {string} name */
function reveal(name) {
  const section = byId(`${name}-section`);
  section.hidden = false;
  const button = html("button", { class: "control" }, section.dataset.name);
  button.addEventListener("click", () => {
    section.setAttribute("open", "");
    section.scrollIntoView();
    section.querySelector("summary")?.focus();
  });
  byId("sections").append(button);
}

/** Those that follow the tick. @param {Run} run */
function makePanels(run) {
  const { drawing, drawing_error: drawingError, state, rates } = run.data;
  /** @type {{show(tick: number): void}[]} */
  const panels = [];
  if (drawing) {
    reveal("picture");
    redraw(byId("drawing-error"), drawingError && `The game failed to draw itself ${drawingError}`);
    panels.push(new Picture(run, drawing));
  }
  if (run.goods) {
    reveal("holders");
    reveal("totals");
    panels.push({ show: (tick) => showHolders(run, tick) }, new Totals(run));
  }
  if (rates?.length) {
    reveal("odds");
    redraw(byId("odds"), oddsView(rates));
  }
  if (state) {
    reveal("state");
    panels.push(new Tree(run, state));
  }
  byId("bare").hidden = panels.length > 0 || run.data.fatal_tick === 0;
  return panels;
}

/** @param {Run} run */
function showFinding(run) {
  reveal("finding");
  redraw(byId("finding"), ...findingView(run));
  const { first_tick: first, last_tick: last } = run.data;
  const tick = first ?? (run.isTorn ? last : null);
  if (tick === null) return;
  const marker = byId("marker");
  if (first === null) marker.title = marker.ariaLabel = "The log breaks off here";
  marker.hidden = false;
  marker.dataset.tick = String(tick);
  marker.style.left = `calc(8px + (100% - 16px) * ${Math.min(tick / Math.max(last, 1), 1)})`;
}

/** @param {RunData} data @returns {(link: URLSearchParams) => void} It goes to a link's tick. */
export function showRun(data) {
  const run = new Run(data);
  byId("run").hidden = false;
  if (data.verdict !== "match") showFinding(run);
  reveal("steps");
  const [steps, story] = [new Steps(run), new StoryPanel(run)];
  const panels = [...makePanels(run), story, steps];
  const player = new Player(run, (tick) => panels.forEach((panel) => panel.show(tick)));
  listenToKeys(player, steps, story);
  byId("holder-filter").addEventListener("input", () => showHolders(run, player.tick));
  onPress(byId("run"), ({ tick, item, shape }) => {
    if (tick !== undefined) player.goTo(Number(tick));
    if (item !== undefined) story.open(item, player.tick);
    if (shape === undefined) return;
    field("filter").value = shape;
    steps.filter();
  });
  return (link) => player.goTo(/^\d+$/.test(link.get("tick") ?? "") ? Number(link.get("tick")) : (data.first_tick ?? 0));
}
