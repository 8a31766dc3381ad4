/** For a game's own tests, under `node --test` or any other runner. */
import { spawnSync } from "node:child_process";

/** Replays the logs in the game that `command` starts, and throws cairn's report. */
export function replay(folder: string, command: string, ...flags: string[]): void {
  const done = spawnSync("cairn", ["replay", folder, "--exec", command, ...flags], { encoding: "utf8", maxBuffer: Infinity });
  if (done.error) throw done.error;
  if (done.status !== 0) throw new Error(`cairn replay exits with ${done.status}:\n${done.stdout}${done.stderr}`);
}
