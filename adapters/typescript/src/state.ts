/**
 * Saves, loads and hashes a state: a tree of plain values, Maps, Sets and the game's own classes.
 * What JSON cannot tell apart is tagged by a key that starts with `$`.
 */
import { createHash } from "node:crypto";
import { Dice } from "./dice.js";
import { isObject, mapValues, type Fields } from "./wire.js";

export const HASH_SCHEME = "js-sha256-1";

export type Class = abstract new (...parameters: never[]) => unknown;

export class States {
  private readonly classes: Map<string, Class>;

  constructor(
    classes: readonly Class[],
    private readonly transient: readonly string[],
    private readonly opaque: readonly string[],
  ) {
    this.classes = new Map([["cairn.Dice", Dice], ...classes.map((each): [string, Class] => [each.name, each])]);
  }

  save(state: unknown): unknown {
    return this.encode(state, this.transient);
  }

  /** The transient members stay as the start of the run made them. */
  load<S>(saved: unknown, started: S): S {
    const loaded = this.decode(saved);
    for (const key of this.transient) (loaded as Fields)[key] = (started as Fields)[key];
    return loaded as S;
  }

  hash(state: unknown): string {
    return digest(this.save(state), this.opaque);
  }

  schema(state: unknown): string {
    return digest(shapeOf(this.save(state)));
  }

  private encode(value: unknown, leftOut: readonly string[] = []): unknown {
    const encodeAll = (values: Iterable<unknown>) => Array.from(values, (element) => this.encode(element));
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (value === undefined) return { $undefined: true };
    if (typeof value === "bigint") return { $bigint: String(value) };
    if (typeof value === "number") return Math.abs(value) < 2 ** 53 ? value : { $number: String(value) };
    if (Array.isArray(value)) return encodeAll(value);
    if (value instanceof Map) return { $map: encodeAll(value) };
    if (value instanceof Set) return { $set: encodeAll(value) };
    const $class = this.classOf(value);
    const members = Object.entries(value)
      .filter(([key]) => !leftOut.includes(key))
      .map(([key, member]) => [key.startsWith("$") ? `$${key}` : key, this.encode(member)]);
    return Object.fromEntries($class ? [["$class", $class], ...members] : members);
  }

  private classOf(value: object): string | undefined {
    const prototype: unknown = Object.getPrototypeOf(value);
    if (prototype === null || prototype === Object.prototype) return undefined;
    for (const [name, each] of this.classes) if (each.prototype === prototype) return name;
    throw new TypeError(`the state holds a ${value.constructor.name}: see \`classes\`, \`transient\` and \`save\``);
  }

  private decode(saved: unknown): unknown {
    if (Array.isArray(saved)) return saved.map((element) => this.decode(element));
    if (!isObject(saved)) return saved;
    if ("$undefined" in saved) return undefined;
    if ("$bigint" in saved) return BigInt(String(saved.$bigint));
    if ("$number" in saved) return Number(saved.$number);
    if ("$map" in saved) return new Map(this.decode(saved.$map) as [unknown, unknown][]);
    if ("$set" in saved) return new Set(this.decode(saved.$set) as unknown[]);
    const { $class, ...members } = saved;
    const value: unknown = Object.fromEntries(
      Object.entries(members).map(([key, member]) => [key.replace(/^\$/, ""), this.decode(member)]),
    );
    if ($class === undefined) return value;
    const known = this.classes.get(String($class));
    if (!known) throw new TypeError(`the saved state holds a ${String($class)}, which is not among \`classes\``);
    return Object.setPrototypeOf(value, known.prototype);
  }
}

function canonical(saved: unknown, hidden: readonly string[]): string {
  if (Array.isArray(saved)) return `[${saved.map((element) => canonical(element, hidden)).join()}]`;
  if (!isObject(saved)) return JSON.stringify(saved);
  const keys = Object.keys(saved).filter((key) => !hidden.includes(key));
  return `{${keys.sort().map((key) => `${JSON.stringify(key)}:${canonical(saved[key], hidden)}`)}}`;
}

function digest(saved: unknown, hidden: readonly string[] = []): string {
  return createHash("sha256").update(canonical(saved, hidden)).digest("hex").slice(0, 16);
}

function shapeOf(saved: unknown): unknown {
  if (Array.isArray(saved)) return [...new Set(saved.map((element) => digest(shapeOf(element))))].sort();
  return isObject(saved) ? mapValues(saved, (member, key) => (key === "$class" ? member : shapeOf(member))) : typeof saved;
}
