/** One run's lines. A tick's results wait for the next tick's actions, to share their write. */
import { randomBytes } from "node:crypto";
import type { Start } from "./game.js";
import type { Recorder } from "./recorder.js";
import type { Results } from "./run.js";
import type { Action } from "./verbs.js";
import { stringify, type Fields } from "./wire.js";

const BUILD = "cairn-typescript 1.0";

export class Recording {
  readonly id = randomBytes(8).toString("hex");
  private readonly storedEvents: unknown[];
  private results: string[] = [];
  private ticks = 0;
  private open: boolean;

  constructor(
    private readonly recorder: Recorder,
    declared: Fields,
    start: Start,
  ) {
    this.storedEvents = declared.loot_events as string[];
    const names = { cairn: 1, cairn_run: this.id, run: this.id, build: BUILD };
    this.open = recorder.offer([stringify({ ...names, ...declared, ...start, seed: String(start.seed) })]);
    if (!this.open) recorder.droppedLines += 1;
  }

  beforeTick(actions: readonly (Action | undefined)[]): void {
    const lines = actions.flatMap((action) => (action ? [this.line(action)] : []));
    const chunk = this.results.concat(lines);
    if (this.open && (chunk.length === 0 || this.recorder.offer(chunk))) {
      this.results = [];
    } else {
      this.stop("salvaged");
      this.recorder.droppedLines += lines.length;
    }
  }

  afterTick(actions: readonly (Action | undefined)[], { events, holdings_changed }: Results): void {
    for (const event of events) {
      if (event.event === "reject" && actions[event.index as number]) {
        const index = actions.slice(0, event.index as number).filter(Boolean).length;
        this.results.push(this.line({ event: "reject", index }));
      } else if (this.storedEvents.includes(event.event)) {
        this.results.push(this.line(event));
      }
    }
    if (holdings_changed) this.results.push(this.line({ holdings_changed }));
    this.ticks += 1;
  }

  crash(): void {
    this.results.push(this.line({ unanswered: true }));
    this.ticks += 1;
    this.stop("crashed");
  }

  stop(reason: string): void {
    if (this.open) this.results.push(this.line({ stop: reason }));
    if (!this.open || !this.recorder.offer(this.results, true)) this.recorder.droppedLines += this.results.length;
    this.results = [];
    this.open = false;
  }

  private line(members: Fields): string {
    return stringify({ cairn_run: this.id, ...members, tick: this.ticks });
  }
}
