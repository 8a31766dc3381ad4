import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { START, ask, askWith, fileOf, folder, step, toLines, type Line } from "./programs.js";

interface Source {
  files: { path: string; lines: number[]; functions: { name: string; line: number; first: number; last: number }[] }[];
  constants: unknown[];
}

const ON = { CAIRN_COVERAGE: "1" };
const SOURCE = { op: "source" };
const linesIn = (told: unknown, path: string) => (told as Record<string, number[]> | undefined)?.[path] ?? [];

const SHOP = fileOf(`class Shop {
  gold = 0;
  #secret = 1;
  buy(tick, count) {
    const price = count * 3; // price
    if (count === -77) {
      tick.reject(\`no \${/[}"]/.source} way\`); // refusal
    }
    for (const _ of Array(count)) {
      this.gold += price + this.#secret; // round
    }
  }
}
const unused = (word) =>
  ["plain", word === "open\\u0020sesame"]; // unused
const game = new Game({ name: "g", start: () => new Shop() });
game.verb("buy", async (shop, tick, _, { count }) => {
  await sleep(1); // nap
  shop.buy(tick, count); // call
}, { count: integer(1, 2) });
serve(game);`);

const buy = (count: number) => step({ do: "buy", count });
const lineOf = (mark: string) => 1 + readFileSync(SHOP, "utf8").split("\n").findIndex((line) => line.endsWith(`// ${mark}`));
const marksIn = (told: unknown) => ["price", "refusal", "round", "unused", "nap", "call"].filter((mark) => linesIn(told, SHOP).includes(lineOf(mark)));

test("a line is told once as rejected and once as accepted, however often it runs", () => {
  const replies = askWith(ON, [SHOP], [START, { op: "keep" }, ...Array<Line>(20).fill(buy(-77)), buy(1e6), buy(1)]);
  assert.deepEqual(replies.map(({ ran, ran_rejected }) => [marksIn(ran), marksIn(ran_rejected)]).filter((both) => both.flat().length > 0), [
    [[], ["price", "refusal", "nap", "call"]],
    [["price", "round", "nap", "call"], []],
  ]);
});

test("the source has the lines, functions and constants of the game alone", () => {
  const { files: [file, ...others], constants } = askWith(ON, [SHOP], [SOURCE])[0] as unknown as Source;
  assert.deepEqual([file?.path, others, marksIn({ [SHOP]: file?.lines }).length], [SHOP, [], 6]);
  assert.deepEqual(file?.functions.filter(({ name }) => name !== "start"), [
    { name: "Shop.buy", line: lineOf("price") - 1, first: lineOf("price"), last: lineOf("round") + 2 },
    { name: "unused", line: lineOf("unused") - 1, first: lineOf("unused"), last: lineOf("unused") },
    { name: "buy", line: lineOf("nap") - 1, first: lineOf("nap"), last: lineOf("call") + 1 },
  ]);
  assert.deepEqual(constants.slice(0, 2), [-77, "open sesame"]);
  assert.deepEqual([3, "plain", "node:fs"].map((value) => constants.includes(value)), [true, true, false]);
});

test("coverage changes no reply, and is not offered unasked", () => {
  const requests = [{ op: "hello" }, START, { op: "keep" }, buy(2), { op: "save" }, buy(-1), { op: "load", slot: 0 }, buy(1)];
  const [[offer, ...covered], [hello, ...plain]] = [askWith(ON, [SHOP], requests), ask(SHOP, ...requests)];
  assert.deepEqual(offer?.can, [...(hello?.can as string[]), "coverage"]);
  assert.deepEqual(covered.map((reply) => ({ ...reply, ran: 0, ran_rejected: 0 })), plain.map((reply) => ({ ...reply, ran: 0, ran_rejected: 0 })));
});

test("a dependency counts if it is taken in, and so does a file that is loaded late or elsewhere", () => {
  const dependency = join(folder, "node_modules", "dice", "index.js");
  mkdirSync(join(dependency, ".."), { recursive: true });
  writeFileSync(dependency, "function roll() {\n  return 4;\n}\nexports.roll = roll;");
  const late = fileOf("export { sleep };\nexport * from 'node:os';\nexport default function late() {\n  return import.meta.url;\n}");
  const file = fileOf(`import { roll } from "dice";
    serve(new Game({ name: "g", start: roll }).verb("go", async () => (await import(${JSON.stringify(late)})).default()));`);
  const [, before] = askWith(ON, [file], [START, { ...SOURCE, paths: [late] }]) as unknown as Source[];
  const [opening, played, after] = askWith({ ...ON, CAIRN_COVER: "other:dice" }, [file], [START, step("go"), SOURCE]);
  assert.deepEqual(before?.files.map(({ path }) => path), [file, late]);
  assert.deepEqual([linesIn(opening?.ran, dependency), linesIn(played?.ran, late)], [[2], [7]]);
  assert.deepEqual((after as unknown as Source).files.find(({ path }) => path === late), before?.files[1]);
});

// c8 takes the rest of a block to have run after a throw, so each verb that is played is also accepted.
test("it agrees with c8 on the bazaar's TypeScript", () => {
  const root = fileURLToPath(new URL("../..", import.meta.url));
  const bazaar = join(root, "build/examples/bazaar/adapter.js");
  const requests = [START, step("mine", "mine", "mine", "forge"), step({ do: "buy", ore: 99 }, { do: "buy", ore: 1 }, { do: "offer", ore: 1 })];
  const c8 = [createRequire(import.meta.url).resolve("c8/bin/c8.js"), "--reporter=lcovonly", `--reports-dir=${folder}`, `--temp-directory=${join(folder, "c8")}`];
  execFileSync(process.execPath, [...c8, process.execPath, bazaar], { input: toLines(requests), cwd: root });
  const records = readFileSync(join(folder, "lcov.info"), "utf8").split("end_of_record");
  const replies = askWith(ON, [bazaar], [...requests, SOURCE]);
  const { files } = replies.at(-1) as unknown as Source;
  assert.deepEqual(files.map(({ path }) => path.slice(root.length)).sort(), ["examples/bazaar/adapter.ts", "examples/bazaar/rules.ts"]);
  for (const { path, lines } of files) {
    const theirs = records.find((record) => record.includes(`SF:${path.slice(root.length)}\n`)) ?? "";
    const ours = replies.flatMap(({ ran, ran_rejected }) => [...linesIn(ran, path), ...linesIn(ran_rejected, path)]);
    const missed = lines.filter((line) => !ours.includes(line));
    assert.ok(missed.length > 0 && missed.length < lines.length);
    assert.deepEqual(missed, lines.filter((line) => theirs.includes(`DA:${line},0\n`)));
  }
});
