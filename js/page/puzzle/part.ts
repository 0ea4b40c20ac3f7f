// A board to slide, with the fewest moves that are left.

import { addOptions, answer, counted, element, field, messageOf, onClick, onSubmit } from "../dom.js";
import { Jobber, Stopped } from "../jobs.js";
import type { Part } from "../part.js";
import type { Plan, Puzzle } from "../worker/puzzles.js";
import { Board, OPPOSITE, source, written } from "./board.js";

const EXAMPLE = "2 3 4/1 5 0/7 6 8";
const SIDES = [2, 3, 4, 5, 6, 7];
const MS_A_MOVE = 320;
const TILE_GOES: Record<string, string> = { d: "up", u: "down", l: "right", r: "left" };

export class PuzzlePart implements Part {
  #jobber: Jobber;
  #changed: () => void;
  #board = new Board((move) => this.#slideByHand(move));
  #puzzle: Puzzle | undefined;
  /** `null` for an unsolvable board, and `undefined` while it is not known. */
  #plan: Plan | null | undefined;
  /** The moves that were made, each with the plan before it. */
  #history: { move: string; plan: Plan | null | undefined }[] = [];
  #isSolving = false;
  #player: number | undefined;

  constructor(module: WebAssembly.Module, changed: () => void) {
    this.#jobber = new Jobber(module, "puzzle");
    this.#changed = changed;
    addOptions("rows", SIDES, 3);
    addOptions("cols", SIDES, 3);
    onSubmit("board-form", () => this.#replace(() => this.#read(field("board-text").value, field("goal").value)));
    onSubmit("shuffle-form", () => this.#replace(() => this.#shuffle()));
    onClick("hint", () => this.#hint());
    onClick("step", () => this.#slideByHand(this.#plan?.moves[0]));
    onClick("back", () => this.#back());
    onClick("play", () => (this.#player === undefined ? this.#play() : this.#pause()));
    onClick("copy", () => this.#copy());
    for (const id of ["notation", "mover"]) element(id).addEventListener("change", () => void this.#spell());
  }

  async open(address: URLSearchParams): Promise<void> {
    if (this.#puzzle !== undefined && !address.has("board")) return;
    this.#begin(await this.#read(address.get("board") ?? EXAMPLE, address.get("goal") ?? "last"));
  }

  async address(): Promise<Record<string, string>> {
    return this.#puzzle ? { board: written(this.#puzzle, ",", "/"), goal: this.#puzzle.goal } : {};
  }

  #shape(): { rows: number; cols: number } {
    return { rows: Number(field("rows").value), cols: Number(field("cols").value) };
  }

  #read(text: string, goal: string): Promise<Puzzle> {
    return this.#jobber.run("readBoard", { text, goal: goal.trim() || "last", ...this.#shape() });
  }

  #shuffle(): Promise<Puzzle> {
    const away = field("away").value;
    const goal = field("goal").value.trim() || "last";
    return this.#jobber.run("shuffle", { ...this.#shape(), goal, distance: away === "" ? undefined : Number(away) });
  }

  async #replace(make: () => Promise<Puzzle>): Promise<void> {
    this.#pause();
    element("puzzle-fault").textContent = "";
    try {
      this.#begin(await make());
    } catch (error) {
      element("puzzle-fault").textContent = messageOf(error);
    }
  }

  #begin(puzzle: Puzzle): void {
    this.#pause();
    this.#history = [];
    field("rows").value = String(puzzle.rows);
    field("cols").value = String(puzzle.cols);
    field("goal").value = puzzle.goal;
    this.#set(puzzle, undefined);
  }

  #set(puzzle: Puzzle, plan: Plan | null | undefined): void {
    this.#puzzle = puzzle;
    this.#plan = plan;
    this.#board.show(puzzle);
    field("board-text").value = written(puzzle, " ", "\n");
    this.#show();
    this.#changed();
    if (plan === undefined) void this.#solve();
  }

  /** One search runs at a time, and the next is for wherever the board has got to. */
  async #solve(): Promise<void> {
    if (this.#isSolving) return;
    this.#isSolving = true;
    try {
      while (this.#puzzle !== undefined && this.#plan === undefined) {
        const puzzle = this.#puzzle;
        const plan = await this.#jobber.run("solve", puzzle);
        if (puzzle === this.#puzzle) this.#plan = plan;
      }
      this.#show();
    } catch (error) {
      answer("puzzle", "No answer", error instanceof Stopped ? "The search was stopped." : messageOf(error));
    }
    this.#isSolving = false;
  }

  #show(): void {
    const plan = this.#plan;
    const upper = plan?.moves.length ?? 0;
    const isShortest = plan?.lower === upper;
    if (plan === undefined) answer("puzzle", "Searching…");
    else if (plan === null) answer("puzzle", "Unsolvable", "No moves lead to the goal. Swap any two tiles, and some do.");
    else if (upper === 0) answer("puzzle", "Solved", this.#history.length ? `in ${counted(this.#history.length, "move")}` : "");
    else if (isShortest) answer("puzzle", `${counted(upper, "move")} left`, "No solution is shorter.");
    else answer("puzzle", `${plan.lower} to ${upper} moves left`, `There is a solution of ${upper}, and there may be a shorter one.`);
    element("solution-title").textContent = isShortest ? "A shortest solution" : "A solution";
    for (const id of ["hint", "step", "play", "copy"]) field(id).disabled = upper === 0;
    field("back").disabled = this.#history.length === 0;
    if (upper === 0) this.#pause();
    void this.#spell();
  }

  async #spell(): Promise<void> {
    const puzzle = this.#puzzle;
    const plan = this.#plan;
    field("solution").value = "";
    if (puzzle === undefined || !plan) return;
    const request = { puzzle, moves: plan.moves, notation: field("notation").value, areTileMoves: field("mover").value !== "" };
    const text = await this.#jobber.run("spell", request).catch(() => "");
    if (plan === this.#plan) field("solution").value = text;
  }

  #moved(move: string): Puzzle | undefined {
    const puzzle = this.#puzzle;
    const cell = puzzle && source(puzzle, move);
    if (puzzle === undefined || cell === undefined) return undefined;
    const tiles = puzzle.tiles.slice();
    tiles[tiles.indexOf(0)] = tiles[cell];
    tiles[cell] = 0;
    return { ...puzzle, tiles };
  }

  #slide(move: string | undefined): void {
    const next = move === undefined ? undefined : this.#moved(move);
    if (move === undefined || next === undefined) return;
    const plan = this.#plan;
    this.#history.push({ move, plan });
    if (plan?.moves[0] !== move) return this.#set(next, plan === null ? null : undefined);
    const moves = plan.moves.slice(1);
    // The bound falls by a move too, and keeps the distance's parity.
    this.#set(next, { lower: Math.abs(plan.lower - 1), moves });
  }

  #slideByHand(move: string | undefined): void {
    this.#pause();
    this.#slide(move);
  }

  #back(): void {
    this.#pause();
    const last = this.#history.pop();
    const before = last && this.#moved(OPPOSITE[last.move]);
    if (last && before) this.#set(before, last.plan);
  }

  #hint(): void {
    const move = this.#plan?.moves[0];
    if (this.#puzzle === undefined || move === undefined) return;
    const tile = this.#puzzle.tiles[source(this.#puzzle, move) ?? 0];
    this.#board.mark(tile);
    element("puzzle-detail").textContent = `Slide ${tile} ${TILE_GOES[move]}.`;
  }

  #play(): void {
    element("play").textContent = "Pause";
    this.#player = window.setInterval(() => this.#slide(this.#plan?.moves[0]), MS_A_MOVE);
  }

  #pause(): void {
    clearInterval(this.#player);
    this.#player = undefined;
    element("play").textContent = "Play";
  }

  async #copy(): Promise<void> {
    // It stays selected, for a browser that keeps a page from the clipboard.
    field("solution").select();
    try {
      await navigator.clipboard.writeText(field("solution").value);
      element("puzzle-detail").textContent = "The solution is copied.";
    } catch {
      element("puzzle-detail").textContent = "The solution is selected; copy it with Ctrl+C.";
    }
  }
}
