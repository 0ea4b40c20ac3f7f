// What passes between the page and its workers.

import type { answerFile } from "./files.js";
import type { generateMaze } from "./mazes.js";
import type { readBoard, shuffle, solve, spell } from "./puzzles.js";

export interface Jobs {
  readBoard: typeof readBoard;
  shuffle: typeof shuffle;
  solve: typeof solve;
  spell: typeof spell;
  generateMaze: typeof generateMaze;
  answerFile: typeof answerFile;
}

export interface Request {
  name: keyof Jobs;
  input: unknown;
}

export type Reply = { share: number } | { result: unknown } | { fault: string; isTrap: boolean };
