// The page of `cairn view`, in a real browser with no network.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "cairn-viewer-"));
const sh = (command) => execSync(command, { cwd: folder, encoding: "utf8", maxBuffer: Infinity, stdio: "pipe" });
const browser = await chromium.launch({
  executablePath: sh("command -v chromium").trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

async function withPage(name, hash, check) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, offline: true });
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("dialog", (dialog) => complaints.push("a dialog") && dialog.dismiss());
  page.on("request", (request) => /^(file|data):/.test(request.url()) || complaints.push(request.url()));
  await page.goto(`${pathToFileURL(path.join(folder, name))}${hash}`);
  await check(page);
  assert.deepEqual(complaints, []);
  await page.close();
}

async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
}

function editedPack(name, edits) {
  fs.cpSync(path.join(root, "data/cave"), path.join(folder, name), { recursive: true });
  for (const [file, from, to] of edits) {
    const where = path.join(folder, name, file);
    fs.writeFileSync(where, fs.readFileSync(where, "utf8").replaceAll(from, to));
  }
}

const tickOf = async (page) => Number(await page.inputValue("#scrubber"));
sh("cairn record --seed 42 --bots 8 -o run.cairn && cairn view run.cairn -o run.html");

test("a link opens at a tick, with the bags and places that the sim has there", () =>
  withPage("run.html", "#tick=420", async (page) => {
    const { players } = JSON.parse(sh("cairn inspect run.cairn --at 420 --json")).state;
    for (const [place, { id, status, position, gear }] of players.entries()) {
      const shown = await page.locator(".holder").nth(place).locator(".item").evaluateAll((all) => all.map((item) => Number(item.dataset.item)));
      assert.deepEqual(shown, [...Object.values(gear.equipment), ...gear.bag, ...gear.stash].map((item) => item.instance_id));
      const at = await page.evaluate(`placeAt("player ${id}", 420)`);
      assert.ok(status === "inside" ? Math.hypot(at.x - position.x / 1000, at.y - position.y / 1000) < 4 : at === null);
    }
    await page.locator(".holder .item.rare, .holder .item.epic").first().click();
    assert.match(await page.textContent("#story"), /dropped by .* drew .*taken by player/s);
    await screenshot(page, "wide");
    await page.setViewportSize({ width: 390, height: 800 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    await screenshot(page, "narrow");
  }));

test("it plays, pauses and steps by the keyboard, and filters its timeline", () =>
  withPage("run.html", "", async (page) => {
    const picture = () => page.evaluate(() => document.getElementById("map").toDataURL());
    const atFirst = await picture();
    await page.keyboard.press("Shift+ArrowRight");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await tickOf(page), 99);
    assert.notEqual(await picture(), atFirst);
    await page.keyboard.press("+");
    assert.equal(await page.inputValue("#speed"), "4");
    await page.keyboard.press(" ");
    await page.waitForFunction(() => document.getElementById("scrubber").value > 120);
    await page.click("#play");
    assert.equal(await page.textContent("#play"), "Play");
    await page.fill("#filter", "extract");
    const extracts = sh("cairn events run.cairn --where event=extract").trim().split("\n").map((line) => JSON.parse(line));
    assert.equal(await page.locator("#timeline li").count(), extracts.length);
    await page.locator("#timeline .when").last().click();
    assert.equal(await tickOf(page), extracts.at(-1).tick);
  }));

test("a divergence has a marker and its report", () => {
  sh(`cairn export run.cairn | sed '0,/"do":"interact","pile":/s//&99/' | cairn import - -o changed.cairn`);
  sh("cairn view changed.cairn -o changed.html || test $? = 1");
  const firstTick = Number(sh("cairn replay changed.cairn --json || true").match(/"first_tick":(\d+)/)[1]);
  return withPage("changed.html", "#tick=0", async (page) => {
    assert.match(await page.textContent("#report"), /diverged at tick/);
    await page.click("#marker");
    assert.equal(await tickOf(page), firstTick);
    await screenshot(page, "diverged");
  });
});

test("a game with no map gets its timeline and state", () => {
  sh("cairn record --game mine --seed 6 -o mine.cairn && cairn view mine.cairn -o mine.html");
  const { hero } = JSON.parse(sh("cairn inspect mine.cairn --at 50 --json")).state;
  return withPage("mine.html", "#tick=50", async (page) => {
    assert.ok(await page.locator("#map").isHidden());
    assert.match(await page.textContent("#holders"), new RegExp(`gold: ${hero.gold}\\b`));
    assert.ok((await page.locator("#timeline li").count()) > 10);
    await screenshot(page, "mine");
  });
});

test("a hostile name stays text", () => {
  const name = "</script><img src=x onerror=alert(1)> /* script */ <!--";
  editedPack("hostile", [["items.json", "Rusty Sword", name]]);
  sh("cairn record --seed 1 --ticks 9 --data hostile -o hostile.cairn && cairn view hostile.cairn -o hostile.html");
  return withPage("hostile.html", "", async (page) => {
    await page.locator(".holder .item").first().click();
    assert.equal(await page.textContent("#story h2"), name);
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("ten minutes of eight restless players take under 2 MB", (context) => {
  editedPack("sturdy", [["items.json", '"armor": [4, 7]', '"max_health": 1000000, "extract_speed": -90']]);
  let state = 1;
  const below = (bound) => (state = (state * 48271) % 2147483647) % bound;
  const lines = [];
  for (let tick = 0; tick < 12000; tick++) {
    for (let player = 1; player <= 8; player++) {
      if (tick === 0) lines.push({ tick, player, do: "join" });
      if (below(100) < 15) lines.push({ tick, player, do: "move", dx: 1000 * below(3) - 1000, dy: 1000 * below(3) - 1000 });
    }
  }
  fs.writeFileSync(path.join(folder, "long.jsonl"), lines.map((line) => JSON.stringify(line)).join("\n"));
  sh("cairn record --seed 1 --data sturdy --script long.jsonl --ticks 12000 -o long.cairn && cairn view long.cairn -o long.html");
  const bytes = fs.statSync(path.join(folder, "long.html")).size;
  assert.ok(bytes < 2e6, `${bytes} bytes`);
  return withPage("long.html", "", async (page) => {
    const ms = await page.evaluate("{ const t = performance.now(); for (let i = 1; i <= 200; i++) goTo(60 * i); (performance.now() - t) / 200; }");
    assert.equal(await tickOf(page), 11999);
    context.diagnostic(`${bytes} bytes, and ${ms.toFixed(2)} ms for each move of the scrubber`);
  });
});
