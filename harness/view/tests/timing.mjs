// For the benchmark: how Chromium fares with the page that the argument names.
import fs from "node:fs";
import { folder, launchers, withPage } from "./browsers.mjs";

fs.copyFileSync(process.argv[2], `${folder}/timed.html`);
const browser = await launchers.chromium();

function seekAround() {
  const scrubber = document.getElementById("scrubber");
  const times = Array.from({ length: 100 }, (_, place) => {
    const began = performance.now();
    scrubber.value = Math.floor(((place * 0.618) % 1) * scrubber.max);
    scrubber.dispatchEvent(new Event("input"));
    document.body.getBoundingClientRect();
    return performance.now() - began;
  });
  return times.sort((a, b) => a - b)[94];
}

const rounds = [];
for (let round = 0; round < 3; round++) {
  rounds.push(await withPage(browser, "timed.html", async (page) => ({
    open_ms: await page.evaluate(() => performance.getEntriesByName("shown")[0].startTime),
    seek_ms: await page.evaluate(seekAround),
    heap_bytes: (await page.metrics()).JSHeapUsedSize,
  })));
}
await browser.close();
console.log(JSON.stringify(rounds.sort((a, b) => a.open_ms - b.open_ms)[1]));
