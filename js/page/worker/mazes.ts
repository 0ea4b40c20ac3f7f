import type { Drawing } from "../maze/model.js";
import * as wasm from "../wasm/page.js";

/** With no `algorithm` the walls are scattered. */
export function generateMaze({ side, algorithm }: { side: number; algorithm: string | undefined }): Drawing {
  const made = wasm.generateMaze(side, side, algorithm, crypto.getRandomValues(new Uint32Array(1))[0]);
  return { side, start: made[0], goal: made[1], cells: made.subarray(2).join("") };
}
