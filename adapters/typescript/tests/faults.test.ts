import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import test from "node:test";
import { START, ask, fileOf, folder, kinds, step, type Line } from "./programs.js";

const RESTART = { ...START, restarts: 1 };
const LOOK = { op: "observe" };
const fault = (action: number, call: number, kind: string, after = false) => ({ action, call, do: kind, after });
const faulted = (request: Line, ...faults: Line[]) => ({ ...request, faults });

/** `log` outlives each life, as a disk would, and `observe` empties it. */
const stored = (verbs: string, declared = "", before = "") => fileOf(`${before}
  const log = [];
  class Store {
    async put(text) { await fs.promises.stat("."); log.push(text); }
    putNow(text) { log.push(text); }
    later(text) { return this.put(text); }
    async connect() { return { query: (text) => log.push(text), release: (drop) => log.push("released " + drop) }; }
    async transaction(body) { return body(await this.connect()); }
    close() { log.push("closed"); }
  }
  let last = Promise.resolve();
  const locked = (work) => { const done = last.then(work); last = done.catch(() => {}); return done; };
  const game = new Game({
    name: "g", restart: true, start: () => ({ db: fallible(new Store()) }), observe: () => log.splice(0), holdings: () => ({}), ${declared}
  });
  for (const [name, play] of Object.entries({ ${verbs} })) game.verb(name, play);
  await serve(game);`);

/** The replies after a first start. */
const play = (file: string, ...requests: Line[]) => ask(file, START, LOOK, ...requests).slice(2);
const PAY = `async pay({ db }, tick, player) {
  tick.spent(goods("gold"));
  await db.put("debit " + player);
  await db.put("credit " + player);
  tick.made(goods("gem"));
}`;
const LOCKED_PAY = `pay: ({ db }, _, player) => locked(async () => { await db.put("debit " + player); await db.put("credit " + player); })`;
const payBy = (player: number) => ({ do: "pay", player });

test("a game declares its edge, and each call is named by its line", () => {
  const file = stored(PAY, `durable: ["account *"], endOfTick: ({ db }) => db.putNow("end")`);
  const lineOf = (text: string) => `${basename(file)}:${1 + readFileSync(file, "utf8").split("\n").findIndex((line) => line.includes(text))}`;
  const [hello, opening, played, saved] = ask(file, { op: "hello" }, START, step("pay", "unknown"), { op: "save" });
  assert.deepEqual([hello?.restart, hello?.durable, hello?.concurrent, opening?.fallible], [true, ["account *"], true, true]);
  assert.deepEqual(played?.calls, [[lineOf('"debit '), lineOf('"credit ')], [], [lineOf('"end"')]]);
  assert.deepEqual(saved, { state: { db: { $kept: "store" } }, unsaved: "state.db: a store" });
});

test("a call fails before or after it is made, and its error rejects the action", () => {
  const [before, first, after, second] = play(stored(PAY), faulted(step("pay"), fault(0, 2, "fail")), LOOK, faulted(step("pay"), fault(0, 1, "fail", true)), LOOK);
  for (const reply of [before, after]) assert.deepEqual(reply?.events, [{ event: "reject", index: 0, reason: "failed" }]);
  assert.deepEqual([first?.view, second?.view], [["debit 1"], ["debit 1"]]);
});

test("a failure has the form of the call, and only a slip of the code after it is a crash", () => {
  const file = stored(`
    chained: ({ db }, tick) => db.later("a").catch(({ code }) => tick.emit(code)),
    plain({ db }, tick) { try { db.putNow("a"); } catch ({ code }) { tick.emit(code); } },
    own(_, tick) { try { fallible(() => {}, { error: () => "deadlock" })(); } catch (error) { tick.emit(error); } },
    renamed: ({ db }) => db.put("a").catch(() => { throw new Error("the database is down"); }),
    slip: ({ db }) => db.put("a").catch(() => null.lost)`, `endOfTick: ({ db }) => db.putNow("end")`);
  const verbs = ["chained", "plain", "own", "renamed"];
  const [handled, seen, crash] = play(file, faulted(step(...verbs), ...[0, 1, 2, 3, 4].map((action) => fault(action, 1, "fail"))), LOOK, faulted(step("slip"), fault(0, 1, "fail")));
  assert.deepEqual([kinds(handled), seen?.view], [["EIO", "EIO", "deadlock", "reject"], []]);
  assert.match(String(crash?.error), /lost/);
});

