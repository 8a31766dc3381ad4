// Playback: the current tick, and all the ways of changing it.
/* global run, clockOf, byId, CaveMap, Timeline, Holders, showStory */

const scrubber = byId("scrubber", HTMLInputElement);
const speed = byId("speed", HTMLSelectElement);
const playButton = byId("play", HTMLButtonElement);
const mapCanvas = byId("map", HTMLCanvasElement);
const caveMap = run.scenery ? new CaveMap(mapCanvas, run.scenery) : null;
const timeline = new Timeline();
const holders = new Holders();
const lastTick = Math.max(run.ticks - 1, 0);
const ticksPerMs = run.tick_ns > 0 ? 1e6 / run.tick_ns : 0.004;

let position = 0; // In ticks, with a fraction while it plays.
let nextFrame = 0; // Zero while it is paused.

/** @param {number} wanted */
function goTo(wanted) {
  position = Math.min(Math.max(wanted, 0), lastTick);
  const tick = Math.floor(position);
  const clock = byId("clock", HTMLAnchorElement);
  clock.textContent = `${run.tick_ns > 0 ? `${clockOf(tick)} · ` : ""}tick ${tick} of ${lastTick}`;
  clock.href = `#tick=${tick}`;
  scrubber.value = String(tick);
  caveMap?.draw(position);
  holders.show(tick);
  timeline.show(tick);
}

function pause() {
  cancelAnimationFrame(nextFrame);
  nextFrame = 0;
  playButton.textContent = "Play";
  goTo(Math.floor(position));
}

function play() {
  if (position >= lastTick) goTo(0);
  playButton.textContent = "Pause";
  let before = performance.now();
  const advance = (/** @type {number} */ now) => {
    goTo(position + Math.min(Math.max(now - before, 0), 250) * ticksPerMs * Number(speed.value));
    before = now;
    if (position >= lastTick) pause();
    else nextFrame = requestAnimationFrame(advance);
  };
  nextFrame = requestAnimationFrame(advance);
}

function playOrPause() {
  if (nextFrame === 0) play();
  else pause();
}

/** @param {number} steps */
function changeSpeed(steps) {
  speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + steps, 0), speed.length - 1);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const typing = event.target instanceof HTMLSelectElement || event.target === byId("filter", HTMLInputElement);
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const tick = Math.floor(position);
  const stride = event.shiftKey ? 100 : 1;
  /** @type {Record<string, () => void>} */
  const deeds = {
    " ": playOrPause,
    ArrowLeft: () => goTo(tick - stride),
    ArrowRight: () => goTo(tick + stride),
    Home: () => goTo(0),
    End: () => goTo(lastTick),
    n: () => goTo(timeline.nextAfter(tick)),
    p: () => goTo(timeline.lastBefore(tick)),
    "+": () => changeSpeed(1),
    "-": () => changeSpeed(-1),
    Escape: () => (byId("story", HTMLElement).hidden = true),
  };
  if (!Object.hasOwn(deeds, event.key)) return;
  event.preventDefault();
  deeds[event.key]();
}

/** @param {MouseEvent} event */
function onClick({ target }) {
  if (!(target instanceof HTMLElement)) return;
  if (target.dataset.item !== undefined) showStory(target.dataset.item);
  if (target.dataset.tick !== undefined) goTo(Number(target.dataset.tick));
}

function applyFilter() {
  timeline.filter(byId("filter", HTMLInputElement).value, Number(byId("rarity", HTMLSelectElement).value));
  timeline.show(Math.floor(position));
}

function followLink() {
  const linked = /tick=(\d+)/.exec(location.hash);
  goTo(linked ? Number(linked[1]) : (run.first_tick ?? 0));
}

function showVerdict() {
  const badge = byId("verdict", HTMLElement);
  badge.textContent = run.verdict;
  badge.classList.add(run.verdict);
  byId("finding", HTMLElement).hidden = run.verdict === "match";
  byId("report", HTMLElement).textContent = run.report;
  for (const id of ["marker", "go-to-finding"]) {
    byId(id, HTMLElement).hidden = run.first_tick === null;
    byId(id, HTMLElement).dataset.tick = String(run.first_tick);
  }
  byId("marker", HTMLElement).style.left = `calc(8px + (100% - 16px) * ${(run.first_tick ?? 0) / Math.max(lastTick, 1)})`;
}

document.title = `${run.title} · cairn`;
byId("title", HTMLElement).textContent = run.title;
byId("origin", HTMLElement).textContent = run.origin;
mapCanvas.hidden = caveMap === null;
scrubber.max = String(lastTick);
scrubber.oninput = () => goTo(Number(scrubber.value));
playButton.onclick = playOrPause;
byId("filters", HTMLElement).oninput = applyFilter;
addEventListener("keydown", onKey);
addEventListener("click", onClick);
addEventListener("hashchange", followLink);
showVerdict();
applyFilter();
followLink();
