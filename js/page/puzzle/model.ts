// A board with its goal, and all that is known of it without a search.

import * as wasm from "../wasm/page.js";

export interface Frame {
  rows: number;
  cols: number;
  /** As it was typed. */
  goal: string;
}

export interface Puzzle extends Frame {
  tiles: number[];
}

/** The distance is from `lower` to the length of `moves`. */
export interface Plan {
  lower: number;
  moves: string;
}

const MOST_SIDE = 7;
const EXACT_SECONDS = 3;

export function withSolver<T>({ rows, cols, goal }: Frame, work: (solver: wasm.Solver) => T): T {
  const solver = new wasm.Solver(rows, cols, goal, EXACT_SECONDS);
  try {
    return work(solver);
  } finally {
    solver.free();
  }
}

export function goalTiles(frame: Frame): Uint8Array {
  return withSolver(frame, (solver) => solver.goal());
}

/** The board must show its own shape. */
export function readPuzzle(text: string, goal: string): Puzzle {
  const [rows, cols, ...tiles] = wasm.parse(text.trim().replace(/\s*\n\s*/g, text.includes("[") ? " " : "/"), 0, 0);
  if (Math.max(rows, cols) > MOST_SIDE) throw new RangeError("this page takes boards of up to 7 by 7");
  goalTiles({ rows, cols, goal });
  return { rows, cols, goal, tiles };
}

/** A lower bound of the distance, or `undefined` if the board is unsolvable. */
export function estimate(puzzle: Puzzle): number | undefined {
  return withSolver(puzzle, (solver) => solver.estimate(Uint8Array.from(puzzle.tiles)));
}

export function spell(puzzle: Puzzle, moves: string, notation: string, areTileMoves: boolean): string {
  return withSolver(puzzle, (solver) => solver.spell(Uint8Array.from(puzzle.tiles), moves, notation, areTileMoves));
}

export function written({ rows, cols, tiles }: Puzzle, betweenTiles: string, betweenRows: string): string {
  const row = (place: number): string => tiles.slice(place * cols, (place + 1) * cols).join(betweenTiles);
  return Array.from({ length: rows }, (_, place) => row(place)).join(betweenRows);
}

/** The cell whose tile a move slides, if the move is legal. */
export function source({ rows, cols, tiles }: Puzzle, move: string): number | undefined {
  const blank = tiles.indexOf(0);
  const row = Math.floor(blank / cols) + Number(move === "d") - Number(move === "u");
  const col = (blank % cols) + Number(move === "r") - Number(move === "l");
  return row >= 0 && row < rows && col >= 0 && col < cols ? row * cols + col : undefined;
}

export function moved(puzzle: Puzzle, move: string): Puzzle | undefined {
  const cell = source(puzzle, move);
  if (cell === undefined) return undefined;
  return { ...puzzle, tiles: puzzle.tiles.with(puzzle.tiles.indexOf(0), puzzle.tiles[cell]).with(cell, 0) };
}
