/** Follows the timers and I/O that a served game starts and does not await, so that their effects and errors have a tick. */
import { createHook, executionAsyncId } from "node:async_hooks";
import { inspect } from "node:util";
import { Clock } from "./clock.js";
import { loopRunsDry, untilIdle, type Stir } from "./idle.js";
import { Ended } from "./life.js";
import { sleep, turn } from "./real.js";
import { Task } from "./task.js";
import { watchCalls, type Watcher, type Work } from "./work.js";

/** Counted in the timers' own delays and not by a clock, so that a busy machine waits for the same things. */
const PATIENCE_MS = 1000;
const POLLS_BEFORE_DOUBT = 200;
const MOST_SLEEPS_OUTSIDE_A_STEP = 10_000;
const CALLS_BACK_ONCE = /^(Timeout|Immediate|FSREQ.*|FILEHANDLECLOSEREQ|GET.*REQWRAP|.*CONNECTWRAP)$/;
/** The synchronous functions of crypto and zlib make these too. */
const MAY_NEVER_CALL_BACK = /REQUEST$|^ZLIB$/;

/** Node tells of a timer's delay and end in no other way. */
interface Resource {
  _idleTimeout?: number;
  _repeat?: number | null;
  _destroyed?: boolean;
  hasRef?(): boolean;
}

export class Strays implements Watcher, Stir {
  /** Unset in a live server. */
  static serving?: Strays;
  /** While true, whatever starts is the game's, whoever starts it. */
  followsAll = false;
  private readonly followed = new Set<number>();
  private readonly pending = new Map<number, Resource>();
  private everStirred = false;
  private lastTimerBeforeCall = 0;
  private failure?: Error;
  private waiting?: { for: string; fail(error: Error): void };

  constructor() {
    Strays.serving = this;
    watchCalls(this);
    createHook({
      init: (id, type, _trigger, resource) => this.note(id, type, resource),
      after: (id) => this.pending.delete(id),
    }).enable();
    process.on("uncaughtException", (error) => this.fail(error));
    process.on("unhandledRejection", (error) => this.fail(error));
    process.on("beforeExit", () => this.endHopelessWait());
    process.on("exit", () => {
      if (!this.failure) return;
      console.error(this.failure);
      process.exitCode = 1;
    });
  }

  get isBusy(): boolean {
    return [...this.pending.keys()].some((id) => this.delayMs(id) <= PATIENCE_MS);
  }

  get hasFailed(): boolean {
    return this.failure !== undefined;
  }

  follow<T>(callback: () => T): T {
    const before = this.followsAll;
    this.followsAll = true;
    this.lastTimerBeforeCall = Clock.simulated?.time.lastId ?? 0;
    try {
      return callback();
    } finally {
      this.followsAll = before;
    }
  }

  async guard(what: string, promise: PromiseLike<unknown>): Promise<unknown> {
    const guarded = Promise.resolve(promise);
    if (Clock.simulated) await this.endSleepsOf(guarded, Clock.simulated);
    return new Promise((resolve, fail) => {
      this.waiting = { for: what, fail };
      if (this.failure) fail(this.failure);
      guarded.then(resolve, fail);
    }).finally(() => (this.waiting = undefined));
  }

  /** Lets the game go on until it is done, or can go no further by itself. */
  async untilIdle(isDone: () => boolean, mayBlock = false): Promise<void> {
    const before = this.followsAll;
    this.followsAll = true;
    try {
      await untilIdle(this, isDone, mayBlock);
    } finally {
      this.followsAll = before;
    }
  }

  forgetFailure(): void {
    this.failure = undefined;
  }

  *settle(): Work<void> {
    if (this.followed.size > 0) yield { until: () => this.outlast() };
    this.throwFailure();
  }

  throwFailure(): void {
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure;
  }

  /** Lets what still runs in the background go on, and throws its error. */
  *catchUp(): Work<void> {
    if (this.everStirred) yield { until: turn };
    yield* this.settle();
  }

  async outlast(): Promise<void> {
    for (let leftMs = PATIENCE_MS; !this.failure; ) {
      await turn();
      const due = [...this.pending.keys()].filter((id) => this.delayMs(id) <= leftMs);
      if (due.length === 0) break;
      leftMs -= due.reduce((longest, id) => Math.max(longest, this.delayMs(id)), 0);
      for (let polls = 0; !this.failure && due.some((id) => this.delayMs(id) < Infinity); polls++) {
        // Node makes a request before it checks the arguments, and one that it then refuses never calls back.
        if (polls < POLLS_BEFORE_DOUBT) await sleep(1);
        else if (await loopRunsDry()) this.pending.clear();
      }
    }
    this.followed.clear();
    this.pending.clear();
  }

  private async endSleepsOf(promise: Promise<unknown>, clock: Clock): Promise<void> {
    const afterId = this.lastTimerBeforeCall;
    let done = false, sleeps = 0;
    void Promise.allSettled([promise]).then(() => (done = true));
    do await this.untilIdle(() => done);
    while (!done && !this.failure && ++sleeps < MOST_SLEEPS_OUTSIDE_A_STEP && clock.hurry(afterId));
  }

  private note(id: number, type: string, resource: Resource): void {
    if (!(this.followsAll || this.followed.has(executionAsyncId())) || MAY_NEVER_CALL_BACK.test(type)) return;
    this.everStirred = true;
    this.followed.add(id);
    if (CALLS_BACK_ONCE.test(type)) this.pending.set(id, resource);
  }

  /** Infinite for what is over, and for what is meant for the background. */
  private delayMs(id: number): number {
    const resource = this.pending.get(id);
    if (!resource || resource._destroyed || resource._repeat || resource.hasRef?.() === false) return Infinity;
    return resource._idleTimeout ?? 1;
  }

  private fail(thrown: unknown): void {
    const task = Task.current;
    if (thrown instanceof Ended || task?.abandoned || (task && !task.action && task.comesOfFailure(thrown))) return;
    const error = thrown instanceof Error ? thrown : new Error(`work that nobody awaited threw ${inspect(thrown)}`);
    if (this.waiting) this.waiting.fail(error);
    else this.failure ??= error;
  }

  private endHopelessWait(): void {
    const { waiting } = this;
    if (waiting) setImmediate(() => waiting.fail(new Error(`${waiting.for} awaits a promise that nothing is left to settle`)));
  }
}
