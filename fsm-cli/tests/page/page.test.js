// The page of `cargo fsm replay`, in a browser. Run it with run.sh.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const TRACE = readFileSync("sentry.jsonl", "utf8").trim().split("\n");
const NORTH = TRACE.filter((line) => line.includes('"north"'));

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
/** Errors, dialogs and requests, of which there must be none. @type {string[]} */
const surprises = [];
after(() => browser.close());

/** @type {(lines: string[]) => Promise<{page: Page, milliseconds: number}>} */
async function open(lines) {
  writeFileSync("trace.jsonl", lines.join("\n"));
  execFileSync(process.env.TOOL, ["replay", resolve("trace.jsonl")], { cwd: process.env.PACKAGE, stdio: "pipe" });
  const url = pathToFileURL("trace.html").href;
  const page = await browser.newPage();
  page.on("pageerror", (error) => surprises.push(error.message));
  page.on("console", (message) => surprises.push(message.text()));
  page.on("dialog", (dialog) => surprises.push(dialog.message()));
  page.on("request", (request) => request.url() === url || surprises.push(request.url()));
  await page.goto(url);
  return { page, milliseconds: await page.evaluate(() => performance.getEntriesByType("navigation")[0].domComplete) };
}

/** The shapes that are lit in the picture. @type {(page: Page, light: string) => Promise<string>} */
const lit = (page, light) =>
  page.locator(`svg .${light}`).evaluateAll((shapes) => shapes.map((it) => it.dataset.id).sort().join(" "));

/** @type {(page: Page, ...keys: string[]) => Promise<void>} */
async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test("the keys and the timeline light the active and the paused states", async () => {
  const { page } = await open(TRACE);
  assert.equal(await lit(page, "active"), "Awake Watching");
  await press(page, "Shift+ArrowRight");
  assert.equal(await lit(page, "active"), "Awake Fighting Ready");
  await press(page, "Shift+ArrowRight", "Shift+ArrowRight");
  assert.deepEqual([await lit(page, "active"), await lit(page, "paused")], ["Stunned", "Awake Cooling Fighting"]);
  const fill = (id) => page.locator(`[data-id=${id}] rect`).first().evaluate((it) => getComputedStyle(it).fill);
  assert.equal(new Set(await Promise.all(["Stunned", "Cooling", "Ready"].map(fill))).size, 3);
  await press(page, "Shift+ArrowLeft");
  assert.deepEqual([await lit(page, "active"), await lit(page, "paused")], ["Awake Cooling Fighting", ""]);
  await page.locator("#timeline").fill("0");
  assert.equal(await lit(page, "active"), "Awake");
  await press(page, "End", "ArrowLeft");
  assert.match(await page.innerText("#detail"), /on Fire if \*ammo > 0.*weapon\.rs:8.*its guard is false/s);
});

test("passed arms fold, and open again", async () => {
  const { page } = await open(TRACE);
  await press(page, "ArrowRight");
  assert.match(await page.innerText("[aria-current]"), /6 steps/);
  await press(page, "ArrowRight");
  assert.match(await page.innerText("#detail"), /Taken.*on See/s);
  await press(page, "ArrowLeft", "Enter", "ArrowRight");
  assert.match(await page.innerText("#position"), /^Step 4 of/);
});

test("machines can be chosen, and users' text stays text", async () => {
  const { page } = await open(TRACE);
  await page.selectOption("#machine", { label: "Sentry <b>south</b>" });
  await press(page, "End");
  assert.equal(await lit(page, "active"), "Awake Watching");
  for (const place of ["#detail", "#untaken"]) {
    assert.ok((await page.innerText(place)).includes("</script><img src=x onerror=alert(1)><!--"));
  }
  assert.match(await page.innerText("#untaken"), /2 of 7.* · fsm-cli\/tests\/pictures\/sentry\.rs:25 · never tried/s);
  assert.equal(await page.locator("img").count(), 0);
});

test("a trace can begin in the middle", async () => {
  const { page } = await open(NORTH.slice(NORTH.findIndex((line) => line.includes("on Wake"))));
  assert.deepEqual([await lit(page, "active"), await lit(page, "paused")], ["Stunned", "Awake Cooling Fighting"]);
});

test("an older or unknown machine has its steps and a warning", async () => {
  const older = await open(NORTH.map((line) => line.replace('"fingerprint":"', "$&0")));
  assert.match(await older.page.innerText("#warnings"), /has changed since/);
  const { page } = await open(NORTH.map((line) => line.replace('"Sentry"', '"Sentinel"')));
  assert.match(await page.innerText("#warnings"), /without its diagram/);
  assert.match(await page.innerText("#states"), /Active: Awake, Watching/);
});

test("100,000 steps open", async (context) => {
  const step = (_, index) => NORTH[index % NORTH.length].replace(/"time":\d+/, `"time":${index / 60}`);
  const { page, milliseconds } = await open(Array.from({ length: 100_000 }, step));
  context.diagnostic(`${Math.round(milliseconds)} ms`);
  await press(page, "End");
  assert.match(await page.innerText("#position"), /^Step 100,000 of 100,000/);
});

test("no page failed, or asked for another file", () => assert.deepEqual(surprises, []));
