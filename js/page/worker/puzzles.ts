import { type Frame, type Plan, type Puzzle, withSolver } from "../puzzle/model.js";

/** On larger boards the bounds begin with an exact search of their own. */
const MOST_EXACT_CELLS = 16;

export function shuffle({ distance, ...frame }: Frame & { distance: number | undefined }): Puzzle {
  const seed = crypto.getRandomValues(new BigUint64Array(1))[0];
  const distances = Uint32Array.from(distance === undefined ? [] : [distance, distance]);
  return { ...frame, tiles: [...withSolver(frame, (solver) => solver.generate(1, seed, distances))] };
}

/** `undefined` if the board is unsolvable. */
export function solve(puzzle: Puzzle): Plan | undefined {
  const tiles = Uint8Array.from(puzzle.tiles);
  return withSolver(puzzle, (solver) => {
    try {
      const moves = tiles.length <= MOST_EXACT_CELLS ? solver.solution(tiles) : undefined;
      if (moves !== undefined) return { lower: moves.length, moves };
    } catch (error) {
      if ((error as Error).name !== "TimeoutError") throw error;
    }
    const bounds = solver.roughBounds(tiles);
    return bounds && { lower: bounds.lower, moves: bounds.solution };
  });
}
