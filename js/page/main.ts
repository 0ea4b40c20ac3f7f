// Starts the page, and keeps its address and its storage in step with its parts.

import { init } from "../src/maze.js";
import { element, messageOf, onClick } from "./dom.js";
import { FilesPart } from "./files/part.js";
import { MazePart } from "./maze/part.js";
import { unpack } from "./packing.js";
import type { Host, Part } from "./part.js";
import { PuzzlePart } from "./puzzle/part.js";
import start from "./wasm/page.js";

declare const PAGE_MODULE: string;

/** Browsers limit how often the address may change. */
const ADDRESS_MS = 310;
/** It marks the history's entries that the page has made. Those show a part as it is now, and any other is a link. */
const OWN = "fewest";

const [module] = await Promise.all([unpack(PAGE_MODULE).then(WebAssembly.compile), init()]);
await start({ module_or_path: module });

let shown = "puzzle";
let isPausing = false;
let isBehind = false;

function hostOf(name: string): Host {
  return { module, changed: () => keep(name), link: async () => new URL(await addressOf(name), location.href).href };
}

const parts: Record<string, Part> = {
  puzzle: new PuzzlePart(hostOf("puzzle")),
  maze: new MazePart(hostOf("maze")),
  files: new FilesPart(hostOf("files"), () => go("files")),
};

async function addressOf(name: string): Promise<string> {
  const address = new URLSearchParams({ part: name, ...(await parts[name].address()) });
  return `#${address.toString().replaceAll("%2C", ",").replaceAll("%2F", "/")}`;
}

/** Writes at once, and then at most once in each pause. */
async function writeAddress(): Promise<void> {
  isBehind = isPausing;
  if (isPausing) return;
  isPausing = true;
  const name = shown;
  const address = await addressOf(name);
  if (name === shown) history.replaceState({ [OWN]: name }, "", address);
  setTimeout(() => {
    isPausing = false;
    if (isBehind) void writeAddress();
  }, ADDRESS_MS);
}

function keep(name: string): void {
  try {
    sessionStorage.setItem(`${OWN} ${name}`, JSON.stringify(parts[name].saved()));
  } catch {
    // Storage may be full or forbidden. The address still holds the part that is shown.
  }
  if (name === shown) void writeAddress();
}

/** Returns whether the part had a state in storage. */
function restore(name: string): boolean {
  try {
    const saved = sessionStorage.getItem(`${OWN} ${name}`);
    if (saved !== null) parts[name].restore(JSON.parse(saved));
    return saved !== null;
  } catch {
    return false;
  }
}

function show(name: string): void {
  shown = name;
  element("notice").textContent = "";
  for (const other in parts) {
    element(other).hidden = other !== name;
    element(`show-${other}`).ariaCurrent = String(other === name);
  }
  parts[name].show();
  void writeAddress();
}

function go(name: string): void {
  if (name !== shown) history.pushState({ [OWN]: name }, "", `#part=${name}`);
  show(name);
}

async function followLink(): Promise<void> {
  const address = new URLSearchParams(location.hash.slice(1));
  const name = address.get("part") ?? (address.size > 0 ? "" : "puzzle");
  address.delete("part");
  try {
    if (!Object.hasOwn(parts, name)) throw new RangeError("it names no part of the page");
    if (address.size > 0) await parts[name].follow(address);
    show(name);
  } catch (error) {
    show(Object.hasOwn(parts, name) ? name : shown);
    element("notice").textContent = `This link is damaged: ${messageOf(error)}. What you see is not from it.`;
  }
}

for (const name in parts) onClick(`show-${name}`, () => go(name));
addEventListener("popstate", ({ state }) => (state?.[OWN] ? show(state[OWN]) : void followLink()));
const restored = Object.keys(parts).filter(restore);
if (restored.includes(history.state?.[OWN])) show(history.state[OWN]);
else await followLink();
