/** An action in play, or the end of a tick. */
import { AsyncLocalStorage } from "node:async_hooks";
import { machinery } from "./images.js";
import type { Life } from "./life.js";
import { Rejected, Tick, type Entry, type Report, type Teller, type Ticket } from "./tick.js";
import type { Action } from "./verbs.js";

export interface Fault {
  action: number;
  call: number;
  do: "fail" | "hold" | "stop";
  after?: boolean;
}

export interface Stage {
  readonly report: Report;
  readonly life: Life;
  /** Whether a tick may be told things after its step, as by a timer. */
  readonly ticksLast: boolean;
  /** Answers the step at once, and ends the life. */
  stop(): void;
}

const context = new AsyncLocalStorage<Task>();

export class Task implements Teller {
  /** A game with its own loop plays its actions outside any call of the library. */
  static ofLoop?: Task;
  readonly tick = new Tick(this);
  /** Where it has come to a fault point. */
  readonly places: string[] = [];
  /** The errors that cairn has had its calls raise. */
  readonly failures: unknown[] = [];
  /** Set when its function has returned or thrown. */
  outcome?: { error?: unknown; threw: boolean };
  /** Held by cairn, or giving way to those that it had to wait for. */
  standing?: "held" | "giving way";
  concluded = false;
  abandoned = false;
  onPause?: () => void;
  private readonly opening: Report;
  private readonly paused: (() => void)[] = [];
  private withheld?: Entry[];
  private refused = false;

  constructor(
    readonly stage: Stage,
    readonly index: number,
    readonly action?: Action,
    readonly faults: readonly Fault[] = [],
  ) {
    this.opening = stage.report;
    if (this.mayPause) this.withheld = [];
  }

  static get current(): Task | undefined {
    return context.getStore() ?? Task.ofLoop;
  }

  get name(): string {
    return this.action ? `the verb ${this.action.do}` : "endOfTick";
  }

  get mayPause(): boolean {
    return this.faults.some((fault) => fault.do !== "fail");
  }

  get isPaused(): boolean {
    return this.paused.length > 0;
  }

  get hasEnded(): boolean {
    return this.outcome !== undefined && !this.isPaused;
  }

  get wasRejected(): boolean {
    return this.refused || (this.action !== undefined && this.opening.hasRejected(this.index));
  }

  get mayTell(): boolean {
    return !this.abandoned && !this.stage.life.over && (!this.concluded || this.stage.ticksLast || this.stage.report === this.opening);
  }

  get report(): Report {
    return this.mayTell ? this.stage.report : this.opening;
  }

  get ledger(): Entry[] {
    return this.withheld ?? this.report.ledger;
  }

  get ticket(): Ticket | undefined {
    return this.action && this.opening.ticketFor(this.index, this.action.player, this.action.do);
  }

  /** Calls into the game, so that all which follows from the call is known to be this task's. */
  enter<T>(callback: () => T): T {
    return context.run(this, callback);
  }

  pause(): Promise<void> {
    this.onPause?.();
    return new Promise((resume) => this.paused.push(resume));
  }

  resume(): void {
    this.standing = undefined;
    for (const resume of this.paused.splice(0)) resume();
  }

  abandon(): void {
    this.abandoned = this.concluded = true;
  }

  /** Tells how it ended, or throws the game's error. */
  conclude(): void {
    const { stage: { report }, outcome: { threw, error } = { threw: false }, withheld = [] } = this;
    this.concluded = true;
    this.withheld = undefined;
    report.ledger.push(...withheld);
    if (!threw) return;
    const isRejection = this.action !== undefined && error instanceof Rejected;
    if (!isRejection && !this.comesOfFailure(error)) throw error;
    const { ticket } = this;
    if (ticket) report.rejectQueued(ticket, isRejection ? error.reason : "failed");
    this.refused = ticket !== undefined;
  }

  /** JavaScript does not note which error was being handled, so any that follows a failure counts, unless it is a slip of the code. */
  comesOfFailure(error: unknown): boolean {
    const causes = new Set([error]);
    for (const each of causes) causes.add((each as Error | undefined)?.cause);
    const isSlip = [TypeError, ReferenceError, RangeError].some((kind) => error instanceof kind);
    return this.failures.some((failure) => causes.has(failure) || !isSlip);
  }
}

machinery.add(Task.prototype).add(Tick.prototype);
