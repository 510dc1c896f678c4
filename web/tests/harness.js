// Starts the page in both of its forms on loopback, and a browser to drive it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFile } from "node:fs";
import { createServer } from "node:http";
import { basename, delimiter, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PROGRAM = process.env.EGTLAB ?? join(ROOT, "target/debug/egtlab");
export const SITE = process.env.EGTLAB_SITE ?? join(ROOT, "target/www");

// Like a careless host, it does not know the type of WebAssembly.
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export async function startServer(...words) {
  const child = spawn(PROGRAM, ["serve", "--no-open", ...words], { stdio: ["ignore", "pipe", "ignore"] });
  const [address] = await once(createInterface(child.stdout), "line");
  return { address, stop: () => child.kill() };
}

/** Serves the static site from a folder below the root, as a university's host would. */
export async function startSite() {
  const server = createServer(({ url }, response) => {
    const name = url === "/course/lab/" ? "index.html" : basename(url);
    readFile(join(SITE, name), (error, contents) => {
      const isFound = !error && url.startsWith("/course/lab/");
      response.writeHead(isFound ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" });
      response.end(contents);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { address: `http://127.0.0.1:${server.address().port}/course/lab/`, stop: () => server.close() };
}

export const FORMS = { "egtlab serve": () => startServer(), "the static site": startSite };

export function startBrowser() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Waits until the results belong to the scenario on the page, or have another given state. */
export const settled = (page, state = "current") =>
  page.waitForSelector(`#results[data-state="${state}"]`, { state: "attached" });

/** Opens a page in a window of its own. The test fails if the page logs an error, or asks another site for anything. */
export async function visit(t, browser, address, options = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await browser.newPage({ viewport: { width: 1366, height: 900 }, permissions, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    const url = request.url().replace(/^blob:/, "");
    if (!url.startsWith(new URL(address).origin) && !url.startsWith("data:")) faults.push(url);
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}