test("a held action lets others play, and tells its entry when it ends", () => {
  const [held, saved, released, seen] = play(stored(PAY),
    faulted(step(payBy(1), payBy(2), payBy(3)), fault(0, 2, "hold"), fault(1, 1, "hold", true), fault(1, 2, "fail")), { op: "save" }, { ...step(), release: 1 }, LOOK);
  const [gold, gem] = [[{ kind: "gold", count: 1 }], [{ kind: "gem", count: 1 }]];
  assert.deepEqual([held?.waiting, held?.paused, held?.hash, held?.ledger], [2, 2, undefined, [{ spent: gold, made: gem }]]);
  assert.equal(saved?.state, null);
  assert.deepEqual(released?.events, [{ event: "reject", later: true, player: 2, do: "pay", reason: "failed" }]);
  assert.deepEqual([released?.paused, seen?.view], [1, ["debit 1", "debit 2", "debit 3", "credit 3"]]);
});

for (const [beside, before] of Object.entries({ "nothing else": "", "an open handle": "setInterval(() => {}, 1e6);", "simulated time": "simulate();" })) {
  test(`an action that needs a held one's lock goes on after it, beside ${beside}`, () => {
    const [played, seen] = play(stored(LOCKED_PAY, "", before), faulted(step(payBy(1), payBy(2)), fault(0, 2, "hold")), LOOK);
    assert.deepEqual([played?.waiting, seen?.view], [undefined, ["debit 1", "credit 1", "debit 2", "credit 2"]]);
  });
}

test("one that is woken makes no call until the released one has ended, or needs it to", () => {
  const file = stored(`${LOCKED_PAY},
    async early({ db }) { await locked(() => db.put("locked")); await sleep(20); await db.put("after"); },
    async twice({ db }) { await locked(() => db.put("first")); await locked(() => db.put("second")); }`);
  const behind = (verb: string) => [faulted(step(verb, "pay"), fault(0, 1, "hold")), LOOK];
  const [, early, , twice] = play(file, ...behind("early"), ...behind("twice"));
  assert.deepEqual([early?.view, twice?.view], [["locked", "after", "debit 1", "credit 1"], ["first", "debit 1", "credit 1", "second"]]);
});

test("a store can prove that its call waits for a lock", () => {
  const file = stored(`async pay(_, __, player) { await db.lock(); await db.note("in " + player); db.unlock(); }`, "", `
    setInterval(() => {}, 1e6);
    const queue = [];
    const db = fallible({
      lock: () => new Promise((enter) => queue.push(enter) === 1 && enter()), unlock: () => (queue.shift(), queue[0]?.()), note: async (text) => log.push(text),
    }, { isBlocked: () => queue.length > 1 && log.push("asked") });`);
  assert.deepEqual(play(file, faulted(step(payBy(1), payBy(2)), fault(0, 2, "hold")), LOOK)[1]?.view, ["asked", "in 1", "in 2"]);
});

