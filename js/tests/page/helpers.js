import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { launchBrowser } from "../browser.js";

export const address = new URL(process.env.FEWEST_PAGE ?? "../../out/fewest.html", import.meta.url).href;
const browser = await launchBrowser();
const isChromium = browser.browserType().name() === "chromium";
after(() => browser.close());

/** Runs a test in a page of its own, which must make no request and log no error. */
export function inPage(name, hash, work, options = {}) {
  // Only Chromium's protocol has fingers, and leave to read the clipboard.
  const skip = !isChromium && Boolean(options.hasTouch || options.permissions);
  test(name, { skip }, async () => {
    const context = await browser.newContext(options);
    const page = await context.newPage();
    const faults = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
    try {
      await page.goto(address + hash);
      await page.locator(".part:not([hidden]) .answer strong", { hasText: /\w/ }).waitFor();
      await work(page);
    } finally {
      await context.close();
    }
    assert.deepEqual(faults, []);
  });
}

export const shows = (page, id, text) => page.locator(`#${id}`, { hasText: text }).waitFor();
export const holds = (page, id, value) => page.waitForFunction(([id, value]) => document.getElementById(id).value === value, [id, value]);
export const give = (page, name, buffer) => page.setInputFiles("#file", { name, mimeType: "text/plain", buffer: Buffer.from(buffer) });

export async function saved(page, id) {
  if (!isChromium) return savedBlob(page, id);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(`#${id}`)]);
  return readFileSync(await download.path());
}

export async function solve(page, board, goal = "last") {
  await page.fill("#board-text", board);
  await page.fill("#goal", goal);
  await page.click("#use-board");
}

/** Where a cell of a map of so many a side, margin included, is on the screen. */
export async function spot(page, [col, row], side = 21) {
  await page.locator("#map").scrollIntoViewIfNeeded();
  const { x, y, width } = await page.locator("#map").boundingBox();
  return { x: x + ((col + 0.5) * width) / side, y: y + ((row + 0.5) * width) / side };
}

export async function drag(page, from, to, { button, side } = {}) {
  await page.mouse.move(...Object.values(await spot(page, from, side)));
  await page.mouse.down({ button });
  await page.mouse.move(...Object.values(await spot(page, to, side)));
  await page.mouse.up({ button });
}

/** Firefox's driver tells of no downloads, so this takes what the page hands to the browser. */
async function savedBlob(page, id) {
  await page.evaluate(() => {
    window.handed = new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = function () {
        resolve(window.blobs.get(this.href));
      };
    });
    const create = URL.createObjectURL;
    window.blobs = new Map();
    URL.createObjectURL = (blob) => {
      const url = create(blob);
      window.blobs.set(url, blob);
      return url;
    };
  });
  await page.click(`#${id}`);
  return Buffer.from(await page.evaluate(async () => (await (await window.handed).bytes()).toBase64()), "base64");
}
