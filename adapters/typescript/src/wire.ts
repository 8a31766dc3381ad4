/** JSON in which 64-bit integers stay exact, as bigint. */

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
  const isEmpty = (value: unknown) => !value || (typeof value === "object" && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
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

/** What JSON lacks is written as text, and a lone surrogate as U+FFFD. */
export function stringify(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "string") return JSON.stringify(value.replace(/\p{Surrogate}/gu, "\ufffd"));
  if (typeof value === "number" && !Number.isFinite(value)) return `"${value}"`;
  if (Object.is(value, -0)) return "-0";
  if (value instanceof Map) return stringify(Object.fromEntries(value));
  if (Array.isArray(value) || value instanceof Set) return `[${Array.from(value, stringify).join()}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? "null";
  if (typeof value.toJSON === "function") return stringify(value.toJSON());
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return `{${members.map(([key, member]) => `${stringify(key)}:${stringify(member)}`).join()}}`;
}

/** A copy that later changes to the value do not reach. */
export function snapshot<T>(value: T): T {
  return parse(stringify(value)) as T;
}
