/** Answers for a run's state: its hash, its JSON and its snapshots. */
import { Clock } from "./clock.js";
import { isAnythingWrapped } from "./fallible.js";
import type { Play } from "./play.js";
import type { Snapshot } from "./snapshot.js";
import type { States } from "./state.js";

interface Kept<S> {
  state: S;
  tick: number;
  snapshot: Snapshot;
}

export class Saves<S> {
  private readonly slots = new Map<number, Kept<S>>();

  constructor(
    private readonly states: States,
    private readonly play: Play<S>,
  ) {}

  hash(): string | undefined {
    return this.play.paused > 0 ? undefined : this.states.hash(this.play.state, this.play.folder.used);
  }

  save(): { state: unknown; unsaved?: string } {
    const { play } = this;
    if (play.paused > 0) return { state: null, unsaved: "state: an action is held" };
    const { saved, simple } = this.states.encode(play.state, "save", play.folder.used);
    return { state: saved, unsaved: this.troubleWith(simple && !Clock.simulated ? undefined : this.snapshot()) };
  }

  keep(slot: number): { unsaved?: string } {
    const snapshot = this.snapshot();
    const unsaved = this.troubleWith(snapshot);
    if (unsaved) this.slots.delete(slot);
    else this.slots.set(slot, { state: this.play.state, tick: this.play.report.number, snapshot });
    return { unsaved };
  }

  restore(slot: number): void {
    const kept = this.slots.get(slot);
    if (!kept) throw new RangeError(`slot ${slot} holds nothing in this run`);
    this.play.resumeAt(kept.tick);
    kept.snapshot.restore();
    this.play.state = kept.state;
  }

  load(saved: unknown): void {
    if (Clock.simulated) throw new TypeError("only `keep` can restore simulated time");
    this.play.state = this.states.load(saved, this.play.state);
  }

  private snapshot(): Snapshot {
    return this.states.keep(this.play.state, { time: Clock.simulated?.time });
  }

  private troubleWith(snapshot?: Snapshot): string | undefined {
    if (this.play.waiting > 0) return "state: an action has begun and not ended";
    if (snapshot?.unsaved) return snapshot.unsaved;
    if (isAnythingWrapped()) return "state: the game has a store";
    return this.play.folder.used && "start.folder: files";
  }
}
