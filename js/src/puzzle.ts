import { checkOptions, isList, isWhole, shown, text, whole } from "./checks.js";
import { Loader } from "./loader.js";
import type { Source } from "./source.js";
import start, * as wasm from "./wasm/puzzle.js";

/** Text such as `"23415x768"`, the tiles in reading order, or their rows. The blank is 0. */
export type Board = string | ArrayLike<number> | readonly ArrayLike<number>[];

/** Where the blank goes: down, left, right or up. */
export type Move = "d" | "l" | "r" | "u";

export interface Options {
  /** `"last"`, the default, has the tiles in order and then the blank. Or `"first"`, `"snail"`, or any board. */
  goal?: Board;
  /** Rows and columns, for flat boards that are not square. */
  shape?: readonly [number, number];
  /** Seconds for one board's search: 60 by default, and `Infinity` for no limit. */
  timeLimit?: number;
}

export interface GenerateOptions extends Pick<Options, "goal" | "shape"> {
  /** Exactly this distance, or from the first to the second. */
  distance?: number | readonly [number, number];
  /** The same seed gives the boards that the command gives. Without one they are random. */
  seed?: number;
}

/** The distance is from `lower` to `upper`, which is the length of `solution`. */
export interface Bounds {
  lower: number;
  upper: number;
  solution: string;
}

type Shape = readonly [number, number];

const OPTIONS = ["goal", "shape", "timeLimit"];
const GOALS = ["last", "first", "snail"];
const MOST_SIDE = 16;
const MOST_U32 = 2 ** 32 - 1;
const USUAL_SECONDS = 60;

const loader = new Loader(start, () => import("./wasm/puzzle_bytes.js"));
/** The solver that was used last, since most programs ask about one shape and goal. */
let kept: { key: string; solver: wasm.Solver } | undefined;

/** Loads the WebAssembly, once however often it is called. After that every call is synchronous. */
export function init(source?: Source): Promise<void> {
  return loader.load(source);
}

function givenShape({ shape }: Options): Shape | undefined {
  if (shape === undefined) return undefined;
  if (!isList(shape) || shape.length !== 2) throw new TypeError(`shape is ${shown(shape)}, not [rows, cols]`);
  return [whole("shape[0]", shape[0], 2, MOST_SIDE), whole("shape[1]", shape[1], 2, MOST_SIDE)];
}

function bytes(name: string, tiles: unknown, cells = Infinity): Uint8Array {
  if (tiles instanceof Uint8Array) return tiles;
  if (!isList(tiles)) throw new TypeError(`${name} is ${shown(tiles)}, not tiles`);
  for (let place = 0; place < tiles.length; place++) {
    if (isWhole(tiles[place], 0, 255)) continue;
    const record = cells === Infinity ? "" : `record ${Math.floor(place / cells)}: `;
    whole(`${record}${name}[${place}]`, tiles[place], 0, 255);
  }
  return Uint8Array.from(tiles as ArrayLike<number>);
}

function read(name: string, board: Board, shape: Shape | undefined): { shape: Shape; tiles: Uint8Array } {
  let written: string;
  if (typeof board === "string") {
    written = board;
  } else if (Array.isArray(board) && isList(board[0])) {
    written = board.map((row, place) => bytes(`${name}[${place}]`, row).join(" ")).join("/");
  } else {
    const tiles = bytes(name, board);
    const side = Math.sqrt(tiles.length);
    const own = shape ?? [side, side];
    if (isWhole(own[0], 2, MOST_SIDE) && own[0] * own[1] === tiles.length) return { shape: own, tiles };
    const advice = shape ? `${shape.join(" × ")}` : "a square from 2 × 2 to 16 × 16; see the option shape";
    throw new RangeError(`${name} has ${tiles.length} tiles, which are not ${advice}`);
  }
  wasm.reserve(3 * written.length);
  const parsed = wasm.parse(written, shape?.[0] ?? 0, shape?.[1] ?? 0);
  return { shape: [parsed[0], parsed[1]], tiles: parsed.subarray(2) };
}

function isNamed(goal: Board): goal is string {
  return typeof goal === "string" && GOALS.includes(goal);
}

