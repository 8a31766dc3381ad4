/** JSON in which 64-bit integers stay exact, as bigint. */
import { Trail, keysBesideElements, keysOf, tagOf } from "./members.js";

export type Fields = Record<string, unknown>;

export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

export function withoutEmpty(fields: Fields): Fields {
  const kept: Fields = {};
  for (const key of Object.keys(fields)) {
    const value = fields[key];
    if (value && (typeof value !== "object" || Object.keys(value).length > 0)) kept[key] = value;
  }
  return kept;
}

const BIG = "\0bigint";
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export function parse(text: string): unknown {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  const marked = text.replace(TOKEN, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? JSON.stringify({ [BIG]: token }) : token,
  );
  return JSON.parse(marked, (_, value) => (isObject(value) && BIG in value ? BigInt(String(value[BIG])) : value));
}

const REMEDY = "give cairn plain values, or give the class a toJSON method";

/** What JSON lacks is written as text or as a list. What cannot be written whole is an error, whose path starts at `root`. */
export function stringify(value: unknown, root = "the value"): string {
  return write(value, new Trail(root));
}

/** A copy that later changes to the value do not reach. */
export function snapshot<T>(value: T, root: string): T {
  return parse(stringify(value, root)) as T;
}

function write(value: unknown, trail: Trail): string {
  switch (typeof value) {
    case "string":
      return quote(value);
    case "number":
      return Object.is(value, -0) ? "-0" : Number.isFinite(value) ? String(value) : `"${value}"`;
    case "bigint":
    case "boolean":
      return String(value);
    case "undefined":
      return "null";
    case "object":
      return value === null ? "null" : writeObject(value, trail);
    default:
      return trail.refuse(value, "which JSON cannot hold");
  }
}

export const NEEDS_ESCAPES = /[^ !#-[\]-~]/;

/** UTF-8 has no lone surrogates, so one is spelled out. */
function quote(text: string): string {
  if (!NEEDS_ESCAPES.test(text)) return `"${text}"`;
  return JSON.stringify(text.replace(/\p{Surrogate}/gu, (half) => `\\u${half.charCodeAt(0).toString(16)}`));
}

function writeObject(value: object, trail: Trail): string {
  if (value instanceof Date && Number.isNaN(value.getTime())) return quote(String(value));
  if ("toJSON" in value && typeof value.toJSON === "function") return write(value.toJSON(), trail);
  if (Array.isArray(value)) return alone(value, keysBesideElements(value), trail, writeList(value, trail));
  const keys = keysOf(value, trail, REMEDY);
  const tag = tagOf(value);
  if (tag !== "Object") {
    const builtIn = writeBuiltIn(value, trail);
    if (builtIn) return alone(value, Object.keys(value), trail, builtIn);
    if (value instanceof Error) return writeMembers(value, new Set(["name", ...keys.filter((key) => key !== "stack")]), trail);
    if (keys.length === 0 && !ArrayBuffer.isView(value)) trail.refuse(value, `whose contents cannot be read: ${REMEDY}`);
  }
  return writeMembers(value, keys, trail);
}

function writeBuiltIn(value: object, trail: Trail): string | undefined {
  if (value instanceof Map) return writeMap(value, trail);
  if (value instanceof Set) return writeList(value, trail);
  if (value instanceof RegExp) return quote(String(value));
  if (value instanceof ArrayBuffer) return `[${new Uint8Array(value).join()}]`;
  if (value instanceof DataView) return `[${new Uint8Array(value.buffer, value.byteOffset, value.byteLength).join()}]`;
  return [Number, Boolean, BigInt].some((box) => value instanceof box) ? write(value.valueOf(), trail) : undefined;
}

/** The text of a list or the like has no room for members. */
function alone(value: object, keys: string[], trail: Trail, text: string): string {
  return keys.length === 0 ? text : trail.refuse(value, `whose member ${keys[0]} would be lost: ${REMEDY}`);
}

function writeList(list: Iterable<unknown>, trail: Trail): string {
  let text = "", index = 0;
  for (const element of list) text += `${text && ","}${trail.into(list, index++, element, write)}`;
  return `[${text}]`;
}

/** An object if its keys are all text or all numbers, and otherwise a list of pairs. */
function writeMap(map: Map<unknown, unknown>, trail: Trail): string {
  const types = new Set(Array.from(map.keys(), (key) => typeof key));
  if (types.size > 1 || ![...types].every((type) => ["string", "number", "bigint"].includes(type))) return writeList(map, trail);
  return `{${Array.from(map, ([key, member]) => `${quote(String(key))}:${trail.into(map, String(key), member, write)}`).join()}}`;
}

function writeMembers(owner: object, keys: Iterable<string>, trail: Trail): string {
  let text = "";
  for (const key of keys) {
    const member = (owner as Fields)[key];
    if (member !== undefined) text += `${text && ","}${quote(key)}:${trail.into(owner, key, member, write)}`;
  }
  return `{${text}}`;
}
