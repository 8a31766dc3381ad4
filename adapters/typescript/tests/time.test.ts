import assert from "node:assert/strict";
import test from "node:test";
import { START, ask, fileOf, kinds, step, type Line } from "./programs.js";

const EPOCH = Date.UTC(2030, 0, 1);
const [KEEP, LOAD] = [{ op: "keep", slot: 0 }, { op: "load", slot: 0 }];

/** `say` emits its text, with the milliseconds since the run began. */
const simulated = (verbs: string, declared = "") => fileOf(`
  import * as crypto from "node:crypto";
  simulate({ tickSeconds: 0.1 });
  const say = (tick, text) => tick.emit(text + "@" + (Date.now() - ${EPOCH}));
  const game = new Game({ name: "g", start: () => ({}), ${declared} });
  for (const [name, play] of Object.entries({ ${verbs} })) game.verb(name, play);
  await serve(game);`);

test("every clock follows the ticks, and the environment does not", () => {
  const file = simulated(`look: (_, tick) => tick.emit("clocks", { all: [
    Date.now(), +new Date(), new (class extends Date {})().getTime(), performance.now(), process.uptime(), process.hrtime([0, 1]), new Date(5) instanceof Date] })`);
  const before = Math.floor(Date.now() / 1000);
  const [hello, , , second, seen, , restarted] = ask(file, { op: "hello" }, START, step(), step("look"), { op: "environment" }, { ...START, restarts: 1, tick: 1 }, step("look"));
  assert.equal(hello?.tick_ns, 1e8);
  assert.deepEqual(second?.events, [{ event: "clocks", all: [EPOCH + 100, EPOCH + 100, EPOCH + 100, 100, 0.1, [0, 1e8 - 1], true] }]);
  assert.deepEqual(restarted, second);
  assert.ok(before <= Number(seen?.now) && Number(seen?.now) <= Date.now() / 1000);
});

test("timers fire in order, in the step that they fall in", () => {
  const file = simulated(`set(_, tick) {
    setTimeout(say, 250, tick, "late");
    const beat = setInterval(() => (say(tick, "beat"), Date.now() > ${EPOCH + 100} && clearInterval(beat)), 60);
    sleep(60).then(() => say(tick, "slept"));
    clearTimeout(+setTimeout(say, 1, tick, "never"));
    sleep(1e6, 0, { signal: AbortSignal.timeout(100) }).catch(({ name }) => say(tick, name));
  }`);
  assert.deepEqual(ask(file, START, step("set"), step(), step(), step()).slice(1).map(kinds), [
    ["beat@60", "slept@60", "AbortError@100"], ["beat@120"], ["late@250"], []]);
});

test("a short sleep ends at once, and a long one goes on in a later step", () => {
  const file = simulated(`
    async nap(_, tick) { await sleep(20); await fs.promises.stat("."); await new Promise((done) => crypto.pbkdf2("a", "b", 9999, 8, "sha1", done)); say(tick, "nap"); },
    async cook(_, tick) { tick.spent(goods("meat")); await sleep(150); tick.made(goods("stew")); tick.reject("burnt"); },
    mark: (_, tick) => say(tick, "mark")`);
  const [, first, kept, second] = ask(file, START, step("nap", "mark", "cook", "mark"), KEEP, step());
  assert.deepEqual([kinds(first), first?.waiting], [["nap@20", "mark@20", "mark@20"], 1]);
  assert.deepEqual(first?.ledger, [{ made: [], spent: [{ kind: "meat", count: 1 }] }]);
  assert.match(String(kept?.unsaved), /an action has begun and not ended/);
  assert.deepEqual(second?.events, [{ event: "reject", later: true, player: 1, do: "cook", reason: "burnt" }]);
  assert.deepEqual([second?.ledger, second?.waiting], [[{ made: [{ kind: "stew", count: 1 }], spent: [] }], undefined]);
});

test("a verb may wait for another, also beside an open handle", () => {
  const file = simulated(`
    async ask(state, tick) { new MessageChannel().port1.on("message", () => {}); say(tick, await new Promise((answer) => (state.answer = answer))); },
    answer: (state) => state.answer("yes")`);
  const [, asked, answered] = ask(file, START, step("ask"), step("answer"));
  assert.deepEqual([asked?.waiting, kinds(answered), answered?.waiting], [1, ["yes@100"], undefined]);
});

