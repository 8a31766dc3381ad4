/** All that one object holds, taken out and put back. What its members hold is their own image. */
import { Stream } from "node:stream";
import { types } from "node:util";
import { closureOf, privateFieldsOf, targetOf, type Cell } from "./hidden.js";
import { slotsOf } from "./inspector.js";
import { keysBesideElements, tagOf } from "./members.js";

/** Prototypes of the library's own machinery, which no load turns back. */
export const machinery = new WeakSet<object>();
/** What `fallible` was given, and what it gave. */
export const stores = new WeakSet<object>();
/** It has the methods of a handle, and is none. */
export const SIMULATED = Symbol("simulated");

/** What belongs to the process, and is the same after a load. */
export function isFixture(value: object): boolean {
  const prototype = Object.getPrototypeOf(value) as object;
  if (prototype === Array.prototype || (prototype === Object.prototype && value !== console)) return false;
  if (machinery.has(prototype) || types.isModuleNamespaceObject(value)) return true;
  const isOutput = value instanceof Stream && (value === process.stdout || value === process.stderr);
  return isOutput || value === globalThis || value === process || value === process.env || value === console;
}

/** Why the object has a part that lies outside the heap. */
export function troubleWith(value: object): string | undefined {
  if (stores.has(value)) return "a store";
  const prototype = Object.getPrototypeOf(value) as Record<PropertyKey, unknown> | null;
  if (prototype === null || prototype === Object.prototype || Array.isArray(value)) return types.isExternal(value) ? "a native object" : undefined;
  if (/(Generator|Iterator)$/.test(tagOf(value)) && typeof value !== "function") return "a generator or an iterator under way";
  const isHandle = "unref" in prototype && "ref" in prototype && !(SIMULATED in prototype);
  if (isHandle && "refresh" in prototype) return "a real timer, which `simulate` would replace";
  const isOpen = isHandle || value instanceof Stream || ("fd" in prototype && "readableWebStream" in prototype);
  return isOpen ? `an open ${classNameOf(value)}` : undefined;
}

export function classNameOf(value: object): string {
  const name: unknown = (Object.getPrototypeOf(value) as object | null)?.constructor?.name;
  return typeof name === "string" ? name : "";
}

export interface Image {
  object: object;
  prototype: object | null;
  keys: PropertyKey[];
  members: PropertyDescriptor[];
  /** What the runtime keeps inside, such as the entries of a Map. */
  inner: unknown[];
  cells: readonly Cell[];
  hidden: unknown[];
  trouble?: string;
}

interface Kind<T = never> {
  is(value: object): boolean;
  read(value: T): unknown[];
  write?(value: T, inner: unknown[]): void;
}

type Entries = { key: object; value: unknown }[];

function entriesOf(weak: object): Entries {
  return Array.from(slotsOf(weak, "Entries")[0] as Entries);
}

function bytesOf(value: ArrayBufferLike | ArrayBufferView): Buffer {
  return ArrayBuffer.isView(value) ? Buffer.from(value.buffer, value.byteOffset, value.byteLength) : Buffer.from(value);
}

function eachPair(inner: unknown[], use: (key: unknown, value: unknown) => void): void {
  for (let index = 0; index < inner.length; index += 2) use(inner[index], inner[index + 1]);
}

/** The methods are the prototypes' own, since a subclass may have changed them. */
const KINDS: Kind[] = [
  {
    is: Array.isArray,
    read: (list: unknown[]) => (list.constructor === Array ? list.slice() : Array.from(list)),
    write(list: unknown[], inner) {
      list.length = 0;
      list.length = inner.length;
      inner.forEach((element, index) => (list[index] = element));
    },
  },
  {
    is: types.isMap,
    read(map: Map<unknown, unknown>) {
      const inner: unknown[] = [];
      Map.prototype.forEach.call(map, (value, key) => inner.push(key, value));
      return inner;
    },
    write(map: Map<unknown, unknown>, inner) {
      Map.prototype.clear.call(map);
      eachPair(inner, (key, value) => Map.prototype.set.call(map, key, value));
    },
  },
  {
    is: types.isSet,
    read: (set: Set<unknown>) => [...Set.prototype.values.call(set)],
    write(set: Set<unknown>, inner) {
      Set.prototype.clear.call(set);
      for (const element of inner) Set.prototype.add.call(set, element);
    },
  },
  { is: types.isDate, read: (date: Date) => [date.getTime()], write: (date: Date, [time]) => date.setTime(time as number) },
  {
    is: (value) => ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value),
    read: (value: ArrayBuffer) => [bytesOf(value).toString("latin1")],
    write: (value: ArrayBuffer, [bytes]) => bytesOf(value).write(bytes as string, "latin1"),
  },
  {
    is: types.isWeakMap,
    read: (map: object) => entriesOf(map).flatMap(({ key, value }) => [key, value]),
    write(map: WeakMap<object, unknown>, inner) {
      for (const { key } of entriesOf(map)) map.delete(key);
      eachPair(inner, (key, value) => map.set(key as object, value));
    },
  },
  {
    is: types.isWeakSet,
    read: (set: object) => entriesOf(set).map(({ value }) => value),
    write(set: WeakSet<object>, inner) {
      for (const { value } of entriesOf(set)) set.delete(value as object);
      for (const element of inner) set.add(element as object);
    },
  },
  { is: (value) => value instanceof WeakRef, read: (reference: WeakRef<object>) => [reference.deref()] },
];

