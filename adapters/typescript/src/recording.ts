/** One run's lines. They are numbered, so that a reader knows a whole tick and sees any loss. */
import type { Opening } from "./game.js";
import type { Results } from "./play.js";
import type { Recorder } from "./recorder.js";
import type { Action } from "./verbs.js";
import { stringify, type Fields } from "./wire.js";

const BUILD = "cairn-typescript 1.0";

export class Recording {
  private readonly storedEvents: unknown[];
  private ticks = 0;
  private lines = 0;
  private open: boolean;

  constructor(
    private readonly recorder: Recorder,
    private readonly id: string,
    declared: Fields,
    start: Opening,
  ) {
    this.storedEvents = declared.loot_events as string[];
    const names = { cairn: 1, cairn_run: id, run: id, build: BUILD, line: 1 };
    this.open = recorder.hasRoom;
    this.send([stringify({ ...names, ...declared, ...start, seed: String(start.seed) }, "header")]);
  }

  /** A tick that is let in is recorded whole, even past the backlog's limit. */
  beforeTick(actions: readonly (Action | undefined)[]): void {
    const lines = actions.flatMap((action) => (action ? [this.line(action, action.do)] : []));
    if (!this.recorder.hasRoom) this.stop("salvaged");
    this.send(lines);
  }

  afterTick(actions: readonly (Action | undefined)[], { events, holdings_changed }: Results): void {
    const lines: string[] = [];
    for (const event of events) {
      if (event.event === "reject" && actions[event.index as number]) {
        const index = actions.slice(0, event.index as number).filter(Boolean).length;
        lines.push(this.line({ event: "reject", index }));
      } else if (this.storedEvents.includes(event.event)) {
        lines.push(this.line(event));
      }
    }
    if (holdings_changed) lines.push(this.line({ holdings_changed }));
    this.send([...lines, this.line({ line: this.lines + lines.length + 1 })]);
    this.ticks += 1;
  }

  crash(): void {
    this.send([this.line({ unanswered: true })]);
    this.ticks += 1;
    this.stop("crashed");
  }

  stop(reason: string): void {
    if (this.open) this.send([this.line({ stop: reason, line: this.lines + 1 })]);
    this.open = false;
  }

  private send(lines: readonly string[]): void {
    this.lines += lines.length;
    if (this.open) this.recorder.write(this.id, lines);
    else this.recorder.drop(lines.length);
  }

  private line(members: Fields, root?: string): string {
    return stringify({ cairn_run: this.id, ...members, tick: this.ticks }, root);
  }
}
