/** Makes each call of a store a point at which cairn may fail it, hold it or stop the game. */
import { EventEmitter } from "node:events";
import { types } from "node:util";
import { flights, watchPool, type Flight } from "./flights.js";
import { stores } from "./images.js";
import { Ended, Life } from "./life.js";
import { callerOf, type Place } from "./places.js";
import { Task, type Fault } from "./task.js";

export interface FallibleOptions {
  /** Makes the error of a failed call. By default its `code` is `EIO`. */
  error?: () => unknown;
  /** Tells whether a call that is under way waits for a lock, as by asking the database on another connection. */
  isBlocked?: () => unknown;
}

type Method = (...given: unknown[]) => unknown;

/** An object that a store gives is a part of it, and no mere data, if it has one of these methods. */
const MARKS_OF_A_STORE = ["query", "exec", "execute", "run", "commit", "rollback", "release", "close", "put", "insertOne", "findMany"];
/** These do not leave the process. */
const NO_FAULT_POINTS = new Set([...Object.getOwnPropertyNames(Object.prototype), ...Object.keys(EventEmitter.prototype), "release"]);
/** After so many refusals, a life that is over is taken to retry without end. */
const MOST_REFUSALS = 100;

const targets = new WeakMap<object, object>();
const refusals = new WeakMap<Life, number>();
let anyWrapped = false;

export function isAnythingWrapped(): boolean {
  return anyWrapped;
}

/** Wraps an object or a function. So are the connections, transactions and statements that it gives. In a live server it changes nothing. */
export function fallible<Store extends object>(store: Store, options: FallibleOptions = {}): Store {
  if (Object(store) !== store) throw new TypeError(`fallible wraps an object or a function, and not ${String(store)}`);
  if (targets.has(store)) return store;
  anyWrapped = true;
  watchPool(store);
  Life.served?.stores.push(() => callFirstOf(store, ["close", "end", "quit", "disconnect", "$disconnect"]));
  return new Edge(options, Life.served).wrap(store);
}

function callFirstOf(store: object, names: string[], ...given: unknown[]): unknown {
  const methods = store as Record<string, Method | undefined>;
  // A `close` that wants an argument, as that of node:fs, closes something else.
  const name = names.find((name) => typeof methods[name] === "function" && (name !== "close" || methods[name].length === 0));
  return methods[name ?? ""]?.(...given);
}

function isStore(value: unknown): value is object {
  if (typeof value !== "object" || value === null || types.isRegExp(value)) return false;
  return MARKS_OF_A_STORE.some((name) => typeof (value as Record<string, unknown>)[name] === "function");
}

function isReadOnly(owner: object, key: string | symbol): boolean {
  const { writable, configurable } = Reflect.getOwnPropertyDescriptor(owner, key) ?? {};
  return writable === false && !configurable;
}

function unwrapped<T>(value: T): T {
  return (targets.get(value as object) as T | undefined) ?? value;
}

function ioError(): Error {
  return Object.assign(new Error("EIO: cairn made this call fail"), { code: "EIO", errno: -5 });
}

/** One store, with all that it gives. */
class Edge {
  private readonly wrappers = new WeakMap<object, object>();

  constructor(
    private readonly options: FallibleOptions,
    /** Unset for a store that a module made, which serves every life. */
    private readonly life: Life | undefined,
  ) {}

  wrap<Store extends object>(store: Store): Store {
    if (this.wrappers.has(store)) return this.wrappers.get(store) as Store;
    const apply = (method: Store, self: unknown, given: unknown[]) => this.call(method as Method, unwrapped(self), given, apply);
    // A proxy may not lie about a read-only member of its target. So that member is left bare, and a frozen store gets a stand-in.
    const get = (target: Store, key: string | symbol) => (isReadOnly(target, key) ? Reflect.get(store, key) : this.memberOf(store, key));
    const isSealed = typeof store !== "function" && !Object.isExtensible(store);
    const set = (_: Store, key: string | symbol, value: unknown) => Reflect.set(store, key, value);
    const wrapper = new Proxy(isSealed ? (Object.create(store) as Store) : store, { apply, get, set });
    this.wrappers.set(store, wrapper);
    targets.set(wrapper, store);
    stores.add(store).add(wrapper);
    return wrapper;
  }

  private memberOf(store: object, key: string | symbol): unknown {
    const member: unknown = Reflect.get(store, key);
    if (isStore(member)) return this.wrap(member);
    if (typeof member !== "function" || key === "constructor" || (typeof store === "function" && key in Function.prototype)) return member;
    if (typeof key === "symbol" || NO_FAULT_POINTS.has(key)) return (...given: unknown[]) => this.callPlainly(store, key, given);
    const method = (...given: unknown[]): unknown => this.call(member as Method, store, given, method);
    return method;
  }

