import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { createRequire } from "node:module";
import { Socket } from "node:net";
import test from "node:test";
import { Game } from "cairn-adapter";
import fc from "fast-check";
import ts from "typescript";
import { START, ask, fileOf, step } from "./programs.js";

const statesOf = () => new Game({ name: "g", start: () => 0 }).states;
const states = statesOf();
const FIXED = { seed: 1, numRuns: 150 };

class Purse extends Map<unknown, unknown> {}

class Chest {
  lid = 0;
}

class Safe {
  #slots: unknown[] = [];

  put(value: unknown): void {
    this.#slots = [...this.#slots, value];
  }

  get slots(): unknown[] {
    return this.#slots;
  }
}

function pouch(): (...added: unknown[]) => unknown[] {
  let held: unknown[] = [];
  return (...added) => (held = added.length > 0 ? [...held, ...added] : held);
}

const DATA = [() => ({}), () => [], () => new Map(), () => new Set(), () => new Purse(), () => new Chest()];
const ANY = [...DATA, () => Object.create(null) as object, () => new Safe(), pouch];

const leaf = fc.oneof(fc.double().filter((value) => !Object.is(value, -0)), fc.bigInt(), fc.string({ unit: "binary" }), fc.constantFrom(null, undefined, true));
const edit = fc.record({ from: fc.nat(), key: fc.constantFrom("a", "b", "7", "$id", "$ref", "__proto__"), to: fc.nat(), leaf, is: fc.constantFrom("link", "link", "leaf", "cut") });
const edits = fc.array(edit, { maxLength: 40, size: "max" });
const nodesOf = (makers: (() => object)[]) => fc.array(fc.constantFrom(...makers), { minLength: 1, maxLength: 8 });
type Edit = typeof edit extends fc.Arbitrary<infer Each> ? Each : never;

