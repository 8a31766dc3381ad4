/** What a game declares about itself. */
import { types } from "node:util";
import { Clock } from "./clock.js";
import type { Dice } from "./dice.js";
import { Folder } from "./life.js";
import { Play } from "./play.js";
import { Constants, type Snapshot } from "./snapshot.js";
import { HASH_SCHEME, States, type Class } from "./state.js";
import { Strays } from "./strays.js";
import type { Holdings, Tick } from "./tick.js";
import type { Action, Argument } from "./verbs.js";
import { mapValues, withoutEmpty, type Fields } from "./wire.js";
import type { Awaitable, Work } from "./work.js";

/** What a log holds of a start. */
export interface Opening {
  seed: bigint;
  setup: Fields;
  pack: Record<string, string>;
  rules: number;
}

export interface Start extends Opening {
  /** Empty when the run begins, and kept across its restarts. */
  readonly folder: string;
  readonly restarts: number;
  /** Takes the entries that a restart makes, as for a restocked shop. */
  readonly tick: Tick;
}

/** The values that are worth trying now, by verb and argument. */
export type Choices = Record<string, Record<string, readonly unknown[]>>;

interface Drawing {
  width: number;
  height: number;
  shapes: readonly object[];
  legend?: Record<string, string>;
}

/** `start` makes a run's state, of type S. The README describes the rest. */
export interface Declaration<S> {
  name: string;
  start(start: Start): Awaitable<S>;
  holdings?(state: S): Awaitable<Holdings | ReadonlyMap<string, Holdings[string]>>;
  ledger?: boolean;
  endOfTick?(state: S, tick: Tick): unknown;
  finished?(state: S): Awaitable<boolean>;
  choices?(state: S): Awaitable<Choices>;
  close?(state: S): unknown;
  suggest?(state: S, dice: Dice, players: number): Awaitable<Action[][]>;
  observe?(state: S, player: number): unknown;
  draw?(state: S): Awaitable<Drawing>;
  world?(dice: Dice): Awaitable<Partial<Pick<Opening, "setup" | "pack">>>;
  players?: readonly number[];
  lootEvents?: readonly string[];
  checks?: readonly string[];
  situations?: readonly string[];
  odds?: Record<string, Record<string, number>>;
  pack?: Record<string, string>;
  opaque?: readonly string[];
  classes?: readonly Class[];
  transient?: readonly string[];
  save?: boolean;
  freshProcess?: boolean;
  restart?: boolean;
  durable?: boolean | readonly string[];
  concurrent?: boolean;
  declares?: Fields;
}

type Rule<S, Args> = (state: S, tick: Tick, player: number, args: Args) => unknown;

interface Verb<S> {
  play: Rule<S, Fields> | null;
  args: Record<string, Argument<unknown>>;
  atomic: boolean;
}

function isPlayer(value: unknown): boolean {
  return typeof value === "number" && value >>> 0 === value;
}

export class Game<S> {
  readonly verbs = new Map<string, Verb<S>>();
  readonly states: States;
  readonly saves: boolean;
  private schema: unknown;

  constructor(readonly declared: Declaration<S>) {
    for (const player of declared.players ?? []) {
      if (!isPlayer(player)) throw new RangeError(`players holds ${JSON.stringify(String(player))}, which is no whole number from 0 to 2^32-1`);
    }
    this.states = new States(declared.classes ?? [], declared.transient ?? [], declared.opaque ?? []);
    this.saves = declared.save ?? true;
    this.schema = declared.declares?.state_schema;
  }

  /** A game with its own loop gives null for `play`. */
  verb<Args>(name: string, play: Rule<S, Args> | null, args?: { [Key in keyof Args]: Argument<Args[Key]> }, { atomic = false } = {}): this {
    this.verbs.set(name, { play: play as Rule<S, Fields> | null, args: args ?? {}, atomic });
    return this;
  }

  /** The action with just the declared arguments, or undefined if it does not fit its verb. */
  read(sent: Action): Action | undefined {
    const verb = this.verbs.get(sent.do);
    if (!verb || !isPlayer(sent.player)) return undefined;
    const args = mapValues(verb.args, (argument, key) => argument.read(sent[key] ?? null));
    return Object.values(args).includes(undefined) ? undefined : { player: sent.player, do: sent.do, ...args };
  }

  /** `isDriven` is false for a game that owns its loop, which can neither be loaded nor be stopped at a call. */
  *declaration(isDriven = true): Work<Fields> {
    const { name, holdings, ledger, checks, suggest, observe, draw, world, players, situations, odds, pack, opaque } = this.declared;
    const { restart, durable, concurrent = [...this.verbs.values()].some(({ play }) => types.isAsyncFunction(play)) } = this.declared;
    const save = this.saves && isDriven;
    const verbs = Array.from(this.verbs, ([name, { args, atomic }]) => ({
      name,
      args: Object.entries(args).map(([name, { declared }]) => ({ name, ...declared })),
      ...withoutEmpty({ atomic }),
    }));
    const offers = { save, keep: save, holdings, ledger, check: checks, held: checks, suggest, observe, draw, world, faults: isDriven };
    const tick_ns = 1000 * (Clock.simulated?.tickMicroseconds ?? 0);
    yield* this.survey();
    return {
      game: name,
      verbs,
      can: [...Object.keys(withoutEmpty(offers)), "trace", "skip_hash", "environment"],
      loot_events: this.declared.lootEvents ?? [],
      hash_scheme: HASH_SCHEME,
      state_schema: this.schema,
      ...withoutEmpty({ players, checks, situations, odds, pack, opaque, fresh_process: this.declared.freshProcess }),
      ...withoutEmpty({ automatic_save: save, tick_ns, restart, durable, concurrent }),
      ...this.declared.declares,
    };
  }

  /**
   * Types are gone at run time, so the schema is the shape of the state that seed 0 starts with.
   * If that holds more than data, a second start shows what of it belongs to no run.
   * @internal
   */
  *survey(): Work<void> {
    if (this.schema !== undefined) return;
    this.schema = "unknown";
    if (!this.saves || this.declared.freshProcess) return;
    const { states } = this;
    let first: Snapshot | undefined;
    yield* this.tryStart((state) => {
      if (states.encode(state, "hash").simple) this.schema = states.schema(state);
      else if (Strays.serving) first = states.keep(state);
    });
    if (first) {
      yield* this.tryStart((state) => {
        states.constants = Constants.between(first as Snapshot, states.keep(state));
        this.schema = states.schema(state);
      });
    }
  }

  private *tryStart(look: (state: S) => void): Work<void> {
    const play = new Play(this, new Folder());
    try {
      try {
        yield* play.begin({ seed: 0n, setup: {}, pack: this.declared.pack ?? {}, rules: 1 });
        look(play.state);
      } finally {
        yield* play.end();
      }
    } catch {
      // A real start will report it.
    }
    play.folder.remove();
  }
}
