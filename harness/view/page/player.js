// Playback: the current tick, and the controls that change it.
import { byId, field, redraw } from "./dom.js";
/** @import { Run } from "./run.js" */

const LINK_DELAY_MS = 200; // Browsers refuse to change the address much more often.

export class Player {
  /** @param {Run} run @param {(tick: number) => void} show */
  constructor(run, show) {
    this.run = run;
    this.show = show;
    this.tick = -1;
    this.frame = 0; // Zero while it is paused.
    this.linkTimer = 0;
    this.speed = /** @type {HTMLSelectElement} */ (byId("speed"));
    for (const input of [field("scrubber"), field("tick")]) {
      input.max = String(run.data.last_tick);
      input.addEventListener("input", () => input.value && this.goTo(Number(input.value)));
    }
    field("tick").addEventListener("change", () => (field("tick").value = String(this.tick)));
    byId("play").addEventListener("click", () => this.playOrPause());
    byId("back").addEventListener("click", () => this.goTo(this.tick - 1));
    byId("forward").addEventListener("click", () => this.goTo(this.tick + 1));
  }

  /** @param {number} wanted */
  goTo(wanted) {
    const { last_tick: last, fatal_tick: fatal } = this.run.data;
    const tick = Math.min(Math.max(Math.floor(wanted), 0), last);
    if (tick === this.tick) return;
    this.tick = tick;
    field("scrubber").value = field("tick").value = String(tick);
    redraw(byId("clock"), [`of ${last}`, this.run.clock(tick)].filter(Boolean).join(" · "));
    for (const note of document.querySelectorAll(".as-of")) note.textContent = tick === fatal ? `before tick ${tick}, which never finished` : `after tick ${tick}`;
    this.show(tick);
    this.linkTimer ||= setTimeout(() => this.updateLink(), LINK_DELAY_MS);
  }

  updateLink() {
    this.linkTimer = 0;
    const link = new URLSearchParams(location.hash.slice(1));
    link.set("tick", String(this.tick));
    history.replaceState(null, "", `#${link}`);
  }

  playOrPause() {
    if (this.frame === 0) return this.play();
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    byId("play").textContent = "Play";
  }

  play() {
    const { last_tick: last, tick_ns: tickNs } = this.run.data;
    if (this.tick === last) this.goTo(0);
    byId("play").textContent = "Pause";
    let [before, owed] = [performance.now(), 0];
    const advance = (/** @type {number} */ now) => {
      owed += Math.min(Math.max(now - before, 0), 250) * (tickNs > 0 ? 1e6 / tickNs : 0.004) * Number(this.speed.value);
      before = now;
      this.goTo(this.tick + owed);
      owed %= 1;
      this.frame = requestAnimationFrame(advance);
      if (this.tick === last) this.playOrPause();
    };
    this.frame = requestAnimationFrame(advance);
  }

  /** @param {number} steps */
  changeSpeed(steps) {
    this.speed.selectedIndex = Math.min(Math.max(this.speed.selectedIndex + steps, 0), this.speed.length - 1);
  }
}
