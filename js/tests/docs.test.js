import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

// Each `js` block is a program, and each comment `// prints X` in it a line of its output.
for (const page of ["README.md", "../README.md", "../docs/javascript.md"]) {
  test(`the examples of ${page} print what they say`, () => {
    const blocks = [...readFileSync(new URL(`../${page}`, import.meta.url), "utf8").matchAll(/```js\n(.*?)```/gs)];
    assert.ok(blocks.length > 0);
    for (const [, input] of blocks) {
      const expected = [...input.matchAll(/\/\/ prints (.*)/g)].map(([, line]) => `${line}\n`).join("");
      const options = { input, encoding: "utf8", cwd: new URL("..", import.meta.url) };
      assert.equal(execFileSync(process.execPath, ["--input-type=module"], options), expected);
    }
  });
}
