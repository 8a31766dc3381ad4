/** Answers cairn's requests. */
import { inspect } from "node:util";
import { Clock } from "./clock.js";
import { coverage } from "./coverage.js";
import { Dice, traceDraws, type Draw } from "./dice.js";
import { isAnythingWrapped } from "./fallible.js";
import type { Game, Opening } from "./game.js";
import { Ended, Folder } from "./life.js";
import { standardLines, type Lines } from "./lines.js";
import { Play, type Interference, type Results } from "./play.js";
import * as real from "./real.js";
import { Saves } from "./saves.js";
import { socketLines } from "./socket.js";
import { Strays } from "./strays.js";
import type { Entry } from "./tick.js";
import type { Action } from "./verbs.js";
import { isObject, parse, stringify, type Fields } from "./wire.js";
import { call, finish, type Work } from "./work.js";

export interface Request extends Partial<Omit<Opening, "seed">>, Interference {
  op?: string;
  trace?: boolean;
  skip_hash?: boolean;
  seed?: string;
  folder?: string;
  restarts?: number;
  tick?: number;
  actions?: Action[];
  state?: unknown;
  slot?: number;
  random?: string;
  player?: number;
  players?: number;
  paths?: string[];
}

/**
 * Answers cairn until it hangs up. On standard streams, the game's prints go to standard error, and the process then ends.
 * With CAIRN_ADDRESS it connects there instead, and then returns. Async work needs the event loop, so a game that starts any
 * gets back a promise: if code follows, await it.
 */
export function serve<S>(game: Game<S>): void | Promise<void> {
  return finish(answerAll(new Session(game, true)));
}

function* answerAll<S>(session: Session<S>): Work<void> {
  for (let request; (request = session.receive()); ) yield* session.answer(request);
  yield* session.hangUp();
}

function environment(): object {
  const now = new Date(real.now());
  const { locale } = Intl.DateTimeFormat().resolvedOptions();
  return { now: Math.floor(now.getTime() / 1000), utc_offset: Math.round(-60 * now.getTimezoneOffset()) || 0, locale };
}

export class Session<S> {
  private readonly address = process.env.CAIRN_ADDRESS;
  private readonly lines: Lines = this.address ? socketLines(this.address) : standardLines();
  readonly strays = new Strays();
  /** It is there also if its start failed, since that may have opened something. */
  private living?: Play<S>;
  private started?: { play: Play<S>; saves: Saves<S>; restocked?: Entry[] };
  private folder?: Folder;
  /** What came after a step that was stopped. */
  private early?: { request?: Request };
  private draws?: Draw[];
  private skipsHash = false;

  constructor(
    readonly game: Game<S>,
    private readonly isDriven: boolean,
  ) {
    if (Clock.simulated) Clock.simulated.driven = true;
  }

  get play(): Play<S> {
    return this.run.play;
  }

  get returnsAtTheEnd(): boolean {
    return Boolean(this.address);
  }

  /** Undefined once cairn has hung up. */
  receive(): Request | undefined {
    const { early } = this;
    this.early = undefined;
    if (early) return early.request;
    for (let line; (line = this.lines.read()) !== undefined; ) {
      try {
        const request = parse(line);
        if (!isObject(request)) throw new SyntaxError("the request is no JSON object");
        traceDraws((this.draws = request.trace ? [] : undefined));
        this.skipsHash = Boolean(request.skip_hash);
        return request;
      } catch (error) {
        this.sendError(error);
      }
    }
    return undefined;
  }

  send(reply: object): void {
    this.lines.write(stringify(reply, "reply"));
  }

  sendError(error: unknown): void {
    this.send({ error: (error instanceof Error && error.stack) || `thrown: ${inspect(error)}` });
  }

  *answer(request: Request): Work<void> {
    try {
      this.send(yield* this.replyTo(request));
    } catch (error) {
      if (!(error instanceof Ended && this.early)) this.sendError(error);
    }
  }

