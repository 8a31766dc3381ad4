/** What a value holds, for those who must miss none of it. */

/** The way from the root of a walk to the value in hand, so that an error can name its place. */
export class Trail {
  private readonly keys: (string | number)[] = [];
  private readonly owners: object[] = [];

  constructor(private readonly root: string) {}

  /** Visits a member of `owner`. */
  into<T>(owner: object, key: string | number, member: unknown, visit: (member: unknown, trail: Trail) => T): T {
    if (typeof member === "number" || typeof member === "string") return visit(member, this);
    this.keys.push(key);
    this.owners.push(owner);
    if (typeof member === "object" && this.owners.includes(member as object)) this.refuse(member, "which holds itself");
    const result = visit(member, this);
    this.keys.pop();
    this.owners.pop();
    return result;
  }

  refuse(value: unknown, why: string): never {
    const path = this.keys.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
    const type = typeof value === "object" ? Object.getPrototypeOf(value)?.constructor?.name || tagOf(value) : typeof value;
    throw new TypeError(`${this.root}${path} is of type ${type}, ${why}`);
  }
}

/** "Object" for all that has no inner slots of the runtime's. */
export function tagOf(value: unknown): string {
  const text = Object.prototype.toString.call(value);
  return text === "[object Object]" ? "Object" : text.slice("[object ".length, -1);
}

/** A list or a view of bytes, less its elements. */
export function keysBesideElements(list: ArrayLike<unknown>): string[] {
  const keys = Object.keys(list);
  return keys.length === list.length && keys.at(-1) === String(list.length - 1) ? [] : keys.filter((key) => !/^\d+$/.test(key));
}

/** Every key, also those that are not enumerable. It refuses a value with members that cannot be read. */
export function keysOf(value: object, trail: Trail, remedy: string): string[] {
  const symbol = Object.getOwnPropertySymbols(value).find(({ description }) => !EMITTER_FLAGS.includes(description));
  if (symbol) trail.refuse(value, `whose member ${String(symbol)} has no name: ${remedy}`);
  const field = privateFieldOf(Object.getPrototypeOf(value) as object | null);
  if (field) trail.refuse(value, `whose ${field} cannot be read: ${remedy}`);
  return Object.getOwnPropertyNames(value);
}

/** Node's EventEmitter puts these on each instance. */
const EMITTER_FLAGS: unknown[] = ["kCapture", "shapeMode"];
export const COMPILED_PRIVATE_FIELD = /PrivateFieldGet|__privateGet/;
const privateFields = new WeakMap<object, string | undefined>();

/** Only the source of a class shows them. */
function privateFieldOf(prototype: object | null): string | undefined {
  if (prototype === null || prototype === Object.prototype) return undefined;
  if (!privateFields.has(prototype)) {
    const source = String(prototype.constructor);
    const isField = (name: string) => !new RegExp(`static\\s+${name}(?![\\w$])|(?<!\\.)${name}\\s*\\(`).test(source);
    const field = source.match(/(?<=\bthis\??\.)#[\w$]+/g)?.find((name) => isField(name.replaceAll("$", "\\$")));
    const compiled = COMPILED_PRIVATE_FIELD.test(source) ? "private fields" : undefined;
    privateFields.set(prototype, field ?? compiled ?? privateFieldOf(Object.getPrototypeOf(prototype) as object | null));
  }
  return privateFields.get(prototype);
}
