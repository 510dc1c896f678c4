// `egtlab serve SCENARIO` follows the scenario's files.

import assert from "node:assert/strict";
import { mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { settled, startBrowser, startServer, visit } from "./harness.js";

test("the page follows a saved scenario and its data, and keeps its own edit for Undo", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "egtlab-"));
  const save = (name, text) => {
    writeFileSync(join(folder, "unsaved"), text);
    renameSync(join(folder, "unsaved"), join(folder, name));
  };
  save("m.csv", ",A,B\nA,k,k\nB,2,2\n");
  save("s.toml", "parameters.k = 3\r\ngame.file = 'm.csv'\r\n");
  const [server, browser] = await Promise.all([startServer(join(folder, "s.toml")), startBrowser()]);
  t.after(async () => {
    await browser.close();
    server.stop();
    rmSync(folder, { recursive: true });
  });
  const page = await visit(t, browser, server.address);
  const verdict = (name) => page.locator("#answer").getByText(`${name} is an ESS`).waitFor();
  await verdict("A");
  await page.getByRole("textbox", { name: "k", exact: true }).fill("4");
  await settled(page);

  save("s.toml", "parameters.k = 1\ngame.file = 'm.csv'\n");
  await verdict("B");
  save("m.csv", ",A,Better\nA,k,k\nBetter,2,2\n");
  await verdict("Better");
  await page.getByRole("button", { name: "Undo" }).click();
  await verdict("A");
  assert.match(await page.locator("#text").inputValue(), /^parameters.k = 4\n/);
});

test("once the server has gone, no control shows a value that the results do not have", async (t) => {
  const [server, browser] = await Promise.all([startServer("hawk-dove"), startBrowser()]);
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(server.address);
  await settled(page);
  server.stop();
  await page.getByRole("textbox", { name: "R", exact: true }).fill("9");
  await settled(page, "failed");
  assert.match(await page.getByRole("alert").textContent(), /^egtlab does not answer/);
  assert.equal(await page.getByRole("textbox", { name: "R", exact: true }).inputValue(), "2");
});
