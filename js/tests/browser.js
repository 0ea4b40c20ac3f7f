import { execSync } from "node:child_process";

import { chromium } from "playwright-core";

/** Starts the Chromium that `CHROMIUM` names, or the one on the PATH. */
export function launchBrowser() {
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}
