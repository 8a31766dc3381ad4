/** The lines of a compiled script at which the debugger can break, in terms of the files that it was made from. */
import { existsSync, readFileSync } from "node:fs";
import type { Debugger } from "node:inspector";
import { SourceMap, type SourceMapPayload, type SourceMapping } from "node:module";
import { pathToFileURL } from "node:url";
import { post } from "./inspector.js";
import { constantsIn, functionsIn, type Constant } from "./outline.js";
import { pathOf } from "./places.js";
import { tokensOf } from "./tokens.js";

export interface Stop {
  location: Debugger.BreakLocation;
  offset: number;
  path: string;
  line: number;
}

export interface FunctionLines {
  path: string;
  name: string;
  line: number;
  first: number;
  last: number;
}

const keyOf = ({ lineNumber, columnNumber }: Debugger.Location) => `${lineNumber}:${columnNumber}`;

export class Script {
  /** For each function. Top-level code is left out, since most of it has run before the library is loaded. */
  private readonly stops: Stop[][];
  private readonly source: string;
  private readonly lineStarts: number[];
  private readonly map?: { entries: SourceMap; paths: Map<string, string> };

  constructor(
    private readonly scriptId: string,
    private readonly path: string,
    private readonly isCommonJs: boolean,
    sourceMapUrl?: string,
  ) {
    this.source = post<Debugger.GetScriptSourceReturnType>("Debugger.getScriptSource", { scriptId }).scriptSource;
    this.lineStarts = [0, ...Array.from(this.source.matchAll(/\r\n?|[\n\u2028\u2029]/g), ({ 0: end, index }) => index + end.length)];
    this.map = sourceMapUrl ? readMap(sourceMapUrl, path) : undefined;
    this.stops = this.locationsByFunction().map((locations) => locations.flatMap((location) => this.stopAt(location) ?? []));
  }

  countedStops(): Stop[] {
    return this.stops.flatMap((stops) => this.counted(stops));
  }

  outline(): { functions: FunctionLines[]; constants: [Constant[], Constant[]] } {
    const tokens = tokensOf(this.source);
    const functions = functionsIn(tokens).flatMap(({ name, at, body, end }) => {
      const lastOf = (stops: Stop[]) => stops.at(-1)?.offset ?? -1;
      const inside = this.stops.filter((stops) => lastOf(stops) >= body && lastOf(stops) <= (end ?? Infinity));
      const own = end === undefined ? inside.find(([stop]) => (stop?.offset ?? -1) >= at) : inside.sort((a, b) => lastOf(b) - lastOf(a))[0];
      const [first] = this.counted(own?.filter(({ offset }) => offset >= body) ?? []);
      if (!first) return [];
      const last = Math.max(first.line, this.lineAt(end ?? lastOf(own ?? []), first));
      return { path: first.path, name, line: Math.min(first.line, this.lineAt(at, first)), first: first.line, last };
    });
    return { functions, constants: constantsIn(tokens) };
  }

  /** Of a function's stops on one line, the first runs whenever the line does. Only a loop's head is not in that order. */
  private counted(stops: readonly Stop[]): Stop[] {
    const statements = stops.filter(({ location }) => location.type !== "return");
    const seen = new Set<string>();
    return (statements.length > 0 ? statements : stops).filter((stop) => {
      const key = `${stop.line} ${stop.path}`;
      return this.isInLoopHead(stop) || (!seen.has(key) && seen.add(key));
    });
  }

  private isInLoopHead({ location: { lineNumber }, offset }: Stop): boolean {
    return /^\s*for\b[^)]*$/.test(this.source.slice(Math.max(this.lineStarts[lineNumber] ?? 0, offset - 200), offset));
  }

  private locationsByFunction(): Debugger.BreakLocation[][] {
    const all = this.locationsFrom({ scriptId: this.scriptId, lineNumber: 0, columnNumber: 0 }, false);
    const taken = new Set<string>();
    const functions: Debugger.BreakLocation[][] = [];
    for (const location of all) {
      if (taken.has(keyOf(location))) continue;
      // Where a statement begins with a function, this gives the inner one's.
      const own = this.locationsFrom(location, true).filter((each) => !taken.has(keyOf(each)));
      for (const each of own) taken.add(keyOf(each));
      functions.push(own);
    }
    return functions.filter((own) => own[0] && !this.endsTheSource(own.at(-1) ?? own[0]));
  }

  /** CommonJS is the body of a function, which returns one place earlier. */
  private endsTheSource({ lineNumber, columnNumber = 0 }: Debugger.Location): boolean {
    return (this.lineStarts[lineNumber] ?? 0) + columnNumber >= this.source.length - Number(this.isCommonJs);
  }

  /** The inspector gives a thousand at a time. */
  private locationsFrom({ scriptId, lineNumber, columnNumber }: Debugger.Location, restrictToFunction: boolean): Debugger.BreakLocation[] {
    const start = { scriptId, lineNumber, columnNumber };
    const { locations } = post<Debugger.GetPossibleBreakpointsReturnType>("Debugger.getPossibleBreakpoints", { start, restrictToFunction });
    const last = locations.length >= 1000 && locations.pop();
    return last ? locations.concat(this.locationsFrom(last, restrictToFunction)) : locations;
  }

  private stopAt(location: Debugger.BreakLocation): Stop | undefined {
    const { lineNumber, columnNumber = 0 } = location;
    const place = this.originOf(lineNumber, columnNumber);
    return place && { location, offset: (this.lineStarts[lineNumber] ?? 0) + columnNumber, ...place };
  }

  private lineAt(offset: number, near: Stop): number {
    const next = this.lineStarts.findIndex((start) => start > offset);
    const lineNumber = (next < 0 ? this.lineStarts.length : next) - 1;
    const place = this.originOf(lineNumber, offset - (this.lineStarts[lineNumber] ?? 0));
    return place?.path === near.path ? place.line : near.line;
  }

  /** Undefined for what a compiler has added. */
  private originOf(lineNumber: number, column: number): { path: string; line: number } | undefined {
    const { map } = this;
    if (!map) return { path: this.path, line: lineNumber + 1 };
    const { originalSource, originalLine = 0, generatedLine } = map.entries.findEntry(lineNumber, column) as Partial<SourceMapping>;
    const path = generatedLine === lineNumber ? map.paths.get(originalSource ?? "") : undefined;
    return path === undefined ? undefined : { path, line: originalLine + 1 };
  }
}

/** A map is of no use without the files that it leads to. */
function readMap(given: string, path: string): Script["map"] {
  try {
    const isInline = given.startsWith("data:");
    const url = isInline ? pathToFileURL(path) : new URL(given, pathToFileURL(path));
    const payload = JSON.parse(String(isInline ? Buffer.from(given.slice(given.indexOf(",") + 1), "base64") : readFileSync(url))) as SourceMapPayload;
    const root = payload.sourceRoot ? payload.sourceRoot.replace(/\/?$/, "/") : "";
    const found = payload.sources.map((source) => [source, pathOf(new URL(root + source, url).href)] as const).filter(([, file]) => existsSync(file));
    return found.length > 0 ? { entries: new SourceMap(payload), paths: new Map(found) } : undefined;
  } catch {
    return undefined;
  }
}
