import assert from "node:assert/strict";
import test from "node:test";
import { Dice, Game, type Declaration } from "cairn-adapter";

class Bag {
  items = new Map([[2n ** 70n, new Set(["a"])]]);
}

const gameOf = (state: unknown, more: Partial<Declaration<unknown>> = {}) => new Game({ name: "g", start: () => state, ...more });
const schemaOf = (state: unknown) => gameOf(state).declaration().state_schema;

test("a state comes back from JSON with all its types", () => {
  const state = { bag: new Bag(), dice: new Dice(3), far: Infinity, large: 2 ** 60, gone: undefined, $map: [null] };
  const { states } = gameOf(state, { classes: [Bag] });
  assert.deepEqual(states.load(JSON.parse(JSON.stringify(states.save(state))), {}), state);
});

test("a class that is not declared is named", () => {
  assert.throws(() => gameOf({}).states.save({ bag: new Bag() }), /Bag.*classes/);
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
