/** Makes a state anew from its JSON. */
import { TYPED_ARRAYS } from "./encoding.js";
import { isObject, type Fields } from "./wire.js";

export function decode(root: unknown, prototypeOf: (name: string) => object): unknown {
  const byId = new Map<unknown, Fields>();
  const made = new Map<Fields, object>();

  function noteIds(saved: unknown): void {
    if (isObject(saved) && "$id" in saved) byId.set(saved.$id, saved);
    if (typeof saved === "object" && saved !== null) Object.values(saved).forEach(noteIds);
  }

  /** An object is still empty, and is filled in its turn. So neither a cycle nor a long chain can run away. */
  function valueOf(saved: unknown): unknown {
    if (Array.isArray(saved)) return saved.map(valueOf);
    if (!isObject(saved)) return saved;
    if ("$kept" in saved) throw new TypeError(`the saved state holds what only \`keep\` can restore: ${String(saved.$kept)}`);
    if ("$ref" in saved) return valueOf(byId.get(saved.$ref));
    if ("$undefined" in saved) return undefined;
    if ("$string" in saved) return JSON.parse(String(saved.$string));
    if ("$bigint" in saved) return BigInt(String(saved.$bigint));
    if ("$number" in saved) return Number(saved.$number);
    if (!made.has(saved)) made.set(saved, shellOf(saved));
    return made.get(saved);
  }

  function shellOf({ $list, $map, $set, $date, $typed, $elements }: Fields): object {
    if ($list) return [];
    if ($map) return new Map();
    if ($set) return new Set();
    if ($date !== undefined) return new Date(valueOf($date) as number);
    return $typed ? (Reflect.construct(TYPED_ARRAYS[$typed as keyof typeof TYPED_ARRAYS], [valueOf($elements)]) as object) : {};
  }

  function fill(value: object, saved: Fields): void {
    for (const element of valueOf(saved.$list ?? saved.$map ?? saved.$set ?? []) as unknown[]) {
      if (value instanceof Map) value.set(...(element as [unknown, unknown]));
      else if (value instanceof Set) value.add(element);
      else (value as unknown[]).push(element);
    }
    for (const [escaped, member] of Object.entries(saved)) {
      if (/^\$[a-z]/.test(escaped)) continue;
      const key = escaped.replace(/^\$/, "");
      const enumerable = !(saved.$hidden as string[] | undefined)?.includes(key);
      Object.defineProperty(value, key, { value: valueOf(member), enumerable, writable: true, configurable: true });
    }
    if (saved.$class !== undefined) Object.setPrototypeOf(value, prototypeOf(String(saved.$class)));
  }

  noteIds(root);
  const state = valueOf(root);
  for (const [saved, value] of made) fill(value, saved);
  return state;
}
