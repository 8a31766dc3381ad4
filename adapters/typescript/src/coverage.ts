/**
 * Tells which of the game's lines have run. Each has a breakpoint whose condition notes it and never holds, and which is
 * removed once the line has no more to tell. So the source is left as it is, and code that is known runs at full speed.
 */
import { readFileSync } from "node:fs";
import type { Debugger } from "node:inspector";
import { basename, dirname, isAbsolute, resolve, sep } from "node:path";
import { BOX, box, inspector, isProbing, post, startDebugging } from "./inspector.js";
import { withoutModuleSyntax, type Constant } from "./outline.js";
import { pathOf } from "./places.js";
import { Script, type FunctionLines } from "./scripts.js";
import { Task } from "./task.js";
import { tokensOf } from "./tokens.js";
import { withoutEmpty, type Fields } from "./wire.js";

/** A line that has run in an accepted action is watched for a rejected one only this many times. */
const HITS_WATCHED = 8;
const MOST_CONSTANTS = 2000;

type Outcome = "ran" | "ran_rejected";

interface Line extends Partial<Record<Outcome, true>> {
  id: number;
  path: string;
  number: number;
  locations: Debugger.Location[];
  breakpoints: string[];
  hits: number;
}

export class Coverage {
  private readonly lines: Line[] = [];
  private readonly files = new Map<string, Map<number, Line>>();
  private readonly scripts: Script[] = [];
  /** The hits of actions that may yet be rejected. */
  private readonly undecided = new Map<Task, Map<Line, number>>();
  private news?: Record<Outcome, Record<string, number[]>>;
  private readonly library = libraryFolder();

  constructor(private readonly takenIn: readonly string[]) {
    box.ran = (id) => this.hit(this.lines[id] as Line);
    const loaded: Debugger.ScriptParsedEventDataType[] = [];
    let note = (script: Debugger.ScriptParsedEventDataType): unknown => loaded.push(script);
    inspector().on("Debugger.scriptParsed", ({ params }) => note(params));
    startDebugging();
    loaded.forEach((note = (script) => this.watch(script)));
  }

  /** The keys of a reply. */
  takeNews(): Fields | undefined {
    for (const [task, hits] of this.undecided) {
      if (!task.concluded) continue;
      for (const line of hits.keys()) this.tell(line, task.wasRejected ? "ran_rejected" : "ran");
      this.undecided.delete(task);
    }
    const { news } = this;
    this.news = undefined;
    return news && withoutEmpty(news);
  }

  source(paths: readonly string[] = []): Fields {
    const unloaded = paths.filter((path) => !this.files.has(path)).flatMap((path) => this.compile(path) ?? []);
    const files = new Map<string, { path: string; lines: Set<number>; functions: Map<string, Omit<FunctionLines, "path">> }>();
    const compared: Constant[][] = [], others: Constant[][] = [];
    for (const script of [...this.scripts, ...unloaded]) {
      for (const { path, line } of script.countedStops().filter(({ path }) => paths.includes(path) || this.covers(path))) {
        if (!files.has(path)) files.set(path, { path, lines: new Set(), functions: new Map() });
        files.get(path)?.lines.add(line);
      }
      const { functions, constants } = script.outline();
      for (const { path, ...lines } of functions) files.get(path)?.functions.set(`${lines.line} ${lines.name}`, lines);
      compared.push(constants[0]);
      others.push(constants[1]);
    }
    return {
      files: Array.from(files.values(), ({ path, lines, functions }) => ({ path, lines: [...lines].sort((a, b) => a - b), functions: [...functions.values()] })),
      constants: [...new Set([...compared, ...others].flat())].slice(0, MOST_CONSTANTS),
    };
  }

  private covers(path: string): boolean {
    const isWithin = (given: string) => `${path}${sep}`.startsWith(`${resolve(given)}${sep}`) || path.includes(`${sep}node_modules${sep}${given}${sep}`);
    return isAbsolute(path) && dirname(path) !== this.library && (!path.includes(`${sep}node_modules${sep}`) || this.takenIn.some(isWithin));
  }

  private watch({ scriptId, url, isModule, sourceMapURL }: Debugger.ScriptParsedEventDataType): void {
    if (!this.covers(pathOf(url))) return;
    const script = new Script(scriptId, pathOf(url), !isModule, sourceMapURL);
    const touched = new Set<Line>();
    this.scripts.push(script);
    for (const { path, line: number, location } of script.countedStops().filter(({ path }) => this.covers(path))) {
      const line = this.lineAt(path, number);
      line.locations.push(location);
      touched.add(line);
    }
    for (const line of touched) this.arm(line);
  }

  private lineAt(path: string, number: number): Line {
    const file = this.files.get(path) ?? new Map<number, Line>();
    const line = file.get(number) ?? { id: this.lines.length, path, number, locations: [], breakpoints: [], hits: 0 };
    this.files.set(path, file.set(number, line));
    return (this.lines[line.id] = line);
  }

  /** A file that another process has loaded is compiled here, and not run. One that is no JavaScript is left out. */
  private compile(path: string): Script | undefined {
    try {
      const source = readFileSync(path, "utf8");
      const expression = withoutModuleSyntax(source, tokensOf(source));
      post("Runtime.enable");
      const { scriptId } = post<{ scriptId?: string }>("Runtime.compileScript", { expression, sourceURL: "", persistScript: true });
      return scriptId ? new Script(scriptId, path, false, /^\/\/# sourceMappingURL=(\S+)/m.exec(source)?.[1]) : undefined;
    } catch {
      return undefined;
    }
  }

  private hit(line: Line): void {
    if (isProbing()) return;
    const task = Task.current;
    line.hits += 1;
    if (!task?.action || task.concluded) return this.tell(line, "ran");
    const hits = this.undecided.get(task) ?? new Map<Line, number>();
    this.undecided.set(task, hits.set(line, (hits.get(line) ?? 0) + 1));
    // A loop must not pay for each of its rounds.
    if (hits.get(line) === HITS_WATCHED) this.disarm(line);
  }

  private tell(line: Line, outcome: Outcome): void {
    if (!line[outcome]) ((this.news ??= { ran: {}, ran_rejected: {} })[outcome][line.path] ??= []).push(line.number);
    line[outcome] = true;
    if (line.ran && (line.ran_rejected || line.hits >= HITS_WATCHED)) this.disarm(line);
    else this.arm(line);
  }

  private arm(line: Line): void {
    for (const location of line.locations.slice(line.breakpoints.length)) {
      const condition = `${BOX}.ran(${line.id})`;
      line.breakpoints.push(post<Debugger.SetBreakpointReturnType>("Debugger.setBreakpoint", { location, condition }).breakpointId);
    }
  }

  private disarm(line: Line): void {
    for (const breakpointId of line.breakpoints.splice(0)) post("Debugger.removeBreakpoint", { breakpointId });
  }
}

/** A bundle has none. */
function libraryFolder(): string | undefined {
  const path = pathOf((import.meta.url as string | undefined) ?? "");
  return basename(path) === "coverage.js" ? dirname(path) : undefined;
}

/** It begins as the library is loaded, and so sees what the game's modules call as they are loaded in turn. */
export const coverage = process.env.CAIRN_COVERAGE === "1" && process.features.inspector
  ? new Coverage(process.env.CAIRN_COVER?.split(":").filter(Boolean) ?? [])
  : undefined;
