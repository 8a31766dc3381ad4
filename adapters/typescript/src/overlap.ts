/** Plays actions that need not end before the next begins: those that sleep in simulated time, and those that cairn holds. */
import { Clock } from "./clock.js";
import type { Life } from "./life.js";
import type { Strays } from "./strays.js";
import type { Task } from "./task.js";
import { isPromise, refuseGenerator, type Work } from "./work.js";

export class Overlap {
  /** The oldest first. */
  unfinished: Task[] = [];
  /** The end of this tick, to which the timers that fire in it belong. */
  private passing?: Task;
  private tickEnds = 0;
  private readonly endings = new WeakMap<Task, PromiseLike<unknown>>();

  constructor(
    private readonly strays: Strays,
    private readonly life: Life,
  ) {}

  get held(): Task[] {
    return this.unfinished.filter(({ standing }) => standing === "held");
  }

  /** All other tasks are simply played to their end. */
  isNeededFor(task: Task): boolean {
    return Clock.simulated !== undefined || this.unfinished.length > 0 || task.mayPause;
  }

  beginTick(passing: Task): void {
    this.passing = passing;
    if (Clock.simulated) this.tickEnds = Clock.simulated.time.now + Clock.simulated.tickMicroseconds;
  }

  *play(task: Task, callback: () => unknown): Work<void> {
    const returned = (result: unknown) => {
      refuseGenerator(task.name, result);
      task.outcome = { threw: false };
    };
    const threw = (error: unknown) => (task.outcome = { threw: true, error });
    this.unfinished.push(task);
    try {
      const given = this.strays.follow(() => task.enter(callback));
      if (isPromise(given)) this.endings.set(task, Promise.resolve(given).then(returned).catch(threw));
      else returned(given);
    } catch (error) {
      threw(error);
    }
    yield* this.carryOn(task);
  }

  *release(rank: number): Work<void> {
    const task = this.held[rank];
    task?.resume();
    if (task) yield* this.carryOn(task);
  }

  *endTick(): Work<void> {
    const clock = Clock.simulated;
    while (this.fireTimer()) yield* this.letRun();
    if (clock) clock.time.now = this.tickEnds;
    if (this.passing?.hasEnded && !this.passing.concluded) this.conclude(this.passing);
  }

  /** They will never be heard of again. */
  abandonAll(): Task[] {
    if (this.passing?.concluded === false) this.passing.abandon();
    for (const task of this.unfinished) task.abandon();
    return this.unfinished.splice(0);
  }

  private *carryOn(task: Task): Work<void> {
    for (;;) {
      yield* this.letRun(task);
      if (this.life.over || task.hasEnded || task.standing) return;
      if (this.fireTimer()) continue;
      if (Clock.simulated?.hasTimerOf(task)) return;
      const inTheWay = this.unfinished.find((other) => other.standing === "giving way" && other.isPaused) ?? this.held[0];
      if (inTheWay) yield* this.giveWay(task, inTheWay);
      else if (Clock.simulated) return;
      else yield* this.waitFor(task);
    }
  }

  private *giveWay(task: Task, other: Task): Work<void> {
    const before = other.standing;
    task.standing = "giving way";
    other.resume();
    yield* this.carryOn(other);
    if (before === "giving way") other.standing ??= before;
    if (task.standing === "giving way" && !this.life.over) task.resume();
  }

  /** Nothing is in its way, so it waits for something slow, or for nothing at all. */
  private *waitFor(task: Task): Work<void> {
    const hasPaused = new Promise<void>((tell) => (task.onPause = tell));
    yield { for: task.name, until: () => this.strays.guard(task.name, Promise.race([this.endings.get(task), hasPaused])) };
  }

  private *letRun(task?: Task): Work<void> {
    const isDone = () => this.life.over || (task !== undefined && (task.hasEnded || task.standing !== undefined));
    const mayBlock = this.unfinished.some((other) => other !== task && other.standing);
    yield { for: task?.outcome ? undefined : task?.name, until: () => this.strays.untilIdle(isDone, mayBlock) };
    if (this.life.over) return;
    this.strays.throwFailure();
    for (const ended of this.unfinished.filter(({ hasEnded }) => hasEnded)) if (ended !== this.passing) this.conclude(ended);
  }

  private conclude(task: Task): void {
    this.unfinished = this.unfinished.filter((other) => other !== task);
    task.conclude();
  }

  private fireTimer(): boolean {
    const due = this.life.over ? undefined : Clock.simulated?.takeDue(this.tickEnds);
    const task = due?.owner?.concluded === false ? due.owner : this.passing;
    if (!due || !task) return false;
    try {
      this.strays.follow(() => task.enter(due.fire));
    } catch (error) {
      if (!this.life.over && !task.comesOfFailure(error)) throw error;
    }
    return true;
  }
}
