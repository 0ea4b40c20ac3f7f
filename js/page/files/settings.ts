// The command's flags that the page has controls for.

export type Holds = "boards" | "mazes";

export interface Setting {
  label: string;
  /** A switch, a choice among words, or text like this example. */
  takes: "switch" | string[] | { example: string };
}

const BOTH: Record<string, Setting> = {
  moves: { label: "Show the moves", takes: "switch" },
  "keep-going": { label: "Go past bad records", takes: "switch" },
  column: { label: "Column or key", takes: { example: "state" } },
  records: { label: "Path of the records", takes: { example: "data.levels" } },
  delimiter: { label: "Delimiter", takes: { example: ";" } },
  header: { label: "First line", takes: ["none", "names", "count", "size"] },
  size: { label: "Size", takes: { example: "3x4" } },
};

const BOARDS: Record<string, Setting> = {
  goal: { label: "Goal", takes: { example: "first" } },
  blank: { label: "Blank", takes: { example: "B" } },
  pairs: { label: "Pairs of boards", takes: "switch" },
  approximate: { label: "Bounds only", takes: "switch" },
};

const MAZES: Record<string, Setting> = {
  metric: { label: "Moves", takes: ["four", "king", "octile"] },
  corners: { label: "Corners", takes: ["cut", "avoid"] },
  wall: { label: "Wall symbols", takes: { example: "#X" } },
  floor: { label: "Floor symbols", takes: { example: ".o" } },
  "start-symbol": { label: "Start symbol", takes: { example: "P" } },
  "goal-symbol": { label: "Goal symbol", takes: { example: "X" } },
  cost: { label: "Costs", takes: { example: "~=5 or cells" } },
  numbers: { label: "Cells are numbers", takes: "switch" },
  margin: { label: "Margin", takes: ["floor", "wall"] },
  rooms: { label: "List of rooms", takes: ["num", "maz"] },
  from: { label: "From", takes: { example: "0,4" } },
  to: { label: "To", takes: { example: "9,9" } },
  ends: { label: "Ends", takes: ["corners", "gaps", "before", "after"] },
  origin: { label: "Count from", takes: ["0", "1"] },
  xy: { label: "Column first", takes: "switch" },
  nearest: { label: "Nearest pair", takes: "switch" },
  threshold: { label: "Dark below", takes: { example: "128" } },
  cell: { label: "Pixels a cell", takes: { example: "10" } },
  invert: { label: "Light walls", takes: "switch" },
  marks: { label: "Coloured ends", takes: "switch" },
  "start-color": { label: "Start colour", takes: { example: "red" } },
  "goal-color": { label: "Goal colour", takes: { example: "#0000ff" } },
  transparent: { label: "Transparent is", takes: ["floor", "wall"] },
};

export function settingsFor(holds: Holds): Map<string, Setting> {
  return new Map(Object.entries({ ...BOTH, ...(holds === "boards" ? BOARDS : MAZES) }));
}