  private callPlainly(store: object, key: string | symbol, given: unknown[]): unknown {
    if (key === "release") {
      if (Task.current?.stage.life.over) return undefined; // It would go back to its pool with its transaction open.
      Life.served?.loans.delete(store);
    }
    const result: unknown = Reflect.apply(Reflect.get(store, key) as Method, store, given);
    return result === store ? this.wrap(store) : result;
  }

  private call(method: Method, self: unknown, given: unknown[], entry: (...given: never[]) => unknown): unknown {
    const life = Life.served;
    if (!life) return Reflect.apply(method, self, given.map(unwrapped));
    const task = Task.current;
    const isAsync = (place: Place) => types.isAsyncFunction(method) || place.awaits || life.asyncMethods.has(method);
    if (task?.abandoned || (this.life?.over && !(this.life === life && !task))) return refuse(life, isAsync(callerOf(entry)));
    const make = () => this.make(method, self, given, task, life);
    if (!task || task.concluded) return make();
    const place = callerOf(entry);
    const number = task.places.push(place.name);
    const faults = task.faults.filter(({ call }) => call === number);
    const point = new Point(task, faults, this.options.error ?? ioError);
    return isAsync(place) && (faults.length > 0 || task.standing) ? point.passLater(make) : point.pass(make);
  }

  private make(method: Method, self: unknown, given: unknown[], task: Task | undefined, life: Life): unknown {
    const result = Reflect.apply(method, self, given.map((each) => this.argumentFor(each, task)));
    if (typeof result === "function" || (result === self && this.wrappers.has(result as object))) return this.wrap(result as object);
    if (!types.isPromise(result)) return this.lent(result, life);
    life.asyncMethods.add(method);
    const encloses = given.some((each) => typeof each === "function");
    const flight: Flight = { task, store: Object(self) as object, encloses, isBlocked: this.options.isBlocked };
    flights.add(flight);
    return result.finally(() => flights.delete(flight)).then((value) => this.lent(value, life));
  }

  /** A function, such as the body of a transaction, gets its own arguments wrapped. */
  private argumentFor(given: unknown, task: Task | undefined): unknown {
    if (typeof given !== "function" || targets.has(given)) return unwrapped(given);
    return new Proxy(given, {
      apply: (body, self, parts: unknown[]) => {
        const play = () => Reflect.apply(body, self, parts.map((part) => (isStore(part) ? this.wrap(unwrapped(part)) : part))) as unknown;
        return task ? task.enter(play) : play();
      },
    });
  }

  private lent(value: unknown, life: Life): unknown {
    if (!isStore(value) || targets.has(value)) return value;
    const isLent = "release" in value || !this.wrappers.has(value);
    if (isLent) life.loans.set(value, () => ("release" in value ? giveUp(value) : callFirstOf(value, ["rollback", "close"])));
    return this.wrap(value);
  }
}

/** node-postgres drops a connection that is released with `true`. Others take it back as it is. */
async function giveUp(connection: object): Promise<void> {
  try {
    await callFirstOf(connection, ["rollback"]);
  } finally {
    await callFirstOf(connection, ["release"], true);
  }
}

function refuse(life: Life, isAsync: boolean): Promise<never> {
  const count = (refusals.get(life) ?? 0) + 1;
  refusals.set(life, count);
  if (!isAsync) throw new Ended();
  return count > MOST_REFUSALS ? new Promise(() => undefined) : Promise.reject(new Ended());
}

/** One call, and its faults. */
class Point {
  constructor(
    private readonly task: Task,
    private readonly faults: readonly Fault[],
    private readonly error: () => unknown,
  ) {}

  /** A call that is not known to be async cannot pause before it is made. If it gives a promise, it pauses after. */
  pass(make: () => unknown): unknown {
    this.strike(false);
    const result = make();
    if (this.faults.length === 0) return result;
    if (types.isPromise(result)) return this.leave(result, this.has("hold", false));
    this.strike(true);
    return result;
  }

  async passLater(make: () => unknown): Promise<unknown> {
    await this.waitForTurn(this.has("hold", false));
    this.strike(false);
    return this.leave(make(), false);
  }

  private async leave(result: unknown, owesHold: boolean): Promise<unknown> {
    const value = await result;
    if (this.faults.some(({ after }) => after) || owesHold) await this.waitForTurn(owesHold || this.has("hold", true));
    this.strike(true);
    return value;
  }

  private async waitForTurn(isHeld: boolean): Promise<void> {
    const { task } = this;
    if (task.standing) await task.pause();
    if (isHeld && task.action && !task.abandoned) {
      task.standing = "held";
      await task.pause();
    }
    if (task.abandoned) throw new Ended();
  }

  private has(kind: Fault["do"], after: boolean): boolean {
    return this.faults.some((fault) => fault.do === kind && Boolean(fault.after) === after);
  }

  private strike(after: boolean): void {
    if (this.has("stop", after)) {
      this.task.stage.stop();
      throw new Ended();
    }
    if (!this.has("fail", after)) return;
    this.task.failures.push(this.error());
    throw this.task.failures.at(-1);
  }
}
