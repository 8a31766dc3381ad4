/** Saves, keeps, loads and hashes a state, which may be any graph of objects. */
import { createHash } from "node:crypto";
import { decode } from "./decoding.js";
import { Dice } from "./dice.js";
import { Encoding, sorted, type Rules } from "./encoding.js";
import { Constants, Snapshot } from "./snapshot.js";
import { TICKET_KEY } from "./tick.js";
import { NEEDS_ESCAPES, isObject, mapValues, type Fields } from "./wire.js";

export const HASH_SCHEME = "js-sha256-1";

export type Class = abstract new (...parameters: never[]) => unknown;

export class States {
  constants = new Constants();
  private readonly listed = new Map<string, object>([["cairn.Dice", Dice.prototype], ["node.Buffer", Buffer.prototype]]);
  private readonly names = new Map<object, string>();
  /** Null for a name that several classes have. */
  private readonly met = new Map<string, object | null>();
  private readonly unhashed: ReadonlySet<string>;

  constructor(
    classes: readonly Class[],
    private readonly transient: readonly string[],
    opaque: readonly string[],
  ) {
    classes.forEach(({ name, prototype }, index) => this.listed.set(this.listed.has(name) ? `${name} ${index}` : name, prototype as object));
    for (const [name, prototype] of this.listed) if (!this.names.has(prototype)) this.names.set(prototype, name);
    this.unhashed = new Set([TICKET_KEY, ...opaque, ...opaque.map((field) => `#${field}`)]);
  }

  encode(state: unknown, purpose: "save" | "hash", folder?: string): Encoding {
    const rules: Rules = {
      transient: this.transient,
      unshown: this.constants.unshown,
      folder,
      listedNameOf: (prototype) => this.names.get(prototype),
      meet: (name, prototype) => this.met.set(name, this.met.has(name) && this.met.get(name) !== prototype ? null : prototype),
    };
    return Encoding.of(state, rules, purpose);
  }

  save(state: unknown): unknown {
    return this.encode(state, "save").saved;
  }

  /** The transient members stay as the start of the run made them. */
  load<S>(saved: unknown, started: S): S {
    const loaded = decode(saved, (name) => {
      const prototype = this.listed.get(name) ?? this.met.get(name);
      if (!prototype) throw new TypeError(`the saved state holds a ${name}, which is not the name of just one known class`);
      return prototype;
    });
    for (const key of this.transient) (loaded as Fields)[key] = (started as Fields)[key];
    return loaded as S;
  }

  keep(state: unknown, beside: Fields = {}): Snapshot {
    return new Snapshot({ state, ...beside }, this.transient, this.constants);
  }

  hash(state: unknown, folder?: string): string {
    return digest(this.encode(state, "hash", folder).saved, this.unhashed);
  }

  schema(state: unknown): string {
    return digest(shapeOf(this.encode(state, "hash").saved));
  }
}

function canonical(saved: unknown, hidden?: ReadonlySet<string>): string {
  if (typeof saved !== "object" || saved === null) return typeof saved === "string" ? quote(saved) : String(saved);
  let text = "";
  if (Array.isArray(saved)) {
    for (const element of saved) text += `${text && ","}${canonical(element, hidden)}`;
    return `[${text}]`;
  }
  for (const key of sorted(Object.keys(saved))) {
    if (!hidden?.has(key)) text += `${text && ","}${quote(key)}:${canonical((saved as Fields)[key], hidden)}`;
  }
  return `{${text}}`;
}

function quote(text: string): string {
  return NEEDS_ESCAPES.test(text) ? JSON.stringify(text) : `"${text}"`;
}

function digest(saved: unknown, hidden?: ReadonlySet<string>): string {
  return createHash("sha256").update(canonical(saved, hidden)).digest("hex").slice(0, 16);
}

function shapeOf(saved: unknown): unknown {
  if (Array.isArray(saved)) return [...new Set(saved.map((element) => digest(shapeOf(element))))].sort();
  return isObject(saved) ? mapValues(saved, (member, key) => (key === "$class" ? member : shapeOf(member))) : typeof saved;
}
