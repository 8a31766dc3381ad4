/** Holds within the transactions of node-postgres, against a server of the test's own, which has only a socket in its folder. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { START, ask, fileOf, step, type Line } from "./programs.js";

const SERVERS = "/usr/lib/postgresql";
const home = mkdtempSync(join(tmpdir(), "cairn-postgres-"));

function control(program: string, ...words: string[]): void {
  const command = [join(SERVERS, readdirSync(SERVERS).at(-1) ?? "", "bin", program), "-D", join(home, "data"), ...words];
  const [first = "", ...rest] = process.getuid?.() === 0 ? ["runuser", "-u", "postgres", "--", ...command] : command;
  execFileSync(first, rest, { cwd: home, stdio: "ignore" });
}

const GAME = `
  import { createRequire } from "node:module";
  const { Pool } = createRequire(import.meta.url)(${JSON.stringify(createRequire(import.meta.url).resolve("pg"))});
  async function start({ restarts }) {
    const pool = fallible(new Pool({ host: ${JSON.stringify(home)}, user: "cairn", database: "postgres" }));
    if (restarts === 0) await pool.query("drop table if exists purse; create table purse as select 0 as gold");
    return { pool };
  }
  const earn = (lock) => async ({ pool }) => {
    const client = await pool.connect();
    try {
      await client.query("begin");
      const { rows } = await client.query("select gold from purse " + lock);
      await client.query("update purse set gold = $1", [rows[0].gold + 1]);
      await client.query("commit");
    } finally {
      client.release();
    }
  };
  const game = new Game({ name: "g", restart: true, start, observe: async ({ pool }) => (await pool.query("select gold from purse")).rows[0].gold });
  game.verb("racy", earn("")).verb("safe", earn("for update")).verb("add", ({ pool }) => pool.query("update purse set gold = gold + 1"));
  await serve(game);`;

test("PostgreSQL's locks are waited for, and go with the life that took them", (context) => {
  chmodSync(home, 0o777);
  context.after(() => rmSync(home, { recursive: true }));
  control("initdb", "--no-sync", "--auth=trust", "--username=cairn");
  control("pg_ctl", "start", "--wait", "--timeout=300", "-o", `-F -c listen_addresses= -k ${home}`);
  try {
    const at = (call: number, kind: string, ...verbs: string[]) => ({ ...step(...verbs), faults: [{ action: 0, call, do: kind }] });
    const goldAfter = (...requests: Line[]) => [START, ...requests, { ...step(), release: 0 }, { op: "observe" }];
    const replies = ask(fileOf(GAME),
      ...goldAfter(at(4, "hold", "racy", "racy")), ...goldAfter(at(4, "hold", "safe", "safe")), ...goldAfter(at(5, "hold", "safe", "add")),
      ...goldAfter(at(5, "stop", "safe"), { ...START, restarts: 1 }, step("safe")));
    assert.deepEqual(replies.flatMap(({ view, error }) => view ?? error ?? []), [1, 2, 2, 1]);
  } finally {
    control("pg_ctl", "stop", "--mode=immediate");
  }
});