test("a stop is answered before anything unwinds, and the old life reaches no store", () => {
  const file = stored(`mark: (_, tick) => tick.emit("mark"),
    now({ db }, tick) { tick.made(goods("gem")); try { db.putNow("a"); } finally { writeAmongReplies(1, '{"unwound":1}\\n'); db.putNow("b"); } },
    stubborn: ({ db }) => locked(async () => { for (;;) try { return await db.put("a"); } catch {} })`, `close: () => log.push("the game closes")`);
  const [stopped, unwound, , seen, , , again] = play(file,
    faulted(step("mark", "now", "mark"), fault(1, 1, "stop", true)), RESTART, LOOK, faulted(step("stubborn"), fault(0, 1, "stop")), RESTART, LOOK);
  assert.deepEqual({ ...stopped, calls: (stopped?.calls as string[][]).map(({ length }) => length) }, { events: [{ event: "mark" }], calls: [0, 1, 0, 0], waiting: 1, stopped: true });
  assert.deepEqual([unwound, seen?.view, again?.view], [{ unwound: 1 }, ["a", "the game closes", "closed"], ["the game closes", "closed"]]);
});

test("a start unwinds a held action, so that its module's lock is free", () => {
  const [, , , seen] = play(stored(LOCKED_PAY), faulted(step("pay"), fault(0, 2, "hold")), START, step(payBy(2)), LOOK);
  assert.deepEqual(seen?.view, ["debit 1", "closed", "debit 2", "credit 2"]);
});

test("connections and transactions are wrapped too, and dropped when the life ends", () => {
  const file = stored(`
    async lend({ db }) { const link = await db.connect(); try { link.query("a"); link.query("b"); } finally { link.release(); } },
    within: ({ db }) => db.transaction((link) => link.query("c"))`);
  const [played, , , seen] = play(file, faulted(step("lend", "within"), fault(1, 2, "fail")), faulted(step("lend"), fault(0, 3, "stop")), RESTART, LOOK);
  assert.deepEqual([kinds(played), (played?.calls as string[][]).map(({ length }) => length)], [["reject"], [3, 2, 0]]);
  assert.deepEqual(seen?.view, ["a", "b", "released undefined", "a", "released true", "closed"]);
});

test("a module, a frozen object, a Map and a function can be wrapped", () => {
  const file = stored(`async all(_, tick) {
    const fixed = Object.defineProperty({}, "owner", { value: new Store() });
    const [map, frozen] = [fallible(new Map()), fallible(Object.freeze({ get: () => 1 }))];
    map.set("a", frozen.get()).set("b", fallible(Math.max)(1, 2));
    tick.emit([...map].join() + map.size + fallible(fs).existsSync(".") + (fallible(fixed).owner instanceof Store));
  }`);
  const [played] = play(file, step("all"));
  assert.deepEqual([kinds(played), (played?.calls as string[][])[0]?.length], [["a,1,b,22truetrue"], 5]);
});

test("a simulated timer's calls belong to the end of its tick", () => {
  const file = stored(`arm: ({ db }) => void setInterval(async () => { await db.put("a"); await db.put("b"); }, 50)`, "", "simulate();");
  const [, failed, stopped, , seen] = play(file, step("arm"), faulted(step(), fault(0, 1, "fail")), faulted(step(), fault(0, 2, "stop")), RESTART, LOOK);
  assert.deepEqual([kinds(failed), stopped?.stopped, seen?.view], [[], true, ["a", "b", "a", "closed"]]);
});

test("the folder outlives a restart, is no part of the hash, and is removed only if the library made it", () => {
  const file = fileOf(`serve(new Game({
    name: "g", restart: true, observe: ({ file }) => file, holdings: () => ({}),
    start({ folder, restarts, tick }) { tick.made(goods("stock", restarts)); fs.appendFileSync(folder + "/lives", "x"); return { file: folder + "/lives" }; },
  }));`);
  const given = mkdtempSync(join(folder, "run-"));
  const [, own, first, restarted, kept, , other] = ask(file, START, LOOK, step(), RESTART, LOOK, { ...START, folder: given }, step(), { ...RESTART, folder: given });
  assert.deepEqual([kept, other, restarted?.ledger], [own, first, [{ made: [{ kind: "stock", count: 1 }], spent: [] }]]);
  assert.deepEqual([existsSync(String(own?.view)), readFileSync(join(given, "lives"), "utf8")], [false, "xx"]);
});
