// The engine of the static site is small, and gives the results of the native one.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { PROGRAM, SITE } from "./harness.js";
import { loadEngine } from "./wasm.js";

const ask = loadEngine(join(SITE, "engine.wasm"));
const out = mkdtempSync(join(tmpdir(), "egtlab-"));
after(() => rmSync(out, { recursive: true }));

test("the whole site is under 2.5 MB compressed", () => {
  const sizes = readdirSync(SITE).map((name) => gzipSync(readFileSync(join(SITE, name))).length);
  assert.ok(sizes.reduce((total, size) => total + size) < 2_500_000);
});

test("sizes that overflow 32 bits are refused as they are natively", () => {
  const game = "game = { strategies = ['A', 'B'], payoffs = [[0, 3], [1, 2]] }";
  const text = `${game}\nnetwork = { lattice = [65536, 65537], update = 'imitate-best' }`;
  const request = { kind: "run", id: "", scenario: { name: "s", text }, widths: { shared: 500, whole: 1000 } };
  assert.throws(() => ask(request), /past the limit/);
});

for (const { name } of ask({ kind: "lessons" }).flatMap((topic) => topic.lessons)) {
  test(`${name} has the same report and tables in WebAssembly`, () => {
    const scenario = ask({ kind: "lesson", name });
    const { files } = ask({ kind: "run", id: name, scenario, widths: { shared: 500, whole: 1000 } });
    const seed = /^seed =/m.test(scenario.text) ? [] : ["--seed", "1"];
    execFileSync(PROGRAM, ["run", name, "--no-charts", "--out", out, ...seed], { stdio: "ignore" });
    const native = readdirSync(join(out, name)).filter((file) => !file.startsWith("."));
    assert.deepEqual(
      files.filter((file) => !/\.(svg|gif|html)$/.test(file)),
      native.sort(),
    );
    for (const file of native) {
      const text = Buffer.from(ask({ kind: "file", id: name, name: file }), "base64").toString();
      assert.equal(text, readFileSync(join(out, name, file), "utf8"), file);
    }
  });
}
