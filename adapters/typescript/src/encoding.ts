/**
 * A state as JSON, which cairn reads and the hash is taken of. Members go by name, and what JSON cannot tell apart is
 * tagged by a key that starts with `$`. A shared object has an `$id`, and is a `$ref` elsewhere. What lies too deep is in
 * the root's `$rest`. A `$kept` names something that only a snapshot can bring back.
 */
import { types } from "node:util";
import { privateFieldsOf, targetOf } from "./hidden.js";
import { classNameOf, isFixture, memberKeysOf, stores, troubleWith } from "./images.js";
import { tagOf } from "./members.js";
import type { Fields } from "./wire.js";

export const TYPED_ARRAYS = {
  Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array,
  BigInt64Array, BigUint64Array,
};
/** The prototypes that a load gives without being told. */
const PLAIN = new Set<unknown>([null, ...[Object, Array, Map, Set, Date, ...Object.values(TYPED_ARRAYS)].map((each) => each.prototype)]);
const NODES_OWN_SYMBOL = /^(kCapture|shapeMode|kResourceStore|.*async_id_symbol)$/;
const LEVELS = { save: 54, hash: 600 };
/** The hash takes a shared object of up to this many values as copies, just as it would take a tree. */
const MOST_VALUES_REPEATED = 1000;

export interface Rules {
  transient: readonly string[];
  unshown: ReadonlySet<object>;
  /** The run's folder, whose path differs from run to run. */
  folder?: string;
  /** Undefined for a class that the game has not listed. */
  listedNameOf(prototype: object): string | undefined;
  meet(name: string, prototype: object): void;
}

interface Visit {
  id: number;
  saved?: unknown;
  values: number;
}

export class Encoding {
  readonly saved: unknown;
  /** Whether it is all data and listed classes, with no cycle. */
  simple = true;
  private readonly visits = new Map<object, Visit>();
  private readonly rest: object[] = [];
  private values = 0;

  static of(state: unknown, rules: Rules, purpose: "save" | "hash"): Encoding {
    const shared = new Set<object>();
    const first = new Encoding(state, rules, purpose, shared);
    // Only a whole walk shows which objects need an id.
    return shared.size > 0 ? new Encoding(state, rules, purpose, shared) : first;
  }

  private constructor(
    private readonly state: unknown,
    private readonly rules: Rules,
    private readonly purpose: "save" | "hash",
    private readonly shared: Set<object>,
  ) {
    const root = this.encode(state, 0);
    const $rest: Fields[] = [];
    for (const deep of this.rest) $rest.push({ ...this.encodeObject(deep, 2), $id: this.visits.get(deep)?.id });
    this.saved = $rest.length === 0 ? root : { ...(Array.isArray(root) ? { $list: root } : (root as Fields)), $rest };
  }

  private encode(value: unknown, level: number): unknown {
    this.values += 1;
    switch (typeof value) {
      case "number":
        return Math.abs(value) < 2 ** 53 ? value : { $number: String(value) };
      case "string":
        return this.encodeText(value);
      case "object":
        return value === null ? null : this.visit(value, level);
      case "boolean":
        return value;
      case "undefined":
        return { $undefined: true };
      case "bigint":
        return { $bigint: String(value) };
      default:
        return this.kept(typeof value === "symbol" ? String(value) : `function ${functionNameOf(value as object)}`.trim());
    }
  }

  private encodeText(text: string): unknown {
    const { folder } = this.rules;
    const shown = folder ? text.replaceAll(folder, "$folder") : text;
    return /\p{Surrogate}/u.test(shown) ? { $string: JSON.stringify(shown) } : shown;
  }

  private kept(what: string): Fields {
    this.simple = false;
    return { $kept: what };
  }

  private visit(given: object, level: number): unknown {
    if (stores.has(given)) return this.kept("store");
    const value = types.isProxy(given) ? targetOf(given) : given;
    if (typeof value === "function") return this.encode(value, level);
    if (this.rules.unshown.has(value) || isFixture(value) || troubleWith(value)) return this.kept(classNameOf(value));
    const earlier = this.visits.get(value);
    if (earlier) return this.revisit(value, earlier);
    const visit: Visit = { id: this.visits.size, values: Infinity };
    this.visits.set(value, visit);
    if (level >= LEVELS[this.purpose]) {
      this.rest.push(value);
      return { $ref: visit.id };
    }
    const before = this.values;
    const saved = this.encodeObject(value, level, given === this.state ? this.rules.transient : undefined);
    if (this.shared.has(value)) saved.$id = visit.id;
    visit.values = this.values - before;
    return (visit.saved = saved.$list && Object.keys(saved).length === 1 ? saved.$list : saved);
  }

