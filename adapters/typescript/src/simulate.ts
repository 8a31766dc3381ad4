/** Puts the run's time and chance in the place of the runtime's. */
import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers";
import promises from "node:timers/promises";
import { promisify } from "node:util";
import { Clock, EPOCH_MS, Timer } from "./clock.js";
import { traced } from "./dice.js";
import * as real from "./real.js";

/** From here on, timers and the clock follow the run's ticks, and Math.random and the random functions of crypto its seed. */
export function simulate({ tickSeconds = 0.05 } = {}): void {
  const tickMicroseconds = Math.round(tickSeconds * 1e6);
  if (!(tickMicroseconds >= 1 && Number.isSafeInteger(tickMicroseconds))) throw new RangeError(`a tick cannot last ${tickSeconds} seconds`);
  if (Clock.simulated) throw new Error("simulate has been called before");
  const clock = (Clock.simulated = new Clock(tickMicroseconds));
  replaceClocks(clock);
  replaceTimers(clock);
  replaceChance(clock);
  syncBuiltinESMExports();
  process.on("beforeExit", () => {
    if (!clock.driven && clock.hurry(0)) void real.turn();
  });
}

function replace(owner: object, members: object): void {
  for (const [key, value] of Object.entries(members)) {
    Object.defineProperty(owner, key, { value, writable: true, configurable: true, enumerable: Object.keys(owner).includes(key) });
  }
}

function replaceClocks(clock: Clock): void {
  const now = () => EPOCH_MS + Math.floor(clock.time.now / 1000);
  const bigint = () => BigInt(clock.time.now) * 1000n;
  const hrtime = ([seconds, nanoseconds] = [0, 0]) => {
    const passed = bigint() - BigInt(seconds) * 10n ** 9n - BigInt(nanoseconds);
    return [Number(passed / 10n ** 9n), Number(passed % 10n ** 9n)];
  };
  const SimulatedDate = new Proxy(Date, {
    construct: (target, given, subclass) => Reflect.construct(target, given.length > 0 ? given : [now()], subclass) as object,
    apply: (target) => String(new target(now())),
  });
  replace(Date, { now });
  replace(Date.prototype, { constructor: SimulatedDate });
  replace(globalThis, { Date: SimulatedDate });
  replace(performance, { now: () => clock.time.now / 1000, timeOrigin: EPOCH_MS });
  replace(process, { hrtime: Object.assign(hrtime, { bigint }), uptime: () => clock.time.now / 1e6 });
}

function replaceTimers(clock: Clock): void {
  const setter = (repeats: boolean) => (callback: Timer["callback"], delayMs?: number, ...given: unknown[]) => {
    if (typeof callback !== "function") throw new TypeError("a timer's callback must be a function");
    return clock.set(callback, delayMs, given, repeats);
  };
  const clear = (timer: unknown) => {
    if (timer instanceof Timer || typeof timer !== "object") clock.cancel(Number(timer));
    else real.clearTimeout(timer as NodeJS.Timeout);
  };
  const sleep = (delayMs?: number, value?: unknown, { signal }: { signal?: AbortSignal } = {}) => new Promise((wake, fail) => {
    const timer = clock.set(wake, delayMs, [value], false);
    const abort = () => {
      timer.close();
      fail(Object.assign(new Error("The operation was aborted", { cause: signal?.reason }), { name: "AbortError", code: "ABORT_ERR" }));
    };
    if (signal?.aborted) abort();
    else signal?.addEventListener("abort", abort, { once: true });
  });
  async function* repeatedly(...given: Parameters<typeof sleep>): AsyncGenerator {
    for (;;) yield await sleep(...given);
  }
  function timeout(delayMs: number): AbortSignal {
    const controller = new AbortController();
    clock.set(() => controller.abort(Object.assign(new Error("The operation timed out"), { name: "TimeoutError" })), delayMs, [], false);
    return controller.signal;
  }
  const setTimeout = Object.assign(setter(false), { [promisify.custom]: sleep });
  const callbacks = { setTimeout, setInterval: setter(true), clearTimeout: clear, clearInterval: clear };
  replace(globalThis, callbacks);
  replace(timers, callbacks);
  replace(promises, { setTimeout: sleep, setInterval: repeatedly });
  replace(promises.scheduler, { wait: (delayMs: number, options?: object) => sleep(delayMs, undefined, options) });
  replace(AbortSignal, { timeout });
}

function replaceChance(clock: Clock): void {
  const fraction = () => ((clock.draw() >>> 5) * 2 ** 26 + (clock.draw() >>> 6)) / 2 ** 53;
  function getRandomValues<View extends ArrayBufferView>(view: View): View {
    const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    for (const index of bytes.keys()) bytes[index] = clock.draw();
    return view;
  }
  function randomUUID(): string {
    const hex = getRandomValues(Buffer.alloc(16)).toString("hex");
    return traced(`${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-${"89ab"[clock.draw() % 4]}${hex.slice(17, 20)}-${hex.slice(20)}`);
  }
  /** These take a callback last, or else return their result. */
  function answer<T>(result: T, callback: unknown): T | undefined {
    return typeof callback === "function" ? void process.nextTick(callback, null, result) : result;
  }
  function randomInt(...given: unknown[]): number | undefined {
    const [max = NaN, min = 0] = given.filter((each) => typeof each === "number").reverse();
    if (!Number.isSafeInteger(max) || !Number.isSafeInteger(min) || max <= min) throw new RangeError(`no integer lies from ${min} up to ${max}`);
    return answer(traced(min + Math.floor(fraction() * (max - min))), given.at(-1));
  }
  function randomFillSync(target: ArrayBuffer | NodeJS.TypedArray, offset = 0, size?: number): unknown {
    const elements = ArrayBuffer.isView(target) && "subarray" in target ? target : new Uint8Array(target);
    getRandomValues(elements.subarray(offset, size === undefined ? undefined : offset + size));
    return target;
  }
  const randomBytes = (size: number, callback?: unknown) => answer(getRandomValues(Buffer.alloc(size)), callback);
  replace(Math, { random: () => traced(fraction()) });
  replace(crypto, { randomUUID, randomInt, randomBytes, randomFillSync });
  replace(crypto.webcrypto, { randomUUID, getRandomValues });
}
