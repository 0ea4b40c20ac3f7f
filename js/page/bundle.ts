// Puts the page, its scripts and its WebAssembly into one file. It runs in the package's folder.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { buildSync } from "esbuild";
import { generate, init } from "fewest/puzzle";

import type { Setting } from "./files/settings.js";
import { initSync, listSettings } from "./wasm/page.js";

const EXAMPLES = 500;

function bundled(entry: string, define: Record<string, string> = {}): string {
  const built = buildSync({ entryPoints: [entry], bundle: true, minify: true, write: false, format: "esm", define });
  return built.outputFiles[0].text;
}

function packed(path: string): string {
  return JSON.stringify(gzipSync(readFileSync(path), { level: 9 }).toString("base64"));
}

function hash(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

function settings(hasMazes: boolean): [string, Setting][] {
  const facts = listSettings(hasMazes);
  return Array.from({ length: facts.length / 4 }, (_, index) => {
    const [name, help, pattern, words] = facts.slice(4 * index, 4 * index + 4);
    const label = name[0].toUpperCase() + name.slice(1).replaceAll("-", " ");
    return [name, { label, help, takes: pattern === "" ? "switch" : words === "" ? { pattern } : words.split(" ") }];
  });
}

await init();
initSync({ module: readFileSync("page/wasm/page_bg.wasm") });
const SETTINGS = JSON.stringify({ boards: settings(false), mazes: settings(true) });
const tiles = generate(EXAMPLES, { seed: 1 });
const boards = Array.from({ length: EXAMPLES }, (_, board) => `${tiles.subarray(9 * board, 9 * board + 9).join(" ")}\n`);
const script = bundled("page/main.ts", {
  EXAMPLE_BOARDS: JSON.stringify(boards.join("")),
  WORKER_SCRIPT: JSON.stringify(bundled("page/worker/main.ts", { SETTINGS })),
  SETTINGS,
  PAGE_MODULE: packed("page/wasm/page_bg.wasm"),
});
const style = bundled("page/style.css");
// The browser itself then refuses any request, and any script but ours.
const policy = `default-src 'none'; script-src ${hash(script)} 'wasm-unsafe-eval'; style-src ${hash(style)}; worker-src blob:; img-src data:`;
const parts: Record<string, string> = {
  policy: `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
  style: `<style>${style}</style>`,
  script: `<script type="module">${script}</script>`,
};
const page = readFileSync("page/index.html", "utf8").replace(/<!-- (\w+) -->/g, (_, name: string) => parts[name]);
mkdirSync("out", { recursive: true });
writeFileSync("out/fewest.html", page);
