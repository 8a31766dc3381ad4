/** Blocking lines to and from cairn, so that a game can wait for input anywhere. */
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const { readSync, writeSync } = fs;
const WRITES = ["write", "writeSync", "writev", "writevSync", "writeFile", "writeFileSync", "appendFile", "appendFileSync"] as const;

export interface Lines {
  /** Undefined once cairn has hung up. */
  read(): string | undefined;
  /** It has left the process when this returns. */
  write(line: string): void;
}

// Node makes a pipe non-blocking as soon as anything touches its stream.
function blocking(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** `readBlock` gives nothing at the end. */
export function* linesOf(readBlock: () => Uint8Array): Generator<string, undefined> {
  let begun: Buffer[] = [];
  for (let block; (block = Buffer.from(readBlock())).length > 0; begun.push(block)) {
    for (let end; (end = block.indexOf("\n")) >= 0; block = block.subarray(end + 1)) {
      yield begun.length === 0 ? block.toString("utf8", 0, end) : Buffer.concat([...begun, block.subarray(0, end)]).toString();
      begun = [];
    }
  }
  const last = Buffer.concat(begun);
  if (last.length > 0) yield last.toString();
}

function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let sent = 0; sent < bytes.length; ) sent += blocking(() => writeSync(descriptor, bytes, sent));
}

/** From here on, the game's prints go to standard error. */
export function standardLines(): Lines {
  const block = Buffer.alloc(1 << 16);
  const lines = linesOf(() => block.subarray(0, blocking(() => readSync(0, block))));
  sendPrintsToStandardError();
  sendWritesToStandardError();
  return { read: () => lines.next().value, write: (line) => writeAll(1, Buffer.from(`${line}\n`)) };
}

/** Loggers such as pino write JSON straight to the descriptor, which cairn would take for replies. Node has no `dup2`. */
function sendWritesToStandardError(): void {
  for (const name of WRITES) {
    const apply = (write: typeof fs.write, self: unknown, [file, ...more]: unknown[]) => Reflect.apply(write, self, [file === 1 ? 2 : file, ...more]) as unknown;
    Object.assign(fs, { [name]: new Proxy(fs[name] as typeof fs.write, { apply }) });
  }
  syncBuiltinESMExports();
}

/** A print is written before it returns: a stream would leave a long one to the event loop, which may never turn. */
function sendPrintsToStandardError(): void {
  process.stdout.write = process.stderr.write = (text: string | Uint8Array, ...more: unknown[]) => {
    const encoding = more.find((each) => typeof each === "string") as BufferEncoding | undefined;
    writeAll(2, typeof text === "string" ? Buffer.from(text, encoding) : text);
    more.find((each) => typeof each === "function")?.();
    return true;
  };
}
