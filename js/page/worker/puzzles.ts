import * as wasm from "../wasm/page.js";

export interface Puzzle {
  rows: number;
  cols: number;
  tiles: Uint8Array;
  /** As it was typed, and as tiles. */
  goal: string;
  goalTiles: Uint8Array;
}

/** The distance is from `lower` to the length of `moves`. */
export interface Plan {
  lower: number;
  moves: string;
}

const MOST_SIDE = 7;
/** On larger boards the bounds begin with an exact search of their own. */
const MOST_EXACT_CELLS = 16;
const EXACT_SECONDS = 3;

function withSolver<T>({ rows, cols, goal }: Pick<Puzzle, "rows" | "cols" | "goal">, work: (solver: wasm.Solver) => T): T {
  const solver = new wasm.Solver(rows, cols, goal, EXACT_SECONDS);
  try {
    return work(solver);
  } finally {
    solver.free();
  }
}

/** A flat board of `rows` × `cols` tiles has that shape. Any other must show its own. */
export function readBoard({ text, goal, rows, cols }: { text: string; goal: string; rows: number; cols: number }): Puzzle {
  const written = text.trim().replace(/\s*\n\s*/g, text.includes("[") ? " " : "/");
  const tiles = written.match(/[\s,]/) ? written.split(/[\s,]+/).length : written.length;
  const isFlat = !written.includes("/") && tiles === rows * cols;
  const parsed = isFlat ? wasm.parse(written, rows, cols) : wasm.parse(written, 0, 0);
  if (Math.max(parsed[0], parsed[1]) > MOST_SIDE) throw new RangeError("this page takes boards of up to 7 by 7");
  const frame = { rows: parsed[0], cols: parsed[1], goal };
  return { ...frame, tiles: parsed.slice(2), goalTiles: withSolver(frame, (solver) => solver.goal()) };
}

export function shuffle(request: { rows: number; cols: number; goal: string; distance: number | undefined }): Puzzle {
  const { distance, ...frame } = request;
  const seed = crypto.getRandomValues(new BigUint64Array(1))[0];
  const distances = Uint32Array.from(distance === undefined ? [] : [distance, distance]);
  return withSolver(frame, (solver) => ({ ...frame, tiles: solver.generate(1, seed, distances), goalTiles: solver.goal() }));
}

/** `null` if the board is unsolvable. */
export function solve(puzzle: Puzzle): Plan | null {
  return withSolver(puzzle, (solver) => {
    try {
      if (puzzle.tiles.length <= MOST_EXACT_CELLS) {
        const moves = solver.solution(puzzle.tiles);
        return moves === undefined ? null : { lower: moves.length, moves };
      }
    } catch (error) {
      if ((error as Error).name !== "TimeoutError") throw error;
    }
    const bounds = solver.roughBounds(puzzle.tiles);
    return bounds === undefined ? null : { lower: bounds.lower, moves: bounds.solution };
  });
}

export function spell(request: { puzzle: Puzzle; moves: string; notation: string; areTileMoves: boolean }): string {
  const { puzzle, moves, notation, areTileMoves } = request;
  return withSolver(puzzle, (solver) => solver.spell(puzzle.tiles, moves, notation, areTileMoves));
}
