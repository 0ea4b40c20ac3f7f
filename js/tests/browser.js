import { execSync } from "node:child_process";

import { chromium, firefox } from "playwright-core";

/** Starts the Chromium that `CHROMIUM` names, or the one on the PATH; or else the Firefox that `FIREFOX` names. */
export function launchBrowser() {
  if (process.env.FIREFOX) return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX });
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}
