/** A state, and the playing of its ticks. */
import { Clock } from "./clock.js";
import { awaitedFlights, flights } from "./flights.js";
import type { Choices, Game, Opening, Start } from "./game.js";
import { Ended, Life, type Folder } from "./life.js";
import { Overlap } from "./overlap.js";
import { Strays } from "./strays.js";
import { Task, type Fault, type Stage } from "./task.js";
import { Report, present, type Entry, type Holdings } from "./tick.js";
import type { Action } from "./verbs.js";
import { parse, stringify, withoutEmpty, type Fields } from "./wire.js";
import { call, type Work } from "./work.js";

/** The protocol's reply to a step. */
export interface Results {
  events: Fields[];
  holdings_changed?: Holdings;
  ledger?: Entry[];
  broken?: Report["broken"];
  held?: string[];
  reached?: string[];
  progress?: Report["measures"];
  finished?: boolean;
  choices?: Choices;
  calls?: string[][];
  waiting?: number;
  paused?: number;
  stopped?: boolean;
}

export interface Interference {
  faults?: readonly Fault[];
  release?: number;
}

export class Play<S> implements Stage {
  state!: S;
  report = new Report();
  readonly life = new Life();
  readonly ticksLast = Clock.simulated !== undefined;
  /** Is given the reply when cairn stops the game in the midst of a step. */
  onStop?: (results: Results) => void;
  private readonly strays = Strays.serving;
  private readonly overlap = this.strays && new Overlap(this.strays, this.life);
  /** This tick's actions, and last its end. */
  private tasks: Task[] = [];
  private abandoned: Task[] = [];
  private told = new Map<string, string>();
  private hasState = false;

  constructor(
    private readonly game: Game<S>,
    readonly folder: Folder,
  ) {}

  get waiting(): number {
    return this.overlap?.unfinished.length ?? 0;
  }

  get paused(): number {
    return this.overlap?.held.length ?? 0;
  }

  /** Gives the entries that the start made. */
  *begin(opening: Opening, restarts = 0, ticks = 0): Work<Entry[]> {
    const { folder } = this;
    if (this.strays) Life.served = this.life;
    Clock.simulated?.begin(opening.seed, restarts, ticks);
    this.report = new Report(ticks);
    const starting = new Task(this, 0);
    starting.concluded = true;
    // These are no members, since a game may put its Start into its state.
    const more = { restarts, tick: starting.tick, get folder() { return folder.path; } };
    this.state = yield* call("start", () => this.game.declared.start(Object.assign(Object.create(more) as Start, opening)));
    this.hasState = true;
    return starting.ledger;
  }

  /** Unwinds what is unfinished, and closes what is open. Only the game's own `close` can make it fail. */
  *end(): Work<void> {
    const { life, strays, game: { declared } } = this;
    this.abandonAll();
    life.over = true;
    for (const task of this.abandoned) task.resume();
    if (strays && (this.abandoned.length > 0 || awaitedFlights().length > 0)) {
      yield { until: () => strays.untilIdle(() => false, true) };
      strays.forgetFailure();
    }
    flights.clear();
    yield* closeAll([...life.loans.values()]);
    try {
      if (this.hasState && declared.close) yield* call("close", () => declared.close?.(this.state));
    } finally {
      yield* closeAll(life.stores);
    }
  }

  /** Goes on from a state that has been put back. */
  resumeAt(tick: number): void {
    this.abandonAll();
    this.report = new Report(tick);
  }

  /** The whole holdings, against which the next tick's changes are told. */
  *opening(): Work<{ holdings?: Holdings; choices?: Choices }> {
    const undoDraws = Clock.simulated?.markChance();
    this.report = new Report(this.report.number);
    const holdings = this.game.declared.holdings && this.goodsOf((this.told = yield* this.holdings()).keys());
    const choices = yield* this.choices();
    undoDraws?.();
    return { holdings, choices };
  }

  /** An action that did not fit its verb is undefined. */
  *step(actions: readonly (Action | undefined)[], interference: Interference = {}): Work<Results> {
    try {
      const tasks = this.openTick(actions, interference.faults);
      if (this.overlap && interference.release !== undefined) yield* this.overlap.release(interference.release);
      for (const task of tasks) yield* this.act(task);
      return yield* this.closeTick();
    } catch (error) {
      for (const task of this.tasks) task.concluded = true;
      this.resumeAt(this.report.number + 1);
      throw this.life.over ? new Ended() : error;
    }
  }

