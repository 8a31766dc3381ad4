/** The time and chance of a run, once `simulate` has asked for them. */
import { Dice } from "./dice.js";
import { SIMULATED } from "./images.js";
import { Task } from "./task.js";

export const EPOCH_MS = Date.UTC(2030, 0, 1);
const LONGEST_DELAY_MS = 2 ** 31 - 1;
/** So that Math.random does not repeat the game's own Dice of that seed. */
const OWN_STREAM = 0x636169726e2d6a73n;

/** What `setTimeout` gives. It never changes, so the one that a module made serves in every run. */
export class Timer {
  readonly delayMicroseconds: number;

  constructor(
    readonly id: number,
    readonly callback: (...given: unknown[]) => unknown,
    delayMs: unknown,
    readonly given: unknown[],
    readonly repeats: boolean,
  ) {
    const wholeMs = Math.trunc(Number(delayMs));
    this.delayMicroseconds = 1000 * (wholeMs >= 1 && wholeMs <= LONGEST_DELAY_MS ? wholeMs : 1);
  }

  get [SIMULATED](): true {
    return true;
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }

  hasRef(): boolean {
    return true;
  }

  refresh(): this {
    Clock.simulated?.schedule(this);
    return this;
  }

  close(): this {
    Clock.simulated?.cancel(this.id);
    return this;
  }

  [Symbol.toPrimitive](): number {
    return this.id;
  }
}

/** All that a snapshot must hold. Times are in microseconds from the run's beginning. */
interface Time {
  now: number;
  lastId: number;
  /** By the time at which they are due, and then in the order of their making. */
  timers: { due: number; timer: Timer }[];
  chance: Uint32Array;
}

export class Clock {
  static simulated?: Clock;
  time: Time = { now: 0, lastId: 0, timers: [], chance: chanceOf(0n, 0) };
  /** False while the game's own code has control of the event loop, so that nobody else would end its sleeps. */
  driven = false;
  private ofModules?: Time;
  private readonly owners = new WeakMap<Timer, Task | undefined>();
  /** A time that only `hurry` moves, so that a timer which is set again and again does not stay ahead of all others. */
  private hurriedTo = 0;
  private readonly hurriedDues = new WeakMap<Timer, number>();

  constructor(readonly tickMicroseconds: number) {}

  /** Timers that were set before the first run are set anew in each. */
  begin(seed: bigint, restarts: number, ticks: number): void {
    const { lastId, timers } = (this.ofModules ??= this.time);
    const now = ticks * this.tickMicroseconds;
    this.time = { now, lastId, timers: timers.map(({ due, timer }) => ({ due: now + due, timer })), chance: chanceOf(seed, restarts) };
  }

  set(callback: Timer["callback"], delayMs: unknown, given: unknown[], repeats: boolean): Timer {
    const timer = new Timer(++this.time.lastId, callback, delayMs, given, repeats);
    this.owners.set(timer, Task.current);
    this.hurriedDues.set(timer, this.hurriedTo + timer.delayMicroseconds);
    this.insert(timer);
    return timer;
  }

  schedule(timer: Timer): void {
    this.cancel(timer.id);
    this.insert(timer);
  }

  cancel(id: number): void {
    const place = this.time.timers.findIndex(({ timer }) => timer.id === id);
    if (place >= 0) this.time.timers.splice(place, 1);
  }

  hasTimerOf(task: Task): boolean {
    return this.time.timers.some(({ timer }) => this.owners.get(timer) === task);
  }

  /** Moves on to the next timer that is due by then, and gives what fires it. */
  takeDue(end: number): { fire(): unknown; owner?: Task } | undefined {
    const next = this.time.timers[0];
    if (!next || next.due > end) return undefined;
    this.time.now = next.due;
    this.time.timers.shift();
    if (next.timer.repeats) this.insert(next.timer);
    return { fire: () => fire(next.timer), owner: this.owners.get(next.timer) };
  }

  /** Outside a step the clock stands still, and a sleep ends at once. Only timers after this one count. */
  hurry(afterId: number): boolean {
    const dueOf = (timer: Timer) => this.hurriedDues.get(timer) ?? 0;
    const [next] = this.time.timers.map(({ timer }) => timer).filter(({ id, repeats }) => id > afterId && !repeats).sort((a, b) => dueOf(a) - dueOf(b));
    if (!next) return false;
    this.hurriedTo = Math.max(this.hurriedTo, dueOf(next));
    this.cancel(next.id);
    fire(next);
    return true;
  }

  /** 32 bits, by sfc32. */
  draw(): number {
    const { chance } = this.time;
    const [a = 0, b = 0, c = 0, counter = 0] = chance;
    const drawn = (a + b + counter) >>> 0;
    chance[0] = b ^ (b >>> 9);
    chance[1] = c + (c << 3);
    chance[2] = ((c << 21) | (c >>> 11)) + drawn;
    chance[3] = counter + 1;
    return drawn;
  }

  /** Gives what undoes all draws from here on. */
  markChance(): () => void {
    const marked = this.time.chance.slice();
    return () => this.time.chance.set(marked);
  }

  private insert(timer: Timer): void {
    const { timers, now } = this.time;
    const due = now + timer.delayMicroseconds;
    let place = timers.length;
    while (place > 0 && (timers[place - 1]?.due ?? 0) > due) place -= 1;
    timers.splice(place, 0, { due, timer });
  }
}

function fire(timer: Timer): unknown {
  return timer.callback(...timer.given);
}

function chanceOf(seed: bigint, restarts: number): Uint32Array {
  const dice = new Dice(seed ^ OWN_STREAM ^ (BigInt(restarts) << 32n));
  return Uint32Array.from({ length: 4 }, () => Number(dice.next() >> 32n));
}
