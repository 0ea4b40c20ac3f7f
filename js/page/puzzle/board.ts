// The board on the screen, and the moves on it.

import { element, make } from "../dom.js";
import type { Puzzle } from "../worker/puzzles.js";

/** Where the blank goes. The tile goes the other way. */
export const OPPOSITE: Record<string, string> = { d: "u", u: "d", l: "r", r: "l" };
const BY_KEY: Record<string, string> = { ArrowUp: "d", ArrowDown: "u", ArrowLeft: "r", ArrowRight: "l" };

/** The cell whose tile a move slides, if the move is legal. */
export function source({ rows, cols, tiles }: Puzzle, move: string): number | undefined {
  const blank = tiles.indexOf(0);
  const row = Math.floor(blank / cols) + Number(move === "d") - Number(move === "u");
  const col = (blank % cols) + Number(move === "r") - Number(move === "l");
  return row >= 0 && row < rows && col >= 0 && col < cols ? row * cols + col : undefined;
}

export function written({ rows, cols, tiles }: Puzzle, betweenTiles: string, betweenRows: string): string {
  const row = (place: number): string => tiles.subarray(place * cols, (place + 1) * cols).join(betweenTiles);
  return Array.from({ length: rows }, (_, place) => row(place)).join(betweenRows);
}

export class Board {
  #element = element("board");
  /** By tile. */
  #buttons: HTMLElement[] = [];
  #puzzle: Puzzle | undefined;

  constructor(slide: (move: string) => void) {
    this.#element.addEventListener("keydown", (event) => {
      if (!(event.key in BY_KEY)) return;
      event.preventDefault();
      slide(BY_KEY[event.key]);
    });
    this.#element.addEventListener("click", ({ target }) => {
      const puzzle = this.#puzzle;
      const cell = puzzle?.tiles.indexOf(this.#buttons.indexOf(target as HTMLElement));
      const move = Object.keys(OPPOSITE).find((move) => puzzle && source(puzzle, move) === cell);
      if (move !== undefined) slide(move);
    });
  }

  show(puzzle: Puzzle): void {
    const { rows, cols, tiles, goalTiles } = puzzle;
    this.#puzzle = puzzle;
    if (this.#buttons.length !== tiles.length) {
      this.#buttons = Array.from(tiles, (_, tile) => make("button", { tabIndex: -1 }, String(tile)));
      this.#element.replaceChildren(...this.#buttons.slice(1));
    }
    this.#element.style.setProperty("--rows", String(rows));
    this.#element.style.setProperty("--cols", String(cols));
    for (const [cell, tile] of tiles.entries()) {
      const button = this.#buttons[tile];
      const row = Math.floor(cell / cols);
      button.style.setProperty("--row", String(row));
      button.style.setProperty("--col", String(cell % cols));
      button.className = goalTiles[cell] === tile ? "home" : "";
      button.ariaLabel = `${tile}, in row ${row + 1} and column ${(cell % cols) + 1}`;
    }
  }

  mark(tile: number): void {
    this.#buttons[tile].className = "hinted";
  }
}
