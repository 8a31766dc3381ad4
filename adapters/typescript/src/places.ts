/** Where in the game's source a call is made. */
import { readFileSync } from "node:fs";
import { findSourceMap, type SourceMapping } from "node:module";
import { fileURLToPath } from "node:url";

export interface Place {
  /** FILE:LINE, in the original source if Node has a map of it. */
  name: string;
  /** Whether the code there takes the result for a promise. */
  awaits: boolean;
}

const AWAIT_BEFORE = /\bawait\s+[\w$.#?\s]*$/;
const THEN_AFTER = /^[\w$]+\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\s*\.(?:then|catch|finally)\(/;
const FRAMES = 6;
const places = new Map<string, Place>();
const sources = new Map<string, string[]>();

export function pathOf(url: string): string {
  return url.startsWith("file:") ? fileURLToPath(url) : url;
}

/** The place that called `callee`. A dependency that calls for the game is passed over, if the game's own line is near. */
export function callerOf(callee: (...given: never[]) => unknown): Place {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const trace: { stack?: NodeJS.CallSite[] } = {};
  Object.assign(Error, { prepareStackTrace: (_: unknown, frames: unknown) => frames, stackTraceLimit: FRAMES });
  Error.captureStackTrace(trace, callee);
  const frames = trace.stack?.filter((frame) => frame.getFileName()?.startsWith("node:") === false) ?? [];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const [direct] = frames;
  if (!direct) return { name: "unknown:0", awaits: false };
  const own = frames.find((frame) => !frame.getFileName()?.includes("node_modules")) ?? direct;
  return own === direct ? placeOf(direct) : { name: placeOf(own).name, awaits: placeOf(direct).awaits };
}

function placeOf(frame: NodeJS.CallSite): Place {
  const [url, line, column] = [frame.getFileName() ?? "", (frame.getLineNumber() ?? 1) - 1, (frame.getColumnNumber() ?? 1) - 1];
  const key = `${url}:${line}:${column}`;
  if (!places.has(key)) {
    const { originalSource = url, originalLine = line } = (findSourceMap(url)?.findEntry(line, column) ?? {}) as Partial<SourceMapping>;
    const lines = linesOf(url);
    const before = `${lines[line - 1] ?? ""}\n${lines[line]?.slice(0, column)}`;
    const after = lines.slice(line, line + 20).join("\n").slice(column);
    const name = `${pathOf(originalSource).split(/[/\\]/).at(-1)}:${originalLine + 1}`;
    places.set(key, { name, awaits: AWAIT_BEFORE.test(before) || THEN_AFTER.test(after) });
  }
  return places.get(key) as Place;
}

function linesOf(url: string): string[] {
  try {
    if (!sources.has(url)) sources.set(url, readFileSync(pathOf(url), "utf8").split("\n"));
  } catch {
    sources.set(url, []); // The code of an eval has no file.
  }
  return sources.get(url) as string[];
}