  openTick(actions: readonly (Action | undefined)[], faults: readonly Fault[] = []): Task[] {
    this.tasks = [...actions, undefined].map((action, index) => new Task(this, index, action, faults.filter((fault) => fault.action === index)));
    this.overlap?.beginTick(this.tasks.at(-1) as Task);
    return this.tasks.slice(0, -1);
  }

  *closeTick(): Work<Results> {
    const { told: before, game: { declared }, overlap } = this;
    const passing = this.tasks.at(-1) as Task;
    if (declared.endOfTick) yield* this.perform(passing, () => declared.endOfTick?.(this.state, passing.tick));
    else passing.outcome = { threw: false };
    if (overlap) yield* overlap.endTick();
    if (this.life.over) throw new Ended();
    const results = this.results();
    this.report = new Report(this.report.number + 1);
    if (this.paused > 0) return results;
    const undoDraws = Clock.simulated?.markChance();
    if (declared.holdings) this.told = yield* this.holdings();
    const changed = changedHolders(before, this.told);
    if (changed.length > 0) results.holdings_changed = this.goodsOf(changed);
    if (yield* this.finished()) results.finished = true;
    if (declared.choices) results.choices = yield* this.choices();
    undoDraws?.();
    return results;
  }

  *finished(): Work<boolean> {
    const { declared } = this.game;
    return Boolean(declared.finished && (yield* call("finished", () => declared.finished?.(this.state))));
  }

  stop(): void {
    const results = this.results();
    this.abandonAll();
    this.life.over = true;
    this.onStop?.({ ...results, stopped: true });
  }

  private abandonAll(): void {
    this.abandoned.push(...(this.overlap?.abandonAll() ?? []));
  }

  private results(): Results {
    const { report: { events, ledger, broken, held, reached, measures: progress }, waiting, paused, tasks } = this;
    const calls = tasks.some(({ places }) => places.length > 0) && tasks.map(({ places }) => places);
    return { events, ...withoutEmpty({ ledger, broken, held, reached, progress, calls, waiting, paused }) };
  }

  private *choices(): Work<Choices | undefined> {
    const { declared } = this.game;
    return declared.choices && (yield* call("choices", () => declared.choices?.(this.state)));
  }

  private *holdings(): Work<Map<string, string>> {
    const given = (yield* call("holdings", () => this.game.declared.holdings?.(this.state))) ?? {};
    const held = new Map<string, string>();
    for (const [holder, listed] of given instanceof Map ? given : Object.entries(given)) {
      held.set(String(holder), stringify(present(listed), `holdings["${holder}"]`));
    }
    return held;
  }

  private goodsOf(holders: Iterable<string>): Holdings {
    return Object.fromEntries(Array.from(holders, (holder) => [holder, parse(this.told.get(holder) ?? "[]") as Holdings[string]]));
  }

  private *act(task: Task): Work<void> {
    if (!task.action) return this.report.reject(task.index, "malformed");
    const { player, do: verb, ...args } = task.action;
    const play = this.game.verbs.get(verb)?.play;
    if (!play) throw new TypeError(`the verb ${verb} has no function, so only serveLoop can play it`);
    yield* this.perform(task, () => play(this.state, task.tick, player, args));
  }

  private *perform(task: Task, callback: () => unknown): Work<void> {
    if (this.life.over) throw new Ended();
    if (this.overlap?.isNeededFor(task)) return yield* this.overlap.play(task, callback);
    try {
      yield* call(task.name, this.overlap ? () => task.enter(callback) : callback);
      task.outcome = { threw: false };
    } catch (error) {
      task.outcome = { threw: true, error };
    }
    task.conclude();
  }
}

function changedHolders(before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): string[] {
  const changed: string[] = [];
  before.forEach((held, holder) => held !== (after.get(holder) ?? "[]") && changed.push(holder));
  after.forEach((held, holder) => held !== "[]" && !before.has(holder) && changed.push(holder));
  return changed;
}

/** The latest first. The game may have closed any of them already, so an error is no fault. */
function* closeAll(closers: readonly (() => unknown)[]): Work<void> {
  for (const close of [...closers].reverse()) {
    try {
      yield* call("the closing of a store", close);
    } catch {
      continue;
    }
  }
}
