/** What the tokens of a file tell: its named functions and its constants. */
import { textOf, type Token } from "./tokens.js";

/** Places are offsets into the source. A body that is an expression has no known end. */
export interface Named {
  name: string;
  at: number;
  body: number;
  end?: number;
}

const NO_NAMES = /^(if|for|while|switch|catch|with|await)$/;
const COMPARES = /^([=!]==?|[<>]=?|case)$/;
const SEARCHES = /^(includes|has|startsWith|endsWith|indexOf)$/;
const LONGEST_TEXT = 64;

export function functionsIn(tokens: readonly Token[]): Named[] {
  const text = (index: number) => tokens[index]?.text ?? "";
  const found: Named[] = [];
  const classes = new Map<number, string>();
  const enclosing: number[] = [];

  /** A function without a name goes by what it is assigned to, or by the text before it, as in `verb("dig", ...)`. */
  function givenName(start: number): string | undefined {
    const before = text(start - 1) === "async" ? start - 2 : start - 1;
    const token = tokens[before - 1];
    if (token?.kind === "string" && /^[:,]$/.test(text(before))) return textOf(token);
    return token?.kind === "word" && /^[=:]$/.test(text(before)) ? token.text : undefined;
  }

  function add(name: string | undefined, start: number, body: number): void {
    const owner = classes.get(enclosing.at(-1) ?? -1);
    const end = text(body) === "{" ? tokens[tokens[body]?.partner ?? -1]?.at : undefined;
    if (name) found.push({ name: owner ? `${owner}.${name}` : name, at: tokens[start]?.at ?? 0, body: tokens[body]?.at ?? 0, end });
  }

  function noteClass(index: number): void {
    let body = index;
    while (body < tokens.length && text(body) !== "{") body = Math.max(body, tokens[body]?.partner ?? 0) + 1;
    const name = /^(extends|\{)$/.test(text(index + 1)) ? givenName(index) : text(index + 1);
    classes.set(body, name ?? "");
  }

  for (const [index, { text: own, partner = index }] of tokens.entries()) {
    if (own === "class" && text(index - 1) !== "." && /^[\p{L}_${]/u.test(text(index + 1))) noteClass(index);
    if (own === "=>") {
      const start = text(index - 1) === ")" ? (tokens[index - 1]?.partner ?? index) : index - 1;
      add(givenName(start), start, index + 1);
    } else if (own === "(" && text(partner + 1) === "{" && !classes.has(partner + 1)) {
      const head = text(index - 1) === "*" ? index - 2 : index - 1;
      if (text(head) === "function") add(givenName(head), head, partner + 1);
      else if (tokens[head]?.kind === "word" && !NO_NAMES.test(text(head))) add(text(head), head, partner + 1);
    }
    if (partner < index) enclosing.pop();
    else if (partner > index) enclosing.push(index);
  }
  return found;
}

export type Constant = string | number | bigint;

/** Those that are compared with something, and the others. The keys of a table count as text. */
export function constantsIn(tokens: readonly Token[]): [Constant[], Constant[]] {
  const text = (index: number) => tokens[index]?.text ?? "";
  const compared: Constant[] = [], others: Constant[] = [];
  for (const [index, token] of tokens.entries()) {
    const isNegative = token.kind === "number" && text(index - 1) === "-" && /^([^\w$)\]]+|case|return)$/.test(text(index - 2));
    const before = isNegative ? index - 2 : index - 1;
    const isImport = /^(from|import)$/.test(text(before)) || (text(before) === "(" && /^(import|require)$/.test(text(before - 1)));
    const isKey = token.kind === "word" && /^[{,]$/.test(text(before)) && text(index + 1) === ":";
    const value = isKey ? token.text : token.kind === "string" ? textOf(token) : token.kind === "number" ? numberOf(token, isNegative) : undefined;
    if (value === undefined || isImport || value === "use strict" || (typeof value === "string" && value.length > LONGEST_TEXT)) continue;
    const isCompared = COMPARES.test(text(before)) || COMPARES.test(text(index + 1)) || (text(before) === "(" && SEARCHES.test(text(before - 1)));
    (isCompared ? compared : others).push(value);
  }
  return [compared, others];
}

function numberOf({ text }: Token, isNegative: boolean): number | bigint | undefined {
  const digits = text.replaceAll("_", "");
  if (digits.endsWith("n")) {
    const whole = BigInt(digits.slice(0, -1)) * (isNegative ? -1n : 1n);
    return BigInt.asIntN(64, whole) !== whole ? undefined : Number.isSafeInteger(Number(whole)) ? Number(whole) : whole;
  }
  return Number.isFinite(Number(digits)) ? (isNegative ? 0 - Number(digits) : Number(digits)) : undefined;
}

/** The source with its imports and exports blanked out, so that it compiles as the body of a function. No place moves. */
export function withoutModuleSyntax(source: string, tokens: readonly Token[]): string {
  const text = (index: number) => tokens[index]?.text ?? "";
  let plain = "";
  const replace = (first: number, last: number, by = "") => {
    const from = tokens[first]?.at ?? source.length, to = (tokens[last]?.at ?? source.length) + text(last).length;
    plain += source.slice(plain.length, from) + by + source.slice(from + by.length, to).replace(/./g, " ");
  };
  for (const [index, { text: own, partner = index }] of tokens.entries()) {
    if (partner !== index || text(index - 1) === "." || !/^(import|export)$/.test(own) || /^[(:]$/.test(text(index + 1))) continue;
    const list = text(index + 1) === "{" ? (tokens[index + 1]?.partner ?? index) : index;
    if (text(index + 1) === ".") replace(index, index, "Object");
    else if (own === "import" || text(index + 1) === "*" || text(list + 1) === "from") {
      let end = list;
      while (end < tokens.length && tokens[end]?.kind !== "string") end += 1;
      replace(index, end);
    } else if (text(index + 1) === "default") replace(index, index + 1, "void");
    else replace(index, list);
  }
  return plain + source.slice(plain.length);
}
