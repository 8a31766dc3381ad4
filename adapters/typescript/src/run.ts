/** One run of a game, played by cairn or by a live server. */
import type { Game, Start } from "./game.js";
import type { Recorder } from "./recorder.js";
import { Recording } from "./recording.js";
import { Rejected, Tick, present, type Entry, type Holdings } from "./tick.js";
import type { Action } from "./verbs.js";
import { mapValues, parse, stringify, withoutEmpty, type Fields } from "./wire.js";

/** The protocol's reply to a step. */
export interface Results {
  events: Fields[];
  holdings_changed?: Holdings;
  ledger?: Entry[];
  broken?: Tick["broken"];
  reached?: string[];
  progress?: Tick["measures"];
  finished?: boolean;
}

export class Run<S> {
  state: S;
  tick = new Tick();
  private held: Record<string, string> = {};
  private readonly recording?: Recording;

  constructor(
    private readonly game: Game<S>,
    given: Partial<Start> & Pick<Start, "seed">,
    recorder?: Recorder,
  ) {
    const start = { setup: {}, pack: game.declared.pack ?? {}, rules: 1, ...given };
    this.state = game.declared.start(start);
    const opening = this.opening();
    if (recorder) this.recording = new Recording(recorder, { ...game.declaration(), ...opening }, start);
  }

  /** Names a recorded run, for its clients' views. */
  get id(): string {
    return this.recording?.id ?? "";
  }

  get finished(): boolean {
    return this.game.declared.finished?.(this.state) ?? false;
  }

  step(sent: readonly Action[]): Results {
    const actions = sent.map((action) => this.game.read(action));
    this.recording?.beforeTick(actions);
    let results: Results;
    try {
      actions.forEach((action, index) => this.play(index, action));
      results = this.closeTick();
    } catch (error) {
      this.recording?.crash();
      throw error;
    }
    this.recording?.afterTick(actions, results);
    return results;
  }

  /** Ends the recording. */
  stop(): void {
    this.recording?.stop(this.finished ? "finished" : "stopped");
  }

  reject(index: number, reason: string): void {
    this.tick.emit("reject", { index, reason });
  }

  /** The whole holdings, against which the next tick's changes are told. */
  opening(): { holdings?: Holdings } {
    this.held = {};
    return this.game.declared.holdings ? { holdings: this.changedHoldings() } : {};
  }

  closeTick(): Results {
    this.game.declared.endOfTick?.(this.state, this.tick);
    const { events, ledger, broken, reached, measures: progress } = this.tick;
    this.tick = new Tick();
    const changed = this.changedHoldings();
    return { events, ...withoutEmpty({ holdings_changed: changed, ledger, broken, reached, progress, finished: this.finished }) };
  }

  private changedHoldings(): Holdings {
    const before = this.held;
    this.held = mapValues(this.game.declared.holdings?.(this.state) ?? {}, (listed) => stringify(present(listed)));
    const changed: Holdings = {};
    for (const holder of Object.keys({ ...before, ...this.held })) {
      const now = this.held[holder] ?? "[]";
      if (now !== (before[holder] ?? "[]")) changed[holder] = parse(now) as Holdings[string];
    }
    return changed;
  }

  private play(index: number, action: Action | undefined): void {
    if (!action) return this.reject(index, "malformed");
    const { player, do: verb, ...args } = action;
    const play = this.game.verbs.get(verb)?.play;
    if (!play) throw new TypeError(`the verb ${verb} has no function, so only serveLoop can play it`);
    try {
      play(this.state, this.tick, player, args);
    } catch (error) {
      if (!(error instanceof Rejected)) throw error;
      this.reject(index, error.reason);
    }
  }
}
