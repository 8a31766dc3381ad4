/** Runs small programs that use the library, each in a process of its own. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export type Line = Record<string, unknown>;

export const PATIENCE_MS = 300_000; // Only so that a hang ends.
export const LIBRARY = new URL("../../dist/index.js", import.meta.url).href;

const HEAD = `import { Game, Recorder, Run, fallible, goods, integer, serve, serveLoop, simulate } from "${LIBRARY}";
import * as fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises"; const { writeSync: writeAmongReplies } = fs;
`;

export const folder = mkdtempSync(join(tmpdir(), "cairn-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
let files = 0;

export function fileOf(source: string, extension = "mjs"): string {
  const file = join(folder, `game${++files}.${extension}`);
  writeFileSync(file, extension === "mjs" ? HEAD + source : source);
  return file;
}

export function linesOf(output: string): Line[] {
  return output.split("\n").filter((line) => line.startsWith("{")).map((line) => JSON.parse(line) as Line);
}

export const START = { op: "start" };

/** An action is a verb of player 1, or is given whole. */
export function step(...actions: (string | Line)[]): Line {
  return { op: "step", actions: actions.map((action) => ({ player: 1, ...(typeof action === "string" ? { do: action } : action) })) };
}

export function kinds(reply?: { events?: unknown }): unknown[] | undefined {
  return (reply?.events as Line[] | undefined)?.map(({ event }) => event);
}

export function toLines(requests: Line[]): string {
  return requests.map((request) => `${JSON.stringify(request)}\n`).join("");
}

export function askWith(variables: Record<string, string>, command: string[], requests: Line[]): Line[] {
  const env = { ...process.env, ...variables };
  return linesOf(spawnSync(process.execPath, command, { input: toLines(requests), env, encoding: "utf8", timeout: PATIENCE_MS }).stdout);
}

export function ask(file: string, ...requests: Line[]): Line[] {
  return askWith({}, [file], requests);
}

/** Nothing reads the program's output until it has said "played" on standard error. */
export async function stalled(source: string, through: "pipe" | "socket" = "pipe"): Promise<{ lines: Line[]; errors: string }> {
  const file = fileOf(source);
  const [command, ...words] = through === "pipe" ? ["sh", "-c", '"$0" "$1" | cat', process.execPath, file] : [process.execPath, file];
  const child = spawn(command as string, words, { timeout: PATIENCE_MS });
  let output = "", errors = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    output += text;
    if (output.includes('"stop"')) child.stdin.end();
  }).pause();
  child.stderr.on("data", (text: Buffer) => (errors += text.toString()).includes("played") && child.stdout.resume());
  await once(child, "close");
  return { lines: linesOf(output), errors };
}
