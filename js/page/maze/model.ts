// A square maze, and the ways it is written down.

import { type Point, Router, type RouterOptions } from "../../src/maze.js";
import { pack, unpack } from "../packing.js";

export interface Drawing {
  side: number;
  /** In reading order, a symbol of `SYMBOLS` each. The ends are on plain floor. */
  cells: string;
  /** Places in reading order. */
  start: number;
  goal: number;
}

export interface Maze extends Drawing {
  rule: string;
  /** Empty for the rule's own. */
  corners: string;
  heat: boolean;
}

export const WALL = "0";
export const FLOOR = "1";
/** The one-way tiles, in the order of the bits of their exits: down, left, right and up. */
export const ARROWS = "v<>^";
const SYMBOLS = `0123456789${ARROWS}`;
const RULES = ["four", "king", "octile"];
const CORNERS = ["", "cut", "one-open", "avoid"];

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
  const cells = EXAMPLE.replace(/[.SE]/g, FLOOR).replaceAll("#", WALL);
  const ends = { start: EXAMPLE.indexOf("S"), goal: EXAMPLE.indexOf("E") };
  return { side: Math.sqrt(cells.length), cells, ...ends, rule: "four", corners: "", heat: false };
}

export function point({ side }: Drawing, place: number): Point {
  return { x: place % side, y: Math.floor(place / side) };
}

export function costOf(symbol: string): number {
  return ARROWS.includes(symbol) ? 1 : Number(symbol);
}

/** The caller frees it. */
export function routerOn({ side, cells, rule, corners }: Maze): Router {
  const costs = Uint8Array.from(cells, costOf);
  const exits = Uint8Array.from(cells, (symbol) => (ARROWS.includes(symbol) ? 1 << ARROWS.indexOf(symbol) : 15));
  const walls = { width: side, height: side, data: new Uint8Array(cells.length) };
  return new Router(walls, { costs, exits, metric: rule, corners: corners || undefined } as RouterOptions);
}

/** As the command reads it. Its first line is the command that solves it, from which Files takes its settings. */
export function text({ side, cells, start, goal, rule, corners }: Maze): string {
  const hasCosts = /[2-9]/.test(cells);
  const symbols = [...(hasCosts ? cells : cells.replaceAll(WALL, "#").replaceAll(FLOOR, "."))].with(start, "S").with(goal, "E");
  const rows = Array.from({ length: side }, (_, row) => symbols.slice(row * side, (row + 1) * side).join(""));
  const flags = [
    hasCosts ? " --cost cells" : "",
    rule === "four" ? "" : ` --metric ${rule}${corners && ` --corners ${corners}`}`,
    ...[...ARROWS].map((arrow, way) => (cells.includes(arrow) ? ` --exits '${arrow}=${"dlru"[way]}'` : "")),
  ].join("");
  return `${flags && `fewest maze${flags}\n`}${side} ${side}\n${rows.join("\n")}\n`;
}

/** The cells come last, under a checksum, so a link that is cut short is always seen. Each end takes two bytes. */
export async function link({ cells, start, goal, rule, corners, heat }: Maze): Promise<Record<string, string>> {
  const bytes = Uint8Array.from([...Array.from(cells, (symbol) => SYMBOLS.indexOf(symbol)), start >> 8, start, goal >> 8, goal]);
  return { rule, ...(corners && { corners }), heat: heat ? "on" : "off", maze: await pack(bytes) };
}

export async function fromLink(address: URLSearchParams): Promise<Maze> {
  const bytes = await unpack(address.get("maze") ?? "", MOST_SIDE * MOST_SIDE + 4).catch(() => new Uint8Array());
  const cells = Array.from(bytes.subarray(0, -4), (code) => SYMBOLS[code] ?? "?").join("");
  const ends = bytes.subarray(-4);
  const drawing = { side: Math.sqrt(cells.length), cells, start: 256 * ends[0] + ends[1], goal: 256 * ends[2] + ends[3] };
  const hasEnds = cells[drawing.start] === FLOOR && cells[drawing.goal] === FLOOR && drawing.start !== drawing.goal;
  if (!Number.isInteger(drawing.side) || !hasEnds || cells.includes("?")) throw new RangeError("its maze is cut short or changed");
  const rules = { rule: address.get("rule") ?? "four", corners: address.get("corners") ?? "" };
  if (!RULES.includes(rules.rule) || !CORNERS.includes(rules.corners)) throw new RangeError("its rule is unknown");
  return { ...drawing, ...rules, heat: address.get("heat") === "on" };
}
