// A user's program, which `./release` runs against the packed tarball in Node and under Vite.
import { init as initMaze, Router } from "fewest/maze";
import { distance, init as initPuzzle } from "fewest/puzzle";

await Promise.all([initMaze(), initPuzzle()]);
const router = new Router(["...", ".#.", "..."]);
console.log(`${distance("23415x768")} ${router.distance({ x: 1, y: 0 }, { x: 1, y: 2 })}`);