  *start({ seed = "0", setup, pack, rules = 1, folder, restarts = 0, tick }: Request): Work<void> {
    yield* this.endLife();
    yield* this.strays.catchUp();
    yield* this.game.survey();
    if (restarts === 0) this.folder?.remove();
    if (restarts === 0 || !this.folder) this.folder = new Folder(folder);
    const play = (this.living = new Play(this.game, this.folder));
    play.onStop = (results) => this.stop(results);
    const entries = yield* play.begin({ seed: BigInt(seed), setup: setup ?? {}, pack: pack ?? {}, rules }, restarts, tick);
    this.started = { play, saves: new Saves(this.game.states, play), restocked: restarts > 0 && entries.length > 0 ? entries : undefined };
  }

  *opening(): Work<object> {
    const { play, restocked } = this.run;
    const fallible = (this.isDriven && isAnythingWrapped()) || undefined;
    return { ...(yield* play.opening()), ledger: restocked, fallible, draws: this.draws, ...coverage?.takeNews() };
  }

  stepReply(results: Results): object {
    const hash = this.game.saves && !this.skipsHash && !results.stopped ? this.run.saves.hash() : undefined;
    return Object.assign(results, { hash, draws: this.draws }, coverage?.takeNews());
  }

  *hangUp(): Work<void> {
    yield* this.endLife();
    this.folder?.remove();
    if (!this.returnsAtTheEnd) process.exit(0);
  }

  private get run(): NonNullable<Session<S>["started"]> {
    if (!this.started) throw new Error("no run has started");
    return this.started;
  }

  private *endLife(): Work<void> {
    const { living } = this;
    this.living = this.started = undefined;
    if (living) yield* living.end();
  }

  /** It waits for the next request where it is, so that nothing of the game unwinds if cairn means to kill it. */
  private stop(results: Results): void {
    this.send(this.stepReply(results));
    this.started = undefined;
    this.early = { request: this.receive() };
  }

  private *replyTo(request: Request): Work<object> {
    const { op, actions = [], slot } = request;
    const canLoad = this.game.saves && this.isDriven;
    if (op === "step") {
      yield* this.strays.catchUp();
      return this.stepReply(yield* this.play.step(actions.map((action) => this.game.read(action)), request));
    }
    if (op === "hello") return yield* this.hello();
    if (op === "environment") return environment();
    if (op === "source" && coverage) return coverage.source(request.paths);
    if (op === "start") {
      yield* this.start(request);
      return yield* this.opening();
    }
    if (op === "save" && this.game.saves) return this.run.saves.save();
    if (op === "keep" && canLoad) return this.run.saves.keep(slot ?? 0);
    if (op === "load" && canLoad) {
      if (slot === undefined) this.run.saves.load(request.state);
      else this.run.saves.restore(slot);
      return { ...(yield* this.play.opening()), draws: this.draws };
    }
    const undoDraws = Clock.simulated?.markChance();
    try {
      return yield* this.consult(request);
    } finally {
      undoDraws?.();
    }
  }

  private *hello(): Work<Fields> {
    const declared = yield* this.game.declaration(this.isDriven);
    return { protocol: 1, ...declared, can: [...(declared.can as string[]), ...(coverage ? ["coverage"] : [])], token: process.env.CAIRN_TOKEN };
  }

  /** The questions that change nothing. */
  private *consult({ op, player = 0, players = 1, random = "0" }: Request): Work<object> {
    const { declared } = this.game;
    if (op === "draw" && declared.draw) return { drawing: yield* call(op, () => declared.draw?.(this.play.state)) };
    if (op === "observe" && declared.observe) return { view: yield* call(op, () => declared.observe?.(this.play.state, player)) };
    if (op === "suggest" && declared.suggest) {
      return { ticks: yield* call(op, () => declared.suggest?.(this.play.state, new Dice(BigInt(random)), players)) };
    }
    if (op === "world" && declared.world) return { ...(yield* call(op, () => declared.world?.(new Dice(BigInt(random))))) };
    return { error: `this game does not answer the op ${stringify(op)}` };
  }
}
