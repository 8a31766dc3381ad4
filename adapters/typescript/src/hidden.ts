/** What an object holds that is no member of it: private fields, the variables of a closure, the target of a proxy. */
import { types } from "node:util";
import { evaluateWithin, privateNamesOf, slotsOf } from "./inspector.js";
import { COMPILED_PRIVATE_FIELD } from "./members.js";

export interface Cell {
  name: string;
  get(owner: object): unknown;
  /** A cell that never changes has none. */
  set?(owner: object, value: unknown): void;
}

export interface Hidden {
  cells: readonly Cell[];
  /** Why there is more, which cannot be put back. */
  trouble?: string;
}

const NOTHING: Hidden = { cells: [] };
const IDENTIFIER = /(?<![\w$#]|[^.]\.)[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
const known = new WeakMap<object, Hidden>();
const fields = new WeakMap<object, Hidden>();

function remembered(cache: WeakMap<object, Hidden>, key: object, find: () => Hidden): Hidden {
  if (!cache.has(key)) cache.set(key, find());
  return cache.get(key) as Hidden;
}

function sourceOf(code: unknown): string {
  return typeof code === "function" ? Function.prototype.toString.call(code) : "";
}

function fixed(name: string, value: unknown): Cell {
  return { name, get: () => value };
}

export function targetOf(proxy: object): object {
  const { cells } = remembered(known, proxy, () => ({ cells: [fixed("target", slotsOf(proxy, "Target")[0] ?? {})] }));
  const target = cells[0]?.get(proxy) as object;
  return types.isProxy(target) ? targetOf(target) : target;
}

export function privateFieldsOf(value: object): Hidden {
  const prototype = Object.getPrototypeOf(value) as object | null;
  if (prototype === null || prototype === Object.prototype || prototype === Array.prototype) return NOTHING;
  return remembered(fields, prototype, () => findPrivateFields(value));
}

function findPrivateFields(value: object): Hidden {
  const cells: Cell[] = [];
  let names: string[] | undefined, reached = 0;
  for (let level = Object.getPrototypeOf(value) as object | null; level; level = Object.getPrototypeOf(level) as object | null) {
    const maker: unknown = Object.getOwnPropertyDescriptor(level, "constructor")?.value;
    const source = sourceOf(maker);
    if (COMPILED_PRIVATE_FIELD.test(source)) cells.push(...compiledFieldsOf(maker as object, value));
    if (!source.startsWith("class") || !source.includes("#")) continue;
    const mentioned = [...new Set((names ??= privateNamesOf(value)))].filter((name) => source.includes(name));
    const method = [...functionsOf(level), ...functionsOf(value)].find((each) => each !== maker && source.includes(sourceOf(each)));
    if (!method || mentioned.length === 0) continue;
    const accessors = mentioned.map((name) => `{ get: (o) => ${name} in o ? o.${name} : void 0, set: (o, v) => { o.${name} = v; } }`);
    for (const [index, found] of evaluateWithin(method, accessors).entries()) {
      const name = mentioned[index] as string;
      if (found) cells.push({ ...(found as Cell), name: cells.some((cell) => cell.name === name) ? `${name} ${reached}` : name });
      if (found) reached += 1;
    }
  }
  return { cells, trouble: reached === (names?.length ?? 0) ? undefined : "an object whose private fields cannot be reached" };
}

function functionsOf(owner: object): object[] {
  const members = Object.values(Object.getOwnPropertyDescriptors(owner));
  return members.flatMap(({ value, get, set }) => [value as unknown, get, set]).filter((each) => typeof each === "function");
}

/** For old targets, compilers keep each private field in a WeakMap beside the class. */
function compiledFieldsOf(maker: object, value: object): Cell[] {
  return [...variablesOf(maker, scopesOf(maker))].flatMap(([name, map]) => {
    if (!(map instanceof WeakMap) || !map.has(value)) return [];
    return { name: `#${name.replace(/^_/, "")}`, get: (owner) => map.get(owner) as unknown, set: (owner, member) => map.set(owner, member) };
  });
}

interface Scope {
  description: string;
  object: Record<string, unknown>;
}

/** From the innermost to the module's. */
function scopesOf(code: object): Scope[] {
  const scopes = Array.from((slotsOf(code, "Scopes")[0] ?? []) as Scope[]);
  return scopes.filter(({ description }) => !/^(Global|Script)/.test(description));
}

/** The scope of CommonJS is a closure without a name, and is not listed if it is empty. */
function scopesWithinModule(code: object): Scope[] {
  const scopes = scopesOf(code);
  return /^(Module|Closure)$/.test(scopes.at(-1)?.description ?? "") ? scopes.slice(0, -1) : scopes;
}

function variablesOf(code: object, scopes: readonly Scope[]): Map<string, unknown> {
  const variables = new Map<string, unknown>();
  const source = sourceOf(code);
  for (const name of new Set(source.match(IDENTIFIER))) {
    const scope = scopes.find(({ object }) => Object.hasOwn(object, name));
    if (scope && name !== "arguments") variables.set(name, scope.object[name]);
  }
  return variables;
}

/** It errs toward yes, which costs only time. */
function mayAssign(source: string, name: string): boolean {
  const word = `(?<![\\w$#]|[^.]\\.)${name.replaceAll("$", "\\$")}(?![\\w$])`;
  return new RegExp(`${word}\\s*(\\+\\+|--|[-+*/%&|^?<>]*=(?![=>])|(of|in)\\b|(,[^;]*)?[\\]}]\\s*=(?![=>]))|(\\+\\+|--)\\s*${word}`).test(source);
}

/** The variables of a module are global state, which is no part of a run. Those of a class are its module's business. */
export function closureOf(code: object): Hidden {
  return remembered(known, code, () => {
    const source = sourceOf(code);
    if (/^class\b/.test(source)) return NOTHING;
    if (/^function [^(]*\(\) \{ \[native code\] \}$/.test(source)) return insideOfNative(code);
    const cells = Array.from(variablesOf(code, scopesWithinModule(code)), ([name, value]) => fixed(name, value));
    const changing = cells.filter(({ name }) => mayAssign(source, name));
    if (changing.length === 0) return { cells };
    const accessors = changing.map(({ name }) => `{ get: () => ${name}, set: (_, cairn$value) => { ${name} = cairn$value; } }`);
    const found = evaluateWithin(code, accessors);
    const lost = changing.find((cell, index) => !Object.assign(cell, found[index]).set);
    return { cells, trouble: lost && `a function whose variable ${lost.name} cannot be reached` };
  });
}

function insideOfNative(code: object): Hidden {
  const [target, self, given] = slotsOf(code, "TargetFunction", "BoundThis", "BoundArgs");
  if (target) return { cells: [fixed("target", target), fixed("this", self), fixed("arguments", given)] };
  const settlesPromise = (code as { name?: string }).name === "" && code !== Function.prototype;
  return settlesPromise ? { cells: [], trouble: "a function that wakes async code" } : NOTHING;
}
