// A maze to draw in, with a shortest path that follows.

import { type Point, Router, type RouterOptions } from "../../src/maze.js";
import { addOptions, answer, chosen, counted, download, element, field, messageOf, onClick, onSubmit } from "../dom.js";
import { Jobber } from "../jobs.js";
import type { Part } from "../part.js";
import { type Maze, example, fromLink, link, point, text } from "./model.js";
import { type Scene, endRadius, paint } from "./picture.js";

type End = "start" | "goal";

const SIDES = [11, 21, 31, 51, 101, 256];
const MOST_UNDOS = 100;
const ARROWS: Record<string, Point> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};

export class MazePart implements Part {
  #canvas = element<HTMLCanvasElement>("map");
  #jobber: Jobber;
  #changed: () => void;
  #maze = example();
  #router = this.#newRouter();
  #undos: Maze[] = [];
  /** What the pointer is doing, and the last cell that it drew. */
  #drag: { does: End | number; last: Point } | undefined;
  #cursor: number | undefined;
  #isDue = false;

  constructor(module: WebAssembly.Module, changed: () => void) {
    this.#jobber = new Jobber(module, "maze");
    this.#changed = changed;
    addOptions("side", SIDES, 31);
    addOptions("mud", [2, 3, 4, 5, 6, 7, 8, 9], 5);
    this.#canvas.addEventListener("pointerdown", (event) => this.#press(event));
    this.#canvas.addEventListener("pointermove", (event) => this.#dragTo(this.#cellAt(event)));
    this.#canvas.addEventListener("lostpointercapture", () => (this.#drag = undefined));
    this.#canvas.addEventListener("keydown", (event) => this.#key(event));
    element("rule").addEventListener("change", () => this.#load(this.#maze));
    element("heat").addEventListener("change", () => this.#update());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#update());
    onClick("undo", () => this.#undo());
    onClick("clear", () => this.#replace({ ...this.#maze, costs: this.#maze.costs.map(() => 1) }));
    onSubmit("generate-form", () => this.#generate());
    onClick("save-picture", () => this.#savePicture());
    onClick("save-text", () => download("maze.txt", new Blob([text(this.#maze)])));
  }

  async open(address: URLSearchParams): Promise<void> {
    const cells = address.get("maze");
    if (cells === null) return this.#update();
    const rule = address.get("rule") ?? "four";
    if (!["four", "king", "octile"].includes(rule)) throw new RangeError("its rule is unknown");
    const maze = await fromLink(cells);
    field("rule").value = rule;
    field("heat").checked = address.get("heat") === "on";
    this.#load(maze);
  }

  async address(): Promise<Record<string, string>> {
    return { rule: field("rule").value, heat: field("heat").checked ? "on" : "off", maze: await link(this.#maze) };
  }

  #newRouter(): Router {
    const { side, costs } = this.#maze;
    const walls = { width: side, height: side, data: new Uint8Array(costs.length) };
    return new Router(walls, { costs, metric: field("rule").value as RouterOptions["metric"] });
  }

  #load(maze: Maze): void {
    this.#maze = maze;
    this.#cursor = undefined;
    this.#router.free();
    this.#router = this.#newRouter();
    this.#update();
  }

  #remember(): void {
    this.#undos = [...this.#undos.slice(1 - MOST_UNDOS), structuredClone(this.#maze)];
  }

  #replace(maze: Maze): void {
    this.#remember();
    this.#load(maze);
  }

  #undo(): void {
    this.#load(this.#undos.pop() ?? this.#maze);
  }

  async #generate(): Promise<void> {
    element("maze-fault").textContent = "";
    const request = { side: Number(field("side").value), algorithm: field("kind").value || undefined };
    try {
      this.#replace(await this.#jobber.run("generateMaze", request));
    } catch (error) {
      element("maze-fault").textContent = messageOf(error);
    }
  }

  #cellAt({ clientX, clientY }: PointerEvent): Point {
    const { left, top, width } = this.#canvas.getBoundingClientRect();
    const cell = (offset: number): number => this.#within(Math.floor((offset / width) * this.#maze.side));
    return { x: cell(clientX - left), y: cell(clientY - top) };
  }

  #within(coordinate: number): number {
    return Math.min(Math.max(coordinate, 0), this.#maze.side - 1);
  }

  /** The cost that the brush gives. On a cell that has it already, it rubs out. */
  #brush({ x, y }: Point): number {
    const cost = { wall: 0, mud: Number(field("mud").value) }[chosen("brush")] ?? 1;
    return this.#maze.costs[y * this.#maze.side + x] === cost ? 1 : cost;
  }

  #press(event: PointerEvent): void {
    const cell = this.#cellAt(event);
    const isUnder = (end: End): boolean => {
      const { x, y } = point(this.#maze, this.#maze[end]);
      return Math.hypot(x - cell.x, y - cell.y) <= endRadius(this.#maze.side);
    };
    this.#canvas.setPointerCapture(event.pointerId);
    this.#remember();
    this.#cursor = undefined;
    this.#drag = { does: (["start", "goal"] as const).find(isUnder) ?? this.#brush(cell), last: cell };
    this.#dragTo(cell);
  }

  #dragTo(cell: Point): void {
    if (this.#drag === undefined) return;
    const { does, last } = this.#drag;
    // A quick stroke skips cells. Steps along one axis at a time leave no gap for a diagonal.
    const at = { ...last };
    this.#apply(does, at);
    while (at.x !== cell.x || at.y !== cell.y) {
      const share = (axis: "x" | "y"): number => (Math.abs(at[axis] - last[axis]) + 0.5) / Math.abs(cell[axis] - last[axis]);
      const isAcross = share("x") < share("y");
      if (isAcross) at.x += Math.sign(cell.x - last.x);
      else at.y += Math.sign(cell.y - last.y);
      this.#apply(does, at);
    }
    this.#drag.last = cell;
  }

  /** Moves an end, or gives a cell a cost. The ends keep to plain floor. */
  #apply(does: End | number, cell: Point): void {
    const maze = this.#maze;
    const place = cell.y * maze.side + cell.x;
    if (place === maze.start || place === maze.goal) return;
    if (typeof does === "number") {
      maze.costs[place] = does;
      this.#router.set(cell, does);
    } else if (maze.costs[place] === 1) {
      maze[does] = place;
    }
    this.#update();
  }

  #key(event: KeyboardEvent): void {
    const cell = point(this.#maze, this.#cursor ?? this.#maze.start);
    const does = { " ": this.#brush(cell), s: "start" as const, g: "goal" as const }[event.key.toLowerCase()];
    if (event.ctrlKey || event.metaKey) {
      if (event.key !== "z") return;
      this.#undo();
    } else if (event.key in ARROWS) {
      const { x, y } = ARROWS[event.key];
      this.#cursor = this.#within(cell.y + y) * this.#maze.side + this.#within(cell.x + x);
      this.#canvas.ariaLabel = `The maze, at row ${this.#within(cell.y + y) + 1} and column ${this.#within(cell.x + x) + 1}`;
      this.#update();
    } else if (does !== undefined) {
      this.#remember();
      this.#apply(does, cell);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** However many edits come, the path is found once a frame. */
  #update(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      this.#show();
      this.#changed();
    });
  }

  #scene(): Scene {
    const maze = this.#maze;
    const goal = point(maze, maze.goal);
    const path = this.#router.path(point(maze, maze.start), goal);
    return { maze, path, field: field("heat").checked ? this.#router.field(goal) : undefined, cursor: this.#cursor };
  }

  #show(): void {
    const scene = this.#scene();
    const { path } = scene;
    paint(this.#canvas, scene);
    field("undo").disabled = this.#undos.length === 0;
    if (path === null) return answer("maze", "No way through", "Walls shut the start off from the goal.");
    const distance = this.#router.distance(path[0], path[path.length - 1]) ?? 0;
    const moves = counted(path.length - 1, "move");
    if (distance === path.length - 1) answer("maze", moves, "No path costs less.");
    else answer("maze", `A cost of ${Number(distance.toFixed(2))}`, `It takes ${moves}, and no path costs less.`);
  }

  #savePicture(): void {
    const canvas = document.createElement("canvas");
    paint(canvas, { ...this.#scene(), cursor: undefined });
    canvas.toBlob((picture) => picture && download("maze.png", picture));
  }
}
