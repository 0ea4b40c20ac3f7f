// The package in a browser, with no bundler and with esbuild, and its types without the DOM library.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

import { launchBrowser } from "../browser.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const program = readFileSync(`${root}/tests/project/main.mjs`, "utf8");
const browser = await launchBrowser();
after(() => browser.close());

function bundled(contents, options = {}) {
  return buildSync({ stdin: { contents, resolveDir: root }, bundle: true, format: "esm", write: false, tsconfigRaw: "{}", ...options }).outputFiles[0].text;
}

const ownModule = `import bytes from "fewest/maze.wasm";\n${program.replace("initMaze()", "initMaze(bytes)")}`;
for (const [name, script] of Object.entries({
  "with no bundler": () => program.replace(/"fewest\/(\w+)"/g, '"/dist/$1.js"'),
  "under esbuild": () => bundled(program),
  "under esbuild, from the exported .wasm": () => bundled(ownModule, { loader: { ".wasm": "binary" } }),
})) {
  test(`the package loads ${name}`, async (context) => {
    const server = createServer(({ url }, response) => {
      const pages = { "/": '<script type="module" src="/main.js"></script>', "/main.js": script() };
      response.setHeader("content-type", url === "/" ? "text/html" : "text/javascript");
      response.end(/^\/dist\/[\w/]+\.js$/.test(url) ? readFileSync(root + url) : pages[url]);
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    const page = await browser.newPage();
    context.after(() => page.close().then(() => server.close()));
    const printed = page.waitForEvent("console", (message) => message.type() === "log");
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    assert.equal((await printed).text(), "19 4");
  });
}

test("the types compile without the DOM library", () => {
  const path = `${root}/out/types.mts`;
  writeFileSync(path, program.replace("console.log", "export const printed = String"));
  const options = "--noEmit --strict --lib es2022 --target es2022 --module nodenext --typeRoots out".split(" ");
  assert.equal(execFileSync(`${root}/node_modules/.bin/tsc`, [...options, path], { cwd: root, encoding: "utf8" }), "");
});
