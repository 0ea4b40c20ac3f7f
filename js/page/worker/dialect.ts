// How a file is read.

import { type Holds, type Reading, settingsFor } from "../files/settings.js";
import * as wasm from "../wasm/page.js";

export interface Dialect {
  reading: Reading;
  /** The form, for people; empty if the first record cannot be read. */
  form: string;
  /** What was detected, as the settings that would force it. */
  detected: Record<string, string>;
  columns: string[];
}

/** So many of the likeliest columns are tried. */
const TRIED_COLUMNS = 8;
const LONGEST_COMMAND = 500;

/** The settings in a first line such as `fewest maze --metric king`, as the Maze part saves it. */
function stated(bytes: Uint8Array): Record<string, string> | undefined {
  const line = /^fewest maze .*/.exec(new TextDecoder().decode(bytes.subarray(0, LONGEST_COMMAND)))?.[0];
  if (line === undefined) return undefined;
  const settings: Record<string, string> = {};
  for (const [, name, value] of line.matchAll(/--([\w-]+) '?([^\s']+)/g)) {
    if (settingsFor("mazes").has(name)) settings[name] = name in settings ? `${settings[name]} ${value}` : value;
  }
  return settings;
}

/** With no `given` reading, it is the first under which the first record is sound. */
export function dialectOf(name: string, bytes: Uint8Array, given: Reading | undefined): Dialect {
  const columns = wasm.listColumns(bytes);
  const own = stated(bytes);
  const kinds: Holds[] = own ? ["mazes"] : ["boards", "mazes"];
  const choices = [{}, ...columns.slice(0, TRIED_COLUMNS).map((column) => ({ column }))];
  const usual = choices.flatMap((choice) => kinds.map((holds) => ({ holds, settings: { moves: "on", ...own, ...choice } })));
  const readings: Reading[] = given ? [given] : usual;
  for (const reading of readings) {
    const [form, ...words] = wasm.sniff(name, bytes, reading.holds === "mazes", Object.entries(reading.settings).flat()) ?? [];
    const detected = Object.fromEntries(words.flatMap((word, place) => (place % 2 ? [] : [[word, words[place + 1]]])));
    if (form !== undefined) return { reading, form, detected, columns };
  }
  return { reading: readings[0], form: "", detected: {}, columns };
}