test("time, timers and chance are loaded with the state, and the rest of a later sleeper is forgotten", () => {
  const file = simulated(`
    light(state, tick) { let left = 3; state.torch = setInterval(() => say(tick, left-- + " " + Math.random()), 100); },
    async doze(_, tick) { await sleep(150); say(tick, "woke"); }`);
  const [, , kept, one, two, , , ...again] = ask(file, START, step("light"), KEEP, step(), step(), step("doze"), LOAD, step(), step());
  assert.deepEqual([kept, again], [{}, [one, two]]);
  assert.match(String(kinds(two)), /^1 0\.\d+@300$/);
});

test("a sleep in the background is named as unsaved", () => {
  const [, , kept] = ask(simulated(`go: () => void sleep(1000).then(() => {})`), START, step("go"), KEEP);
  assert.equal(kept?.unsaved, "time.timers[0].timer.callback: a function that wakes async code");
});

test("chance follows the seed and the restarts, and no question draws from it", () => {
  const file = simulated(
    `roll: (_, tick) => tick.emit("rolled", { all: [Math.random(), crypto.randomUUID(), crypto.randomInt(1e9), crypto.randomBytes(8).toString("hex")] })`,
    "observe: Math.random");
  const rolls = (...requests: Line[]) => (ask(file, ...requests, step("roll")).at(-1)?.events as { all: unknown[] }[])[0]?.all ?? [];
  const first = rolls(START);
  assert.match(String(first[1]), /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  assert.deepEqual(rolls(START, step("roll"), START, { op: "observe" }), first);
  for (const other of [{ seed: "1" }, { restarts: 1 }]) assert.ok(rolls({ ...START, ...other }).every((value, index) => value !== first[index]));
});

test("a module's timers serve in every run, and its sleeps and a start's take no time", () => {
  const file = fileOf(`
    simulate({ tickSeconds: 1 });
    let world;
    (function loop() { setTimeout(loop, 16); })();
    await sleep(1000);
    setInterval(() => world.beats++, 500);
    await serve(new Game({ name: "g", start: () => sleep(1e9, (world = { beats: 0 })), observe: () => [world.beats, performance.now()] }));`);
  const run = [START, step(), { op: "observe" }];
  assert.deepEqual(ask(file, ...run, ...run).flatMap(({ view }) => (view ? [view] : [])), [[2, 1000], [2, 1000]]);
});

test("a timer's error is a crash of its step", () => {
  const [, quiet, crash] = ask(simulated(`go: () => setTimeout(async () => null.lost, 150)`), START, step("go"), step());
  assert.deepEqual(kinds(quiet), []);
  assert.match(String(crash?.error), /lost/);
});

test("a game with its own loop has simulated time too", () => {
  const file = fileOf(`
    simulate({ tickSeconds: 1 });
    serveLoop(new Game({ name: "g", start: () => ({}) }).verb("go", null), (_, loop) => {
      for (;;) loop.nextAction(), setTimeout((tick) => tick.emit(String(performance.now())), 1500, loop.tick);
    });`);
  assert.deepEqual(ask(file, START, step("go"), step()).slice(1).map(kinds), [[], ["1500"]]);
});

const QUEUE = `serve(new Game({
  name: "g", start: () => ({ queue: [] }), choices: ({ queue }) => ({ flush: { count: [queue.length] } }),
}).verb("order", ({ queue }, tick) => queue.push(tick.ticket())).verb("refuse", (_, tick) => tick.reject("no"))
  .verb("flush", ({ queue }, tick) => [...queue, ...queue.splice(0)].forEach((ticket) => tick.rejectQueued({ ...ticket }, "closed"))));`;

test("a queued command is rejected once, in its tick or a later one", () => {
  const [, now, , , later, , again] = ask(fileOf(QUEUE), START, step("order", "refuse", "flush"), step("order"), KEEP, step("flush"), LOAD, step("flush"));
  assert.deepEqual(now?.events, [{ event: "reject", index: 1, reason: "no" }, { event: "reject", index: 0, reason: "closed" }]);
  assert.deepEqual(later?.events, [{ event: "reject", later: true, player: 1, do: "order", reason: "closed" }]);
  assert.deepEqual(again, later);
});

test("a ticket hashes alike with and without the rejected actions before it", () => {
  const [, alone, , behind] = ask(fileOf(QUEUE), START, step("order"), START, step("refuse", "order"));
  assert.equal(behind?.hash, alone?.hash);
});

test("choices come with each start, step and load", () => {
  const replies = ask(fileOf(QUEUE), START, KEEP, step("order"), LOAD);
  assert.deepEqual(replies.map(({ choices }) => choices), [{ flush: { count: [0] } }, undefined, { flush: { count: [1] } }, { flush: { count: [0] } }]);
});
