import assert from "node:assert/strict";
import { test } from "node:test";

import { bounds, distance, distances, generate, init, nextMoves, solution } from "fewest/puzzle";

import { command } from "./fixtures.js";

await init();

function moved(tiles, cols, move) {
  const blank = tiles.indexOf(0);
  const next = blank + { d: cols, l: -1, r: 1, u: -cols }[move];
  const staysInRow = "du".includes(move) || Math.floor(next / cols) === Math.floor(blank / cols);
  return staysInRow && next in tiles ? tiles.with(blank, tiles[next]).with(next, 0) : null;
}

test("every 3x3 board has the distance that a naive search gives", () => {
  const depths = new Map([["123456780", 0]]);
  for (const [board, depth] of depths) {
    for (const move of "dlru") {
      const next = moved([...board].map(Number), 3, move)?.join("");
      if (next && !depths.has(next)) depths.set(next, depth + 1);
    }
  }
  const tiles = Uint8Array.from([...depths.keys(), "213456780"].join(""), Number);
  assert.deepEqual(distances(tiles), Int16Array.from([...depths.values(), -1]));
});

test("seeds, distances, solutions and next moves are the command's", () => {
  for (const [rows, cols, goal, away] of [[3, 3, "last"], [2, 4, "first"], [3, 3, "snail", 20], [4, 4, "last", 30], [5, 5, "first", 20]]) {
    const options = { shape: [rows, cols], goal };
    const flags = `--size ${rows}x${cols} --goal ${goal}`;
    const boards = command(`generate puzzle ${flags} --count 30 --seed 7${away ? ` --distance ${away}` : ""}`);
    const expected = command(`puzzle ${flags} --print board,distance,moves,next`, boards.join("\n"));
    const tiles = generate(30, { ...options, seed: 7, distance: away });
    const all = distances(tiles, options);
    for (const [place, text] of boards.entries()) {
      const board = tiles.subarray(place * rows * cols, (place + 1) * rows * cols);
      const found = [board.join(" "), all[place], solution(text, options), nextMoves([...board], options).join("")];
      assert.equal(found.join("\t"), expected[place]);
      assert.equal(distance(board, options), all[place]);
    }
  }
});

test("boards as rows, any goal, and no solution", () => {
  assert.equal(solution([[1, 2, 3], [0, 4, 5]]), "rr");
  assert.equal(distance("123456780", { goal: [1, 2, 3, 0, 4, 6, 7, 5, 8] }), 3);
  assert.deepEqual([distance, solution, nextMoves, bounds].map((ask) => ask("213456780")), [null, null, null, null]);
  assert.deepEqual([solution("1230"), nextMoves("1230")], ["", []]);
});

test("a hard board gets bounds, or a timeout", () => {
  const tiles = generate(1, { shape: [5, 5], seed: 1 });
  const { lower, upper, solution } = bounds(tiles);
  assert.ok(lower < upper && upper === solution.length);
  assert.equal(distance([...solution].reduce((board, move) => moved(board, 5, move), [...tiles])), 0);
  assert.throws(() => distance(tiles, { timeLimit: 0.01 }), { name: "TimeoutError" });
  assert.deepEqual([...distances(tiles, { shape: [5, 5], timeLimit: 0.01 })], [-2]);
});

test("bad input is named, and the module goes on working", () => {
  for (const [call, name, message] of [
    [() => distance("123x46755"), "RangeError", /twice/],
    [() => distance([1, 2, 3, 4, 5, 0]), "RangeError", /6 tiles.*shape/],
    [() => distance([1, 2, 3, 256]), "RangeError", /board\[3\] is 256/],
    [() => distance(null), "TypeError", /board is null/],
    [() => distance("1230", { goal: "123456780" }), "RangeError", /cells|goal/],
    [() => distance("1230", { shape: [1, 4] }), "RangeError", /shape\[0\]/],
    [() => distance("1230", { time_limit: 1 }), "TypeError", /none of the options/],
    [() => distances([1, 2, 3, 0, 1, 1, 2, 0], { shape: [2, 2] }), "RangeError", /record 1/],
    [() => distances([1, 2, 3, 0, 1, -1, 2, 0], { shape: [2, 2] }), "RangeError", /record 1/],
    [() => distances(new Uint8Array(10)), "RangeError", /no whole number/],
    [() => generate(1, { distance: 32 }), "RangeError", /31/],
    [() => generate(2 ** 32 - 1), "RangeError", /memory/],
  ]) {
    assert.throws(call, { name, message });
    assert.equal(distance("23415x768"), 19);
  }
});