function apply(nodes: object[], { from, key, to, leaf, is }: Edit): void {
  const node = nodes[from % nodes.length], value = is === "link" ? nodes[to % nodes.length] : leaf;
  if (node instanceof Map || node instanceof Set) {
    if (is === "cut") node.delete([...node.keys()][to % node.size]);
    else if (node instanceof Map) node.set(to % 2 ? key : nodes[to % 3 % nodes.length], value);
    else node.add(value);
  } else if (Array.isArray(node)) node.splice(to % 4, Number(is === "cut"), ...(is === "cut" ? [] : [value]));
  else if (node instanceof Safe) node.put(value);
  else if (typeof node === "function") node(value);
  else if (is === "cut") Reflect.deleteProperty(node as object, key);
  else Object.defineProperty(node, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Each object with its class, and what it holds in order, where another object goes by its number. */
function drawingOf(root: object): { objects: object[]; drawing: unknown[] } {
  const objects = [root];
  const named = (value: unknown) => {
    if (Object(value) !== value) return [value];
    if (!objects.includes(value as object)) objects.push(value as object);
    return objects.indexOf(value as object);
  };
  const drawing = [];
  for (const node of objects) {
    const inner = node instanceof Map ? [...node].flat() : node instanceof Set ? [...node] : node instanceof Safe ? node.slots : typeof node === "function" ? node() : [];
    drawing.push([Object.getPrototypeOf(node), [...inner, ...Object.entries(node).flat()].map(named)]);
  }
  return { objects, drawing };
}

test("any graph of data comes back from JSON, with what it shares", () => {
  fc.assert(fc.property(nodesOf(DATA), edits, (makers, built) => {
    const nodes = makers.map((make) => make());
    for (const each of built) apply(nodes, each);
    const loaded = states.load(JSON.parse(JSON.stringify(states.save(nodes))), nodes);
    assert.deepEqual(drawingOf(loaded).drawing, drawingOf(nodes).drawing);
    assert.equal(states.hash(loaded), states.hash(nodes));
  }), FIXED);
});

test("any graph is restored in place, again and again", () => {
  fc.assert(fc.property(nodesOf(ANY), edits, edits, (makers, built, later) => {
    const nodes = makers.map((make) => make());
    const stages = [built, later].map((some) => {
      for (const each of some) apply(nodes, each);
      return { snapshot: states.keep(nodes), hash: states.hash(nodes), ...drawingOf(nodes) };
    });
    for (const { snapshot, hash, objects, drawing } of [...stages, ...stages]) {
      assert.equal(snapshot.unsaved, undefined);
      snapshot.restore();
      assert.deepEqual(drawingOf(nodes).drawing, drawing);
      assert.ok(drawingOf(nodes).objects.every((object, index) => object === objects[index]));
      assert.equal(states.hash(nodes), hash);
    }
  }), FIXED);
});

const twins = [class Twin { side = 1; }, class Twin { side = 1; }] as const;
const LUCK = Symbol("luck");

class Heir extends Safe {
  #slots = 0;
  count = () => ++this.#slots;
}

const COMPILED = ts.transpile("class Compiled { #gold = 0; earn() { return ++this.#gold; } }", { target: ts.ScriptTarget.ES2020 });
const Compiled = new Function(`${COMPILED}; return Compiled;`)() as new () => { earn(): number };

/** Each changes the value, and gives something that shows how far it has come. */
function changing<T>(value: T, change: (value: T) => unknown): [unknown, () => unknown] {
  return [value, () => change(value)];
}

function counterOf<T>(make: (next: () => number) => T): T {
  let count = 0;
  return make(() => ++count);
}

const { counter } = createRequire(import.meta.url)(fileOf("exports.counter = (count) => () => ++count;", "cjs")) as { counter(count: number): () => number };

const HASHED = {
  "a cycle": changing(((ring: { self?: unknown; turns: number }) => (ring.self = ring))({ turns: 0 }), (ring) => ++ring.turns),
  "a subclass of Map": changing(new Purse(), (purse) => purse.set(purse.size, 1).size),
  "a Date": changing(new Date(0), (date) => date.setTime(date.getTime() + 1)),
  "a typed array": changing(new Float64Array(2000), (cells) => (cells[1999] = (cells[1999] ?? 0) + 0.5)),
  "a DataView": changing(new DataView(new ArrayBuffer(2)), (view) => (view.setInt8(1, view.getInt8(1) + 1), view.getInt8(1))),
  "two classes of one name": changing(twins.map((Twin) => new Twin()), ([, twin]) => twin instanceof twins[1] && ++twin.side),
  "private fields, also of one name": changing(new Heir(), (heir) => (heir.put(0), [heir.count(), heir.slots.length])),
  "private fields that were compiled away": changing(new Compiled(), (compiled) => compiled.earn()),
  "a symbol as a key": changing({ [LUCK]: 0 }, (charm) => ++charm[LUCK]),
  "a pattern": changing(/./g, (pattern) => pattern.exec("abcdef")?.[0]),
  "a proxy": changing(new Proxy({ gold: 0 }, {}), (purse) => ++purse.gold),
  "a getter": changing({ gold: 0, get next() { return ++this.gold; } }, (purse) => purse.next),
  "an emitter": changing(new EventEmitter(), (emitter) => emitter.on("drop", Math.abs).listenerCount("drop")),
};
const UNHASHED = {
  "a closure": changing(counterOf((next) => next), (next) => next()),
  "a closure of CommonJS": changing(counter(0), (next) => next()),
  "a bound function": changing(Array.prototype.push.bind([]), (push) => push(0)),
  "a WeakMap": changing(new WeakMap<object, number>(), (map) => map.set(Math, (map.get(Math) ?? 0) + 1).get(Math)),
  "a closure within a closure": changing(counterOf((next) => ({ roll: () => next() })), ({ roll }) => roll()),
};

for (const [name, [value, change]] of Object.entries({ ...HASHED, ...UNHASHED })) {
  test(`${name} is restored`, () => {
    const state = { value };
    const hash = states.hash(state), snapshot = states.keep(state);
    JSON.stringify(states.save(state));
    const played = [change(), change()];
    assert.notDeepEqual(played[0], played[1]);
    assert.equal(states.hash(state) !== hash, name in HASHED);
    snapshot.restore();
    assert.deepEqual([snapshot.unsaved, states.hash(state), change(), change()], [undefined, hash, ...played]);
  });
}

test("an object that has only been frozen since is no hindrance", () => {
  const state = { now: { bag: [1] } };
  const snapshot = states.keep(state), { now } = state;
  state.now = { bag: [...Object.freeze(Object.freeze(now).bag), 2] };
  snapshot.restore();
  assert.equal(state.now, now);
});

test("a function is not run in order to reach its variables", async () => {
  const ran: unknown[] = [];
  const make = (count = 0) => [
    (given = ran.push("default")) => (ran.push(given), ++count),
    async ([[first]]: [unknown[]]) => (ran.push(first), ++count),
    function* () { yield ran.push(++count); },
  ];
  assert.equal(states.keep(make()).unsaved, undefined);
  const deep = (count: number) => async ({ inner: { first } }: { inner: Record<string, unknown> }) => (ran.push(first), ++count);
  assert.equal(states.keep(deep(0)).unsaved, "state: a function whose variable count cannot be reached");
  await Promise.resolve();
  assert.deepEqual(ran, []);
});

test("what cannot be restored is named by its path, and still has a hash", () => {
  const timer = setInterval(() => undefined, 1e6).unref();
  const captured = (socket: Socket) => () => socket;
  for (const [part, unsaved] of [
    [{ socket: new Socket() }, ".socket: an open Socket"],
    [new Map([["web", captured(new Socket())]]), ".web.socket: an open Socket"],
    [[timer], "[0]: a real timer, which `simulate` would replace"],
    [new Promise(() => undefined), ": a promise that has not settled"],
    [[1].values(), ": a generator or an iterator under way"],
  ] as const) {
    assert.equal(states.keep({ db: part }).unsaved, `state.db${unsaved}`);
    assert.notEqual(states.hash({ db: part, gold: 1 }), states.hash({ db: part, gold: 2 }));
  }
  assert.equal(states.keep({ lock: Promise.resolve(), log: console, out: process.stdout }).unsaved, undefined);
});

function depthOf(saved: unknown): number {
  return Object(saved) === saved ? 1 + Object.values(saved as object).reduce<number>((most, member) => Math.max(most, depthOf(member)), 0) : 0;
}

test("a long chain is flattened, and a graph of many paths is not spelled out", () => {
  for (const link of [(next: unknown) => ({ next }), (next: unknown) => [next, next], (next: unknown) => new Map([[0, next]])]) {
    const chainTo = (end: number) => Array.from({ length: 5000 }).reduce(link, end);
    const saved = states.save(chainTo(1));
    assert.ok(depthOf(saved) <= 60);
    assert.equal(states.hash(states.load(saved, {})), states.hash(chainTo(1)));
    assert.notEqual(states.hash(chainTo(1)), states.hash(chainTo(2)));
    assert.equal(states.keep(chainTo(1)).images.length, 5000);
  }
});

test("JSON that cannot be loaded is refused", () => {
  const own = statesOf();
  assert.throws(() => own.load(own.save({ roll: Math.random }), {}), /only `keep` can restore: function random/);
  assert.throws(() => own.load(own.save(twins.map((Twin) => new Twin())), {}), /Twin, which is not the name of just one/);
});

test("what all runs share stays out of the hash, unless a start changes it or it is small data", () => {
  const file = fileOf(`
    class Engine { id = Math.random(); rooms = Array.from({ length: 2000 }, () => ({})); timer = setInterval(() => {}, 1e6); }
    const engine = new Engine(), lobby = new (class Lobby {})(), sword = { damage: 7 };
    const game = new Game({ name: "g", start: () => ({ engine, sword, lobby: Object.assign(lobby, { guests: [] }) }) });
    serve(game.verb("join", ({ lobby }) => lobby.guests.push(sword)));`);
  const requests = [START, { op: "keep", slot: 0 }, step("join"), { op: "load", slot: 0 }, step("join"), { op: "save" }];
  const [, kept, joined, , again, saved] = ask(file, ...requests);
  assert.deepEqual([kept, again], [{}, joined]);
  assert.deepEqual(ask(file, ...requests)[2], joined);
  assert.deepEqual(saved, { state: { engine: { $kept: "Engine" }, sword: { damage: 7, $id: 1 }, lobby: { $class: "Lobby", guests: [{ $ref: 1 }] } } });
});

test("a slot serves only its run, and a state is judged anew each time", () => {
  const file = fileOf(`serve(new Game({ name: "g", start: () => ({}) })
    .verb("wait", (state) => void (state.turn = new Promise(() => {}))).verb("drop", (state) => delete state.turn));`);
  const [keep, load] = [{ op: "keep", slot: 3 }, { op: "load", slot: 3 }];
  const [, , refused, saved, , kept, loaded, , stale] = ask(file, START, step("wait"), keep, { op: "save" }, step("drop"), keep, load, START, load);
  assert.deepEqual([refused?.unsaved, saved?.unsaved], Array(2).fill("state.turn: a promise that has not settled"));
  assert.deepEqual([kept, loaded], [{}, {}]);
  assert.match(String(stale?.error), /slot 3 holds nothing/);
});
