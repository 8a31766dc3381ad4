// A scratch folder, and real browsers that open its pages.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "cairn-viewer-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

export const sh = (command, input) => execSync(command, { cwd: folder, input, encoding: "utf8", maxBuffer: Infinity, stdio: "pipe" });

export const launchers = {
  chromium: () => puppeteer.launch({
    executablePath: sh("command -v chromium").trim(),
    pipe: true,
    args: ["--no-sandbox", "--disable-gpu", "--disable-quic", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"],
  }),
  firefox: () => puppeteer.launch({
    browser: "firefox",
    executablePath: sh("command -v firefox-esr || command -v firefox").trim(),
    timeout: 300_000,
    extraPrefsFirefox: { "network.dns.disabled": true },
  }),
};

export const isShown = (page) => page.waitForFunction(() => !document.getElementById("loading"));

/** The page must not complain, open a dialog or ask for anything from outside. */
export async function withPage(browser, link, check) {
  const page = await browser.newPage();
  page.setDefaultTimeout(300_000);
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("dialog", (dialog) => complaints.push("a dialog") && dialog.dismiss());
  page.on("request", (request) => /^(file|data):/.test(request.url()) || complaints.push(request.url()));
  const failure = new Promise((_, reject) => page.on("pageerror", reject));
  const visit = async () => {
    await page.setViewport({ width: 1024, height: 768 });
    await page.goto(`${pathToFileURL(folder)}/${link}`);
    await isShown(page);
    return check(page);
  };
  try {
    const result = await Promise.race([visit(), failure]);
    assert.deepEqual(complaints, []);
    return result;
  } finally {
    await page.close();
  }
}
