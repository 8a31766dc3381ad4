import assert from "node:assert/strict";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Game, Run, goods, type Tick } from "cairn-adapter";
import { LIBRARY, START, ask, fileOf, kinds, step } from "./programs.js";

const served = (verb: string, more = "serve(game);") => fileOf(`
  const game = new Game({ name: "g", start: () => ({}) }).verb("go", ${verb}).verb("mark", (_, tick) => tick.emit("mark"));
  ${more}`);

test("every function of a declaration may be async", () => {
  const source = (later: string) => fileOf(`
    const later = ${later};
    serve(new Game({
      name: "g", start: later(() => ({ ore: 1 })), holdings: later(({ ore }) => new Map([["bag", [goods("ore", ore)]]])),
      endOfTick: later((state) => state.ore++), finished: later(({ ore }) => ore > 2), observe: later((state) => state),
      suggest: later(() => [[]]), draw: later(() => ({ width: 1 })), world: later(() => ({ setup: { a: 1 } })),
    }));`);
  const requests = ["hello", "start", "step", "step", "observe", "suggest", "draw", "world", "save"].map((op) => ({ op }));
  const plain = ask(source("(play) => play"), ...requests);
  assert.deepEqual(plain[3]?.holdings_changed, { bag: [{ kind: "ore", count: 3 }] });
  assert.deepEqual(ask(source("(play) => async (...given) => (await sleep(1), play(...given))"), ...requests), plain);
});

test("CommonJS serves a verb that reads a file", () => {
  const file = fileOf(`import("${LIBRARY}").then(({ Game, serve }) => {
    serve(new Game({ name: "g", start: () => ({}) }).verb("go", async (_, tick) => {
      tick.emit((await require("node:fs/promises").readFile(__filename, "utf8")).slice(0, 6));
    }));
  }).catch(() => process.exit(1));`, "cjs");
  assert.deepEqual(kinds(ask(file, START, step("go", "go"))[1]), ["import", "import"]);
});

for (const [name, verb] of Object.entries({
  "a promise": `() => void Promise.reject(new Error("lost"))`,
  "a timer": `() => void setTimeout(() => { throw new Error("lost"); }, 20)`,
  "a chain of timers": `() => void sleep(5).then(() => sleep(5)).then(() => { throw new Error("lost"); })`,
  "a file": `() => void fs.promises.readFile("lost")`,
  "a thrown text": `async () => void Promise.reject("lost")`,
  "a timer that was to end the wait": `() => new Promise(() => setTimeout(() => { throw new Error("lost"); }, 1))`,
})) {
  test(`the error of work that nobody awaits is a crash of its action: ${name}`, () => {
    const [, crash, , next] = ask(served(verb), START, step("go"), START, step("mark"));
    assert.match(String(crash?.error), /lost/);
    assert.deepEqual(kinds(next), ["mark"]);
  });
}

test("work that nobody awaits ends before the next action", () => {
  const file = served(`(_, tick) => void fs.promises.stat(".").then(() => sleep(20)).then(() => tick.emit("late"))`);
  assert.deepEqual(kinds(ask(file, START, step("go", "mark"))[1]), ["late", "mark"]);
});

test("work that never ends does not hold a step up", () => {
  const file = served(`() => {
    setInterval(() => {}, 1);
    setTimeout(() => {}, 1e9);
    clearTimeout(setTimeout(() => {}, 5));
    (function again() { setImmediate(again); })();
  }`);
  assert.deepEqual(kinds(ask(file, START, step("go", "mark"))[1]), ["mark"]);
});

test("a request that Node has refused is not waited for", () => {
  const file = served(`() => { try { fs.close(undefined); } catch {} }`);
  assert.deepEqual(kinds(ask(file, START, step("go", "mark"))[1]), ["mark"]);
});

test("an error in the background is a crash of the tick in which it comes", () => {
  const file = served(`() => void setInterval(() => { if (globalThis.armed) throw new Error("lost"); }, 1)`,
    `serve(game.verb("arm", () => (globalThis.armed = true, sleep(50))));`);
  const [, quiet, crash] = ask(file, START, step("go"), step("arm"));
  assert.deepEqual(kinds(quiet), []);
  assert.match(String(crash?.error), /lost/);
});

test("a verb that can never end, or is a generator, is an error", () => {
  const errors = (verb: string) => ask(served(verb), START, step("go"), step("go")).slice(1).map(({ error }) => error).join();
  assert.match(errors("() => new Promise(() => {})"), /go awaits a promise.*go awaits a promise/s);
  assert.match(errors("function* () {}"), /go is a generator/);
  assert.match(errors("async function* () {}"), /go is a generator/);
});

test("serve never returns to a synchronous game, and awaited to no game", () => {
  const after = `writeAmongReplies(1, '{"after":1}\\n');`;
  const plain = `() => { console.log("a"); console.error("b"); crypto.randomBytes(1); }`;
  for (const file of [served(plain, `import crypto from "node:crypto"; serve(game); ${after}`), served("() => sleep(1)", `await serve(game); ${after}`)]) {
    assert.deepEqual(ask(file, START, step("go", "mark")).map(kinds), [undefined, ["mark"]]);
  }
});

test("JSON that the game writes to its output is no reply", () => {
  const file = served(`() => { for (const write of [fs.writeSync, fs.writeFileSync, fs.write]) write(1, '{"level":30}\\n', write === fs.write ? () => {} : undefined); }`);
  assert.deepEqual(ask(file, START, step("go", "mark")).map(kinds), [undefined, ["mark"]]);
});

test("a loop waits through nextActionAsync, and nextAction says that it cannot", () => {
  const loop = (next: string) => fileOf(`
    const game = new Game({ name: "g", start: () => ({}), endOfTick: async (_, tick) => tick.emit(await sleep(1, "end")) });
    serveLoop(game.verb("go", null).verb("lose", null), async (_, loop) => {
      for (;;) if ((await loop.${next}()).do === "lose") setTimeout(() => { throw new Error("lost"); }, 20);
    });`);
  const [, ended, crash] = ask(loop("nextActionAsync"), START, step("go"), step("lose"));
  assert.deepEqual(kinds(ended), ["end"]);
  assert.match(String(crash?.error), /lost/);
  assert.match(String(ask(loop("nextAction"), START, step("go"))[1]?.error), /endOfTick is async.*nextActionAsync/);
});

test("a live run plays ticks that are asked for at once in their order", async () => {
  const game = new Game({ name: "g", start: () => sleep(1, [] as number[]), holdings: (list) => ({ bag: [goods("ore", list.length)] }) });
  game.verb("go", async (list, _, player) => list.push(await sleep(player, player)));
  const run = new Run(game, { seed: 0n });
  assert.throws(() => run.state, /run\.ready/);
  assert.throws(() => run.step([]), /stepAsync/);
  await Promise.all([30, 1, 10].map((player) => run.stepAsync([{ player, do: "go" }])));
  assert.deepEqual(run.state, [30, 1, 10]);
  assert.throws(() => run.step([{ player: 1, do: "go" }]), /the verb go is async.*stepAsync/);
});

test("a tick that is over takes nothing more", () => {
  const ticks: Tick[] = [];
  new Run(new Game({ name: "g", start: () => ({}), endOfTick: (_, tick) => ticks.push(tick) }), { seed: 0n }).step([]);
  assert.throws(() => ticks[0]?.made(goods("ore")), /tick is over/);
});
