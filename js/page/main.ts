// Starts the page, and keeps its address and its parts in step.

import { init } from "../src/maze.js";
import { element, messageOf, onClick } from "./dom.js";
import { FilesPart } from "./files/part.js";
import { MazePart } from "./maze/part.js";
import { unpack } from "./packing.js";
import type { Part } from "./part.js";
import { PuzzlePart } from "./puzzle/part.js";

declare const MAZE_MODULE: string;
declare const PAGE_MODULE: string;

/** Browsers limit how often the address may change. */
const ADDRESS_MS = 350;

const [module] = await Promise.all([unpack(PAGE_MODULE).then(WebAssembly.compile), unpack(MAZE_MODULE).then(init)]);
const parts = new Map<string, Part>([
  ["puzzle", new PuzzlePart(module, writeAddressSoon)],
  ["maze", new MazePart(module, writeAddressSoon)],
  ["files", new FilesPart(module, () => void show("files"))],
]);
let shown = "puzzle";
let timer: number | undefined;

function writeAddressSoon(): void {
  clearTimeout(timer);
  timer = window.setTimeout(async () => {
    const address = new URLSearchParams({ part: shown, ...(await parts.get(shown)?.address()) });
    history.replaceState(null, "", `#${address.toString().replaceAll("%2C", ",").replaceAll("%2F", "/")}`);
  }, ADDRESS_MS);
}

async function show(name: string, address = new URLSearchParams()): Promise<void> {
  const part = parts.get(name);
  if (part === undefined) throw new RangeError("it names no part of the page");
  shown = name;
  element("notice").textContent = "";
  for (const other of parts.keys()) {
    element(other).hidden = other !== name;
    element(`show-${other}`).ariaCurrent = String(other === name);
  }
  writeAddressSoon();
  await part.open(address);
}

async function followAddress(): Promise<void> {
  const address = new URLSearchParams(location.hash.slice(1));
  try {
    await show(address.get("part") ?? (address.size > 0 ? "" : "puzzle"), address);
  } catch (error) {
    await show(shown);
    element("notice").textContent = `This link is damaged: ${messageOf(error)}. What you see is not from it.`;
  }
}

for (const name of parts.keys()) onClick(`show-${name}`, () => show(name));
addEventListener("hashchange", () => void followAddress());
await followAddress();
