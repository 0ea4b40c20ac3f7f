// The board on the screen, and the moves on it.

import { element, make } from "../dom.js";
import { type Puzzle, goalTiles, source } from "./model.js";

/** Where the blank goes. The tile goes the other way. */
const BY_KEY: Record<string, string> = { ArrowUp: "d", ArrowDown: "u", ArrowLeft: "r", ArrowRight: "l" };

export class Board {
  #element = element("board");
  /** By tile. */
  #buttons: HTMLElement[] = [];
  #puzzle: Puzzle | undefined;

  constructor(slide: (move: string) => void) {
    document.addEventListener("keydown", (event) => {
      const isTyping = (event.target as Element).matches("input, select, textarea");
      if (!(event.key in BY_KEY) || event.altKey || event.metaKey || isTyping || element("puzzle").hidden) return;
      event.preventDefault();
      slide(BY_KEY[event.key]);
    });
    this.#element.addEventListener("click", ({ target }) => {
      const puzzle = this.#puzzle;
      const cell = puzzle?.tiles.indexOf(this.#buttons.indexOf(target as HTMLElement));
      const move = Object.values(BY_KEY).find((move) => puzzle && source(puzzle, move) === cell);
      if (move !== undefined) slide(move);
    });
  }

  show(puzzle: Puzzle): void {
    const { rows, cols, tiles } = puzzle;
    const goal = goalTiles(puzzle);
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
      button.className = goal[cell] === tile ? "home" : "";
      button.ariaLabel = `${tile}, in row ${row + 1} and column ${(cell % cols) + 1}`;
    }
  }

  mark(tile: number): void {
    this.#buttons[tile].className = "hinted";
  }
}