function solver([rows, cols]: Shape, { goal = "last", timeLimit = USUAL_SECONDS }: Options): wasm.Solver {
  if (typeof timeLimit !== "number") throw new TypeError(`timeLimit is ${shown(timeLimit)}, not seconds`);
  if (!(timeLimit > 0)) throw new RangeError(`timeLimit is ${timeLimit}; it is above 0, or Infinity`);
  let written = goal;
  if (!isNamed(goal)) {
    const { shape, tiles } = read("goal", goal, [rows, cols]);
    if (shape[0] !== rows) throw new RangeError(`the goal is ${shape.join(" × ")}, and the board ${rows} × ${cols}`);
    written = tiles.join(" ");
  }
  const key = `${rows} ${cols} ${timeLimit} ${written}`;
  if (kept?.key !== key) {
    const solver = new wasm.Solver(rows, cols, text("goal", written), timeLimit);
    kept?.solver.free();
    kept = { key, solver };
  }
  return kept.solver;
}

function question(board: Board, options: Options, known = OPTIONS): [wasm.Solver, Uint8Array] {
  loader.check();
  checkOptions(options, known);
  const { shape, tiles } = read("board", board, givenShape(options));
  return [solver(shape, options), tiles];
}

/** The shape of a batch: as given, or the goal's, or 3 × 3. */
function batchShape(options: Options): Shape {
  const { goal = "last" } = options;
  return givenShape(options) ?? (isNamed(goal) ? [3, 3] : read("goal", goal, undefined).shape);
}

/** The fewest moves, or `null` if the board is unsolvable. Past the time limit it throws a `TimeoutError`. */
export function distance(board: Board, options: Options = {}): number | null {
  const [solver, tiles] = question(board, options);
  return solver.distance(tiles) ?? null;
}

/** The alphabetically first shortest solution, such as `"rdr"`. It gives `null` and throws as `distance` does. */
export function solution(board: Board, options: Options = {}): string | null {
  const [solver, tiles] = question(board, options);
  return solver.solution(tiles) ?? null;
}

/** Every move that begins a shortest solution. It gives `null` and throws as `distance` does. */
export function nextMoves(board: Board, options: Options = {}): Move[] | null {
  const [solver, tiles] = question(board, options);
  return (solver.nextMoves(tiles)?.split("") as Move[] | undefined) ?? null;
}

/** Bounds and a short solution for a board of any size, or `null`. Twice the `effort` takes twice as long. */
export function bounds(board: Board, options: Pick<Options, "goal" | "shape"> & { effort?: number } = {}): Bounds | null {
  const [solver, tiles] = question(board, options, ["goal", "shape", "effort"]);
  const found = solver.bounds(tiles, whole("effort", options.effort ?? 1, 1, 1000));
  if (found === undefined) return null;
  const { lower, solution } = found;
  found.free();
  return { lower, upper: solution.length, solution };
}

/** The distances of boards that stand one after another: -1 if unsolvable, and -2 past the time limit. */
export function distances(tiles: ArrayLike<number>, options: Options = {}): Int16Array {
  loader.check();
  checkOptions(options, OPTIONS);
  const shape = batchShape(options);
  const cells = shape[0] * shape[1];
  const all = bytes("tiles", tiles, cells);
  if (all.length % cells !== 0) {
    throw new RangeError(`${all.length} tiles are no whole number of ${shape.join(" × ")} boards; see the option shape`);
  }
  wasm.reserve(all.length);
  return solver(shape, options).distances(all);
}

/** Solvable boards, one after another, as `distances` takes them. */
export function generate(count = 1, options: GenerateOptions = {}): Uint8Array {
  loader.check();
  checkOptions(options, ["goal", "shape", "distance", "seed"]);
  const { distance, seed = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER) } = options;
  const range = distance === undefined ? [] : isList(distance) ? [distance[0], distance[1]] : [distance, distance];
  const distances = Uint32Array.from(range, (end) => whole("distance", end, 0, MOST_U32));
  if (distances[0] > distances[1]) throw new RangeError("distance has the least first");
  const wide = BigInt(whole("seed", seed, 0, Number.MAX_SAFE_INTEGER));
  return solver(batchShape(options), options).generate(whole("count", count, 0, MOST_U32), wide, distances);
}
