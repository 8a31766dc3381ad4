// Each kind of page, in Chromium and in Firefox. With $SCREENSHOTS, it saves a picture of each there.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import axe from "axe-core";
import { isShown, launchers, sh, withPage } from "./browsers.mjs";
import { HOSTILE, makePages } from "./pages.mjs";

const links = [...makePages(), "bazaar.html#finding=1", "cave.html#tick=420"];

const texts = (page, selector) => page.$$eval(selector, (all) => all.map((each) => each.textContent));
const text = async (page, selector) => (await texts(page, selector)).join("\n");
const tickOf = (page) => page.$eval("#tick", (input) => Number(input.value));
const events = (where) => sh(`cairn events cave.cairn --where ${where}`).trim().split("\n").map((line) => JSON.parse(line));

const fill = (page, selector, value) => page.$eval(selector, (input, given) => {
  input.value = given;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}, value);

for (const [name, launch] of Object.entries(launchers)) {
  describe(name, () => {
    let browser;
    before(async () => (browser = await launch()));
    after(() => browser.close());
    const on = (link, title, check) => test(`${link}: ${title}`, () => withPage(browser, link, check));

    for (const link of links) {
      on(link, "it fits 1,024 pixels, meets WCAG AA, and keeps text as text", async (page) => {
        if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${link.replace(/\W+/g, "-")}.png` });
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 1024));
        if (link.startsWith("hostile-")) {
          await page.evaluate(() => document.querySelector("button.item")?.click());
          assert.ok((await text(page, "main")).includes(HOSTILE.slice(0, 20)));
          assert.ok(!(await text(page, "main")).includes("\u202e"));
          assert.equal(await page.$("img"), null);
          return;
        }
        await page.evaluate(axe.source);
        const faults = await page.evaluate(async () => (await window.axe.run({ runOnly: ["wcag2a", "wcag2aa"], preload: false })).violations
          .map(({ id, nodes }) => `${id}: ${nodes[0].html}`));
        assert.deepEqual(faults, []);
      });
    }

    on("cave.html#tick=420", "it has the goods that the sim has there, a map with a legend, and stories", async (page) => {
      const { players } = JSON.parse(sh("cairn inspect cave.cairn --at 420 --json")).state;
      for (const { id, gear } of players.filter(({ status }) => status === "inside")) {
        const shown = await page.$$eval(`#holders .lot:not(.gone) [data-key^="player ${id} "]`, (all) => all.map((item) => Number(item.dataset.item)));
        assert.deepEqual(shown.sort(), [...Object.values(gear.equipment), ...gear.bag].map((item) => item.instance_id).sort());
        assert.ok(await page.$(`#picture [data-shape="player ${id}"]`));
      }
      assert.match(await text(page, "#legend"), /player/);
      await page.$eval("#holders .item.rare, #holders .item.epic", (item) => item.click());
      assert.match(await text(page, "#story"), /From hand to hand.*dropped by .* drew /s);
    });

    on("cave.html", "it works by keyboard, with the controls in sight and the link up to date", async (page) => {
      await page.keyboard.down("Shift");
      await page.keyboard.press("ArrowRight");
      await page.keyboard.up("Shift");
      await page.keyboard.press("ArrowLeft");
      assert.equal(await tickOf(page), 99);
      await page.waitForFunction(() => location.hash === "#tick=99");
      await page.keyboard.press(" ");
      await page.waitForFunction(() => document.getElementById("tick").value > 101);
      await page.keyboard.press(" ");
      assert.equal(await text(page, "#play"), "Play");

      await page.focus("#holders .item");
      await page.keyboard.press("ArrowRight");
      assert.ok(await page.evaluate(() => document.getElementById("holders").contains(document.activeElement)));
      await page.$eval("#state-section", (section) => section.scrollIntoView());
      assert.ok(await page.$eval("#play", (button) => button.getBoundingClientRect().top >= 0));
    });

    on("cave.html", "the filter takes whole words, and the list tells who killed whom and keeps the tick", async (page) => {
      const rows = async (query) => {
        await fill(page, "#filter", query);
        return texts(page, "#steps .row");
      };
      assert.ok((await rows("uncommon")).length > 0);
      assert.ok((await rows("drop common")).every((row) => /\bcommon/.test(row)));
      assert.match((await rows("#55"))[0], /#55\b/);
      const [{ tick, player, enemy }] = events("event=kill");
      assert.match((await rows("kill"))[0], new RegExp(`player.${player}\\b.*enemy.${enemy}\\b`));
      await fill(page, "#filter", "");
      await fill(page, "#tick", String(tick));
      assert.match(await text(page, "#steps .now"), /attack.*kill/s);
    });

    on("cave.html", "the filter keeps to one item, and takes beginnings and a story's words, or says how to search", async (page) => {
      const rows = async (query) => {
        await fill(page, "#filter", query);
        return page.$$eval("#steps .row", (all) => all.map((row) => [...row.querySelectorAll(".item")].map((item) => item.textContent)));
      };
      const several = await rows("extract");
      const [one, other] = several.map((items) => [...new Set(items.map((item) => item.match(/\p{Lu}\p{L}+/u)[0]))]).find((words) => words.length > 1);
      assert.ok((await rows(`${one} ${other}`)).every((items) => items.some((item) => item.includes(one) && item.includes(other))));
      for (const query of [one.slice(0, -1), "player3", "dropped by"]) assert.ok((await rows(query)).length > 0, query);
      assert.ok(await page.$eval("#no-steps", (help) => help.hidden));
      await rows("zzz");
      assert.ok(await page.$eval("#no-steps", (help) => !help.hidden));
    });

    on("cave.html", "space plays after a click, and Escape leaves the filter", async (page) => {
      await page.click("#forward");
      await page.keyboard.press(" ");
      assert.equal(await text(page, "#play"), "Pause");
      await page.keyboard.press(" ");
      await page.keyboard.press("/");
      await page.keyboard.press("Escape");
      assert.equal(await page.evaluate(() => document.activeElement.id), "steps");
    });

    on("cave.html", "on a phone the steps are near, have a button, and stay where they are", async (page) => {
      await page.setViewport({ width: 390, height: 800 });
      const top = () => page.$eval("#steps-section", (section) => section.getBoundingClientRect().top + scrollY);
      const before = await top();
      await fill(page, "#tick", "900");
      assert.ok(before < 800 && (await top()) === before);
      assert.ok((await texts(page, "#sections button")).includes("Steps"));
    });

    on("cave.html", "each kind of enemy has a colour of its own", async (page) => {
      const colours = await page.$$eval("#legend li", (all) => all.filter((each) => each.textContent.includes("enemy")).map((each) => each.querySelector(".swatch").getAttribute("style")));
      assert.ok(colours.length > 2 && new Set(colours).size === colours.length);
    });

    on("mine.html#tick=50", "the story of gold is short, and marks the present", async (page) => {
      await page.$eval("#holders .item", (item) => item.click());
      assert.ok((await texts(page, "#story .way li")).length <= 8);
      assert.equal((await texts(page, "#story .way .now")).length, 1);
    });

    on("torn.html", "it marks the tear, and says how to salvage", async (page) => {
      assert.match(await text(page, "#finding"), /breaks off after tick \d+.*cairn export/s);
      assert.ok(await page.$eval("#marker", (marker) => !marker.hidden));
    });

    on("cave-tin.html", "it plays another pack", async (page) => {
      await fill(page, "#filter", "Tin");
      assert.ok((await texts(page, "#steps .row")).length > 0);
    });

    on("race.html#finding=1", "a held action is among the steps, and on the timeline", async (page) => {
      assert.match(await text(page, "#steps .fault"), /held (before|after) bank.py:\d+.*goes on/s);
      assert.ok(await page.$eval("#marks", (canvas) => canvas.getContext("2d").getImageData(1, 1, 1, 1).data[3] > 0));
    });

    on("well.html", "starting goods are of the first run, checks are explained, and the source is marked", async (page) => {
      const rows = await page.$$eval("#reached details tr", (all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
      const [after, runs] = rows.find((row) => row[3] === "gold");
      const whole = (await text(page, "#campaign > p")).match(/in ([\d.]+) s/)[1];
      assert.ok(runs === "1" && parseFloat(after) < Number(whole));
      assert.match(await text(page, "#advice"), /the last was/);
      assert.doesNotMatch(await text(page, "#checks"), /of the game's own, which it calls/);
      assert.match(await text(page, "#coverage table"), /Well.dredge.*touches goods/s);
      await page.$eval("#coverage summary", (summary) => summary.click());
      await page.waitForSelector(".source");
      assert.match(await text(page, ".source .accepted"), /self.gold -= 1/);
      assert.match(await text(page, ".source .rejected"), /^10rejected.*poor"\)$/);
      assert.match(await text(page, ".source .never"), /<img src=x/);
      assert.equal(await page.$("img"), null);
    });

    on("well-closed.html", "the source can be left out", async (page) => {
      await page.$eval("#coverage summary", (summary) => summary.click());
      await page.waitForSelector(".source .never");
      assert.equal((await text(page, ".source code")).trim(), "");
    });

    on("crashes.html", "a crash is a finding", async (page) => assert.match(await text(page, ".finding"), /crash.*the stall falls over/s));
    on("hang.html", "so is a hang", async (page) => assert.match(await text(page, ".finding"), /hang.*no answer in 1 s/s));
    on("interrupted.html", "it says that it was cut short", async (page) =>
      assert.match(await text(page, "header, #campaign > p"), /not all was checked.*a signal cut it short/s));

    on("mine.html#tick=50", "it draws the hero", async (page) => {
      const { hero } = JSON.parse(sh("cairn inspect mine.cairn --at 50 --json")).state;
      assert.match(await text(page, "#picture"), new RegExp(` ${hero.gold} gold`));
    });

    on("stall.html#tick=3", "actions, rejections and 64 bits are shown", async (page) => {
      assert.match(await text(page, "#steps .now"), /player 4 fly.*rejected: cannot/s);
      assert.match(await text(page, "#steps"), /9007199254740993/);
      assert.match(await text(page, "#tree"), /serial9007199254740993/);
      await fill(page, "#filter", "player 4");
      assert.ok(!(await texts(page, "#steps .row")).some((row) => row.includes("player 40 sell")));
      assert.match(await text(page, "#steps"), /player 4 buy/);
    });

    on("stall.html#tick=1", "the state is exact at each tick, names ids as the steps do, and keeps its place", async (page) => {
      await page.$eval("#tree [data-open]", (button) => button.click());
      assert.match(await text(page, "#tree"), /id"?#1/);
      await fill(page, "#tick", "2");
      assert.match(await text(page, "#tree .changed .changed .changed"), /player40was 4/);
      await fill(page, "#tick", "1337");
      assert.match(await text(page, "#tree .changed"), /^ticks1338was 1337$/);
    });

    on("dupe.html", "it opens on the steps, the rule and the holders", async (page) => {
      assert.equal(await tickOf(page), 2);
      assert.match(await text(page, "#finding"), /one place at a time.*player 4 buy.*give to=40.*Held before and after.*player 40/s);
      await page.$eval('#finding [data-item="1"]', (item) => item.click());
      assert.match(await text(page, "#story .way .bad"), /at once/);
    });

    on("mint.html", "minted goods stand out", async (page) => {
      assert.match(await text(page, "#totals .minted"), /^gold.*1 from nowhere/s);
    });

    on("loop.html", "the loop is drawn with its profit", async (page) => {
      assert.equal((await texts(page, ".loop li")).length, 2);
      assert.match(await text(page, ".profit"), /1 gold/);
    });

    on("diverged.html", "both sides are shown, and the first difference is marked", async (page) => {
      assert.match(await text(page, "#finding"), /This page plays the replay/);
      const [recorded, replayed] = await texts(page, ".side .row:has(mark)");
      assert.match(recorded, /9/);
      assert.match(replayed, /8/);
    });

    on("cave-diverged.html", "the missing event is marked", async (page) => {
      assert.match(await text(page, "#steps .now .missing"), /pickup.*only in the log/s);
    });

    on("crash.html", "no tick after the fatal one is shown", async (page) => {
      await page.keyboard.press("End");
      assert.equal(await tickOf(page), 2);
      assert.match(await text(page, "#finding"), /the stall falls over.*did not finish this tick/s);
    });

    on("odds.html", "stated odds are plotted against those seen", async (page) => {
      assert.match(await text(page, ".finding .misfit"), /pearl.*50%/s);
      const [stated, high] = await page.$eval(".finding .misfit", (row) =>
        [row.querySelector(".stated").x1.baseVal.value, row.querySelector(".interval").x2.baseVal.value]);
      assert.ok(stated > high);
    });

    on("campaign.html", "it tells what was reached and what never was, and leads to each finding", async (page) => {
      assert.match(await text(page, "#reached"), /verbs\d of 5/);
      assert.match(await text(page, "#never"), /fly.*cannot/s);
      const headlines = await texts(page, ".finding .headline");
      assert.ok(headlines.includes("#1 (ring) is held twice"));
      for (const [place, headline] of headlines.entries()) {
        await withPage(browser, "campaign.html", async (again) => {
          const link = (await again.$$(".finding a"))[place];
          await Promise.all([again.waitForFunction(() => document.getElementById("finding").textContent), link.click()]);
          await isShown(again);
          assert.ok((await text(again, "#finding")).includes(headline));
        });
      }
    });
  });
}
