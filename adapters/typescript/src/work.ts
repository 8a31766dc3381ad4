/**
 * Runs code that calls into the game, where any call may turn out to be async. Such code is a generator, which yields
 * only when it has to wait. So a synchronous game never meets a promise or the event loop.
 */

export type Awaitable<T> = T | PromiseLike<T>;

export interface Wait {
  /** The part of the game that is waited for. Without one, a caller that cannot wait may go on. */
  for?: string;
  until(): PromiseLike<unknown>;
}

export type Work<T> = Generator<Wait, T, unknown>;

/** Follows what the game starts and does not await. */
export interface Watcher {
  follow<T>(callback: () => T): T;
  /** Fails as soon as any of that does. */
  guard(what: string, promise: PromiseLike<unknown>): PromiseLike<unknown>;
  settle(): Work<void>;
}

let watcher: Watcher | undefined;

export function watchCalls(by: Watcher): void {
  watcher = by;
}

export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

export function refuseGenerator(what: string, result: unknown): void {
  const tag = (result as { [Symbol.toStringTag]?: unknown } | undefined)?.[Symbol.toStringTag];
  if (tag === "Generator" || tag === "AsyncGenerator") {
    throw new TypeError(`${what} is a generator, whose body would never run: make it a plain or an async function`);
  }
}

/** Plays one of the game's callbacks to its end. */
export function* call<T>(what: string, callback: () => Awaitable<T>): Work<T> {
  try {
    const given = watcher ? watcher.follow(callback) : callback();
    const result = isPromise(given) ? yield { for: what, until: () => watcher?.guard(what, given) ?? given } : given;
    refuseGenerator(what, result);
    return result as T;
  } finally {
    if (watcher) yield* watcher.settle();
  }
}

/** Gives a promise only if the work has to wait. */
export function finish<T>(work: Work<T>): T | Promise<T> {
  const first = work.next();
  return first.done ? first.value : waitOut(work, first);
}

async function waitOut<T>(work: Work<T>, next: IteratorResult<Wait, T>): Promise<T> {
  while (!next.done) {
    next = await next.value.until().then((value) => work.next(value), (error: unknown) => work.throw(error));
  }
  return next.value;
}

/** For a caller that cannot wait. If the game needs it to, the work fails, and the error names the call that can. */
export function finishNow<T>(work: Work<T>, instead: string): T {
  let next = work.next();
  while (!next.done) {
    const wait = next.value;
    if (wait.for) wait.until().then(undefined, () => undefined); // The error below is the cause of any that follows.
    next = wait.for ? work.throw(new TypeError(`${wait.for} is async, and this call cannot wait: use ${instead}`)) : work.next();
  }
  return next.value;
}
