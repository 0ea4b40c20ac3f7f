// Opens the project in the working folder under Vite's development server, and then as Vite builds it.
import assert from "node:assert/strict";
import { createRequire } from "node:module";

import { launchBrowser } from "./browser.js";

const vite = await import(createRequire(`${process.cwd()}/`).resolve("vite"));
const browser = await launchBrowser();
const settings = { logLevel: "warn" };

async function assertAnswers(server) {
  const page = await browser.newPage();
  const printed = page.waitForEvent("console", (message) => message.type() === "log");
  await page.goto(server.resolvedUrls.local[0]);
  assert.equal((await printed).text(), "19 4");
  await page.close();
  await server.close();
}

await assertAnswers(await (await vite.createServer(settings)).listen());
await vite.build(settings);
await assertAnswers(await vite.preview(settings));
await browser.close();