function kindOf(value: object): Kind | undefined {
  return Object.getPrototypeOf(value) === Object.prototype ? undefined : KINDS.find(({ is }) => is(value));
}

/** The keys of all members but elements, and but what the runtime gives each function and error. */
export function memberKeysOf(value: object): PropertyKey[] {
  if (typeof value === "function") return Object.keys(value);
  if (Array.isArray(value)) return keysBesideElements(value);
  if (types.isTypedArray(value)) return value.length > 1024 ? [] : keysBesideElements(value); // Listing its keys would cost far more than its bytes.
  const [names, symbols] = [Object.getOwnPropertyNames(value), Object.getOwnPropertySymbols(value)];
  const keys = symbols.length > 0 ? [...names, ...symbols] : names;
  return value instanceof Error ? keys.filter((key) => key !== "stack") : keys;
}

function sealed(object: object, inner: unknown[], trouble?: string): Image {
  return { object, prototype: null, keys: [], members: [], inner, cells: [], hidden: [], trouble };
}

export function imageOf(object: object, leftOut?: readonly PropertyKey[]): Image {
  if (types.isProxy(object) && !stores.has(object)) return sealed(object, [targetOf(object)]);
  if (!stores.has(object) && isFixture(object)) return sealed(object, []);
  const outside = troubleWith(object);
  if (outside) return sealed(object, [], outside);
  if (types.isPromise(object)) {
    const [state, result] = slotsOf(object, "PromiseState", "PromiseResult");
    return sealed(object, [result], state === "pending" ? "a promise that has not settled" : undefined);
  }
  const keys = leftOut ? memberKeysOf(object).filter((key) => !leftOut.includes(key)) : memberKeysOf(object);
  const { cells, trouble } = typeof object === "function" ? closureOf(object) : privateFieldsOf(object);
  return {
    object,
    prototype: Object.getPrototypeOf(object) as object | null,
    keys,
    members: keys.map((key) => Object.getOwnPropertyDescriptor(object, key) as PropertyDescriptor),
    inner: kindOf(object)?.read(object as never) ?? [],
    cells,
    hidden: cells.map((cell) => cell.get(object)),
    trouble,
  };
}

/** Visits each object that the image holds, with the step of a path to it. */
export function eachHeld(image: Image, visit: (held: object, key: PropertyKey) => void): void {
  const offer = (held: unknown, key: PropertyKey) => {
    if (typeof held === "function" || (typeof held === "object" && held !== null)) visit(held, key);
  };
  image.members.forEach(({ value, get, set }, index) => {
    for (const held of get ?? set ? [get, set] : [value]) offer(held, image.keys[index] as PropertyKey);
  });
  const isMap = types.isMap(image.object);
  image.inner.forEach((held, index) => {
    const key = image.inner[index - 1];
    offer(held, !isMap ? index : index % 2 === 1 && (typeof key === "string" || typeof key === "number") ? key : index >> 1);
  });
  image.hidden.forEach((held, index) => offer(held, image.cells[index]?.name ?? index));
}

function sameList(one: readonly unknown[], other: readonly unknown[]): boolean {
  if (one.length !== other.length) return false;
  for (let index = 0; index < one.length; index++) {
    if (!Object.is(one[index], other[index]) || (one[index] === undefined && index in one !== index in other)) return false;
  }
  return true;
}

/** An object that has only been frozen since, as Immer does to what it shares, is as good as it was. */
function sameMember(one: PropertyDescriptor, other?: PropertyDescriptor): boolean {
  return Object.is(one.value, other?.value) && one.get === other?.get && one.set === other?.set && one.enumerable === other?.enumerable;
}

export function sameImage(one: Image, other: Image): boolean {
  return one.prototype === other.prototype && sameList(one.keys, other.keys) && sameList(one.inner, other.inner)
    && one.members.every((member, index) => sameMember(member, other.members[index])) && sameList(one.hidden, other.hidden);
}

/** Makes the object what it was. It throws if the object has been changed and then frozen. */
export function putBack(was: Image, now: Image): void {
  const { object } = was;
  if (was.prototype !== now.prototype) Object.setPrototypeOf(object, was.prototype);
  if (!sameList(was.inner, now.inner)) kindOf(object)?.write?.(object as never, was.inner);
  const parting = now.keys.findIndex((key, index) => key !== was.keys[index]);
  const alike = parting < 0 ? now.keys.length : parting;
  for (const key of now.keys.slice(alike).reverse()) {
    if (!Reflect.deleteProperty(object, key) && !was.keys.includes(key)) throw new TypeError(`the member ${String(key)} cannot be removed`);
  }
  was.members.forEach((member, index) => {
    if (index >= alike || !sameMember(member, now.members[index])) Object.defineProperty(object, was.keys[index] as PropertyKey, member);
  });
  was.cells.forEach((cell, index) => {
    if (!Object.is(was.hidden[index], now.hidden[index])) cell.set?.(object, was.hidden[index]);
  });
}
