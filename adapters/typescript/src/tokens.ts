/** Cuts JavaScript into tokens, as far as that can be done without parsing it. */

export interface Token {
  kind: "word" | "number" | "string" | "other";
  text: string;
  at: number;
  /** For a bracket, the index of the one that pairs with it. */
  partner?: number;
}

const TOKEN = new RegExp([
  /(\s+|\/\/.*|\/\*[^]*?\*\/|^#!.*)/,
  /(#?[\p{ID_Start}_$][\p{ID_Continue}$]*)/u,
  /(0[xXoObB]\w+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][+-]?\d+)?n?)/,
  /("(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*')/,
  /=>|[=!]==?|[<>]=|\+\+|--|\.\.\.|[^]/,
].map(({ source }) => source).join("|"), "uy");
const PATTERN = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/\w*/y;
const TEMPLATE_PART = /[`}](?:[^`\\$]|\\[^]|\$(?!\{))*(?:`|\$\{)/y;
const BEFORE_A_VALUE = /^(return|typeof|case|in|of|void|delete|throw|new|else|do|yield|await|instanceof)$/;

function matchAt(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}

function expectsValue(last?: Token): boolean {
  if (last?.kind === "word") return BEFORE_A_VALUE.test(last.text);
  return !last || (last.kind === "other" && !/([)\]`]|\+\+|--)$/.test(last.text));
}

export function tokensOf(source: string): Token[] {
  const tokens: Token[] = [];
  const open: number[] = [];
  for (let at = 0, text; at < source.length; at += text.length) {
    const inTemplate = source[at] === "`" || (source[at] === "}" && tokens[open.at(-1) ?? -1]?.text.endsWith("${"));
    const special = inTemplate ? TEMPLATE_PART : /^\/[^/*]/.test(source.slice(at, at + 2)) && expectsValue(tokens.at(-1)) && PATTERN;
    const [whole = "", blank, word, number, string] = (special && matchAt(special, source, at)) || (matchAt(TOKEN, source, at) ?? []);
    text = whole;
    if (blank) continue;
    const token: Token = { kind: word ? "word" : number ? "number" : string || /^`[^]*`$/.test(text) ? "string" : "other", text, at };
    if (token.kind === "other" && /^[)\]}]/.test(text)) token.partner = open.pop();
    if (token.partner !== undefined) (tokens[token.partner] as Token).partner = tokens.length;
    if (token.kind === "other" && /^[([{]$|\$\{$/.test(text)) open.push(tokens.length);
    tokens.push(token);
  }
  return tokens;
}

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f", v: "\v", 0: "\0", "\n": "" };

export function textOf({ text }: Token): string {
  return text.slice(1, -1).replace(/\\(?:u\{(\w+)\}|u(\w{4})|x(\w\w)|([^]))/g, (_, long?: string, short?: string, byte?: string, other = "") => {
    const code = parseInt(long ?? short ?? byte ?? "", 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : (ESCAPES[other as string] ?? (other as string));
  });
}
