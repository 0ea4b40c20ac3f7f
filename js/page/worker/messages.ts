// What passes between the page and its workers.

import type { answerFile } from "./files.js";
import type { generateMaze } from "./mazes.js";
import type { shuffle, solve } from "./puzzles.js";

export interface Jobs {
  shuffle: typeof shuffle;
  solve: typeof solve;
  generateMaze: typeof generateMaze;
  answerFile: typeof answerFile;
}

export interface Request {
  name: keyof Jobs;
  input: unknown;
}

export type Reply = { progress: unknown } | { result: unknown } | { fault: string };
