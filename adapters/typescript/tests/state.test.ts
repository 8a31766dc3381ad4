import assert from "node:assert/strict";
import test from "node:test";
import { Dice, Game, type Declaration } from "cairn-adapter";

class Bag {
  items = new Map([[2n ** 70n, new Set(["a"])]]);
}

const gameOf = (state: unknown, more: Partial<Declaration<unknown>> = {}) => new Game({ name: "g", start: () => state, ...more });
const schemaOf = (state: unknown) => gameOf(state).states.schema(state);

test("a state comes back from JSON with all its types", () => {
  const state = { bag: new Bag(), dice: new Dice(3), far: Infinity, large: 2 ** 60, gone: undefined, $map: [null] };
  const { states } = gameOf(state, { classes: [Bag] });
  assert.deepEqual(states.load(JSON.parse(JSON.stringify(states.save(state))), {}), state);
});

test("a class needs no listing, and hashes as if it had one", () => {
  const state = { bag: new Bag() };
  const { states } = gameOf(state);
  assert.deepEqual(states.load(JSON.parse(JSON.stringify(states.save(state))), {}), state);
  assert.equal(states.hash(state), gameOf(state, { classes: [Bag] }).states.hash(state));
});

test("a tree has the hash and the schema that stored logs hold", () => {
  const shared = { kind: "ore" };
  const state = { bag: new Bag(), dice: new Dice(3), at: new Date(5), bytes: Buffer.of(1), $odd: [shared, shared, undefined, -0, NaN] };
  const { states } = gameOf(state);
  assert.deepEqual([states.hash(state), states.schema(state)], ["df2038223ace56c3", "2e38b5e07bd8c9f1"]);
});

test("transient members are neither saved nor lost", () => {
  const { states } = gameOf({}, { transient: ["log"] });
  assert.deepEqual(states.load(states.save({ gold: 2, log: console.log }), { gold: 0, log: "fresh" }), { gold: 2, log: "fresh" });
});

test("the hash ignores the order of keys and opaque ids, and nothing else", () => {
  const { states } = gameOf({}, { opaque: ["id"] });
  assert.equal(states.hash({ a: 1, b: [{ id: "x" }] }), states.hash({ b: [{ id: "y" }], a: 1 }));
  assert.notEqual(states.hash({ a: 1 }), states.hash({ a: "1" }));
});

test("the schema follows fields, not values", () => {
  assert.equal(schemaOf({ bags: [{ gold: 1 }] }), schemaOf({ bags: [{ gold: 2 }, { gold: 3 }] }));
  assert.notEqual(schemaOf({ bags: [{ gold: 1 }] }), schemaOf({ bags: [{ gold: 1, ore: 0 }] }));
});

class Purse extends Map<string, number> {
  limit = 1;
}

class Hand extends Array<number> {}

const twins = [class Twin {}, class Twin {}] as const; // eslint-disable-line @typescript-eslint/no-extraneous-class

test("nothing is left out of a save or a hash", () => {
  const { states } = gameOf({}, { classes: [Purse, Hand, ...twins] });
  for (const make of [
    (value: number) => new Date(value),
    (value: number) => Float64Array.of(value / 3),
    (value: number) => BigInt64Array.of(BigInt(value)),
    (value: number) => Buffer.of(value),
    (value: number) => Object.assign(new Purse([["ore", 1]]), { limit: value }),
    (value: number) => Object.assign([1], { bonus: value }),
    (value: number) => (value ? Hand : Array).of(1),
    (value: number) => Object.defineProperty({}, "hidden", { value }),
    (value: number) => new twins[value as 0 | 1](),
    (value: number) => String.fromCharCode(0xd800 + value),
  ]) {
    const loaded = states.load(JSON.parse(JSON.stringify(states.save({ odd: make(1) }))), {});
    assert.deepEqual(loaded, { odd: make(1) });
    assert.equal(states.hash(loaded), states.hash({ odd: make(1) }));
    assert.notEqual(states.hash(loaded), states.hash({ odd: make(0) }));
  }
});
