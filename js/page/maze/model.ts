// A square maze, and the ways it is written down.

import type { Point } from "../../src/maze.js";
import { pack, unpack } from "../packing.js";

export interface Maze {
  side: number;
  /** What each cell costs to enter, or 0 for a wall. The ends cost 1. */
  costs: Uint8Array<ArrayBuffer>;
  /** Places in reading order. */
  start: number;
  goal: number;
}

export const MOST_SIDE = 256;
/** A cost is one digit in text. */
export const MOST_COST = 9;

const EXAMPLE = [
  ".....................",
  ".S......#............",
  "........#....555.....",
  "..####..#...55555....",
  ".....#..#...55555....",
  ".....#..#....555.....",
  ".....#..######..####.",
  ".....#...............",
  "####.#....5555.......",
  ".....#...555555..#...",
  ".....#...555555..#...",
  ".#####....5555...#...",
  ".........######..#...",
  "....555.......#..#...",
  "...55555......#..####",
  "...55555..#...#......",
  "....555...#...#......",
  "..........#...####...",
  ".##########......#...",
  ".................#.E.",
  ".................#...",
].join("");

export function example(): Maze {
  const costs = Uint8Array.from(EXAMPLE, (symbol) => (symbol === "#" ? 0 : Number(symbol) || 1));
  return { side: Math.sqrt(costs.length), costs, start: EXAMPLE.indexOf("S"), goal: EXAMPLE.indexOf("E") };
}

export function point({ side }: Maze, place: number): Point {
  return { x: place % side, y: Math.floor(place / side) };
}

/** As the command reads it. With mud each cell is its cost, which the command is told by `--cost cells`. */
export function text({ side, costs, start, goal }: Maze): string {
  const hasCosts = costs.some((cost) => cost > 1);
  const symbols = Array.from(costs, (cost) => (hasCosts ? String(cost) : "#."[cost]));
  symbols[start] = "S";
  symbols[goal] = "E";
  const rows = Array.from({ length: side }, (_, row) => symbols.slice(row * side, (row + 1) * side).join(""));
  return `${side} ${side}\n${rows.join("\n")}\n`;
}

/** The ends take two bytes each, after the cells. */
export function link({ costs, start, goal }: Maze): Promise<string> {
  const bytes = new Uint8Array(costs.length + 4);
  bytes.set(costs);
  bytes.set([start >> 8, start, goal >> 8, goal], costs.length);
  return pack(bytes);
}

export async function fromLink(link: string): Promise<Maze> {
  const bytes = await unpack(link, MOST_SIDE * MOST_SIDE + 4).catch(() => new Uint8Array());
  const costs = bytes.slice(0, -4);
  const ends = bytes.subarray(-4);
  const maze = { side: Math.sqrt(costs.length), costs, start: 256 * ends[0] + ends[1], goal: 256 * ends[2] + ends[3] };
  const hasEnds = costs[maze.start] === 1 && costs[maze.goal] === 1 && maze.start !== maze.goal;
  if (!Number.isInteger(maze.side) || !hasEnds || costs.some((cost) => cost > MOST_COST)) {
    throw new RangeError("its maze is cut short or changed");
  }
  return maze;
}