  private revisit(value: object, { id, saved, values }: Visit): unknown {
    if (this.purpose === "hash" && values <= MOST_VALUES_REPEATED) {
      this.values += values;
      return saved;
    }
    if (this.purpose === "save") this.shared.add(value);
    if (saved === undefined) this.simple = false;
    return { $ref: id };
  }

  private encodeObject(value: object, level: number, leftOut?: readonly string[]): Fields {
    const prototype = Object.getPrototypeOf(value) as object;
    const keys = types.isPromise(value) ? [] : memberKeysOf(value);
    const saved = prototype === Object.prototype ? {} : this.encodeInner(value, level + 2);
    if (!PLAIN.has(prototype)) this.noteClass(value, prototype, saved, level);
    const named = keys.every((key) => typeof key === "string") ? keys : this.namedKeys(keys, value, saved, level);
    for (const key of this.purpose === "hash" ? sorted(named) : named) {
      if (leftOut?.includes(key)) continue;
      const member = Object.getOwnPropertyDescriptor(value, key) as PropertyDescriptor;
      if (this.purpose === "save" && !member.enumerable) ((saved.$hidden ??= []) as string[]).push(key);
      saved[escapeKey(key)] = "value" in member ? this.encode(member.value, level + 1) : this.kept("getter");
    }
    return saved;
  }

  private namedKeys(keys: PropertyKey[], owner: object, saved: Fields, level: number): string[] {
    for (const key of keys) {
      if (typeof key !== "symbol" || NODES_OWN_SYMBOL.test(key.description ?? "")) continue;
      Object.assign(saved, this.kept("symbols"), { [String(key)]: this.encode(Object.getOwnPropertyDescriptor(owner, key)?.value, level + 1) });
    }
    return keys.filter((key) => typeof key === "string");
  }

  private noteClass(value: object, prototype: object, saved: Fields, level: number): void {
    const listed = this.rules.listedNameOf(prototype);
    const name = listed ?? classNameOf(value);
    if (listed === undefined) this.rules.meet(name, prototype);
    // A prototype without a class of its own, as that of a run's Start, needs no name.
    if (name !== "Object") saved.$class = name;
    if (name !== "Object" && listed === undefined) this.simple = false;
    const { cells, trouble } = privateFieldsOf(value);
    if (cells.length > 0 || trouble) Object.assign(saved, this.kept("private fields"));
    for (const cell of cells) saved[cell.name] = this.encode(cell.get(value), level + 1);
  }

  private encodePair(pair: unknown[], level: number): unknown[] {
    return pair.map((half) => this.encode(half, level + 1));
  }

  /** What the runtime keeps inside the object, beside its members. */
  private encodeInner(value: object, level: number): Fields {
    const all = (elements: Iterable<unknown>) => [...elements].map((element) => this.encode(element, level));
    if (Array.isArray(value)) return { $list: all(value) };
    if (types.isMap(value)) return { $map: Array.from(Map.prototype.entries.call(value), (pair) => this.encodePair(pair, level)) };
    if (types.isSet(value)) return { $set: all(Set.prototype.values.call(value)) };
    if (types.isDate(value)) return { $date: this.encode(value.getTime(), level) };
    if (types.isTypedArray(value)) return { $typed: tagOf(value), $elements: all(value) };
    if (types.isAnyArrayBuffer(value)) return { ...this.kept("bytes"), $elements: all(new Uint8Array(value)) };
    if (types.isDataView(value)) return { ...this.kept("bytes"), $elements: all(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) };
    if (types.isRegExp(value)) return this.kept(String(value));
    if (types.isBoxedPrimitive(value)) return this.kept(String(value.valueOf()));
    return tagOf(value) !== "Object" && Object.keys(value).length === 0 ? this.kept(tagOf(value)) : {};
  }
}

/** In place. For the few keys of most objects, `sort` costs several times as much. */
export function sorted(keys: string[]): string[] {
  if (keys.length > 16) return keys.sort();
  for (let next = 1; next < keys.length; next++) {
    const key = keys[next] as string;
    let place = next;
    for (; place > 0 && (keys[place - 1] as string) > key; place--) keys[place] = keys[place - 1] as string;
    keys[place] = key;
  }
  return keys;
}

function functionNameOf(code: object): string {
  const name: unknown = Object.getOwnPropertyDescriptor(code, "name")?.value;
  return typeof name === "string" ? name : "";
}

function escapeKey(key: string): string {
  return key.startsWith("$") || key === "__proto__" ? `$${key}` : key;
}
