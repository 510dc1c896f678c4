// Times a slider's move until its results are painted, in both forms of the page. See docs/performance.md.

import { FORMS, settled, startBrowser } from "./tests/harness.js";

const MOVES = 100;

/**
 * Runs in the page. A task that is queued from an animation frame runs once that frame is painted.
 * @param {string} value
 * @returns {Promise<number>}
 */
function timeMove(value) {
  const slider = document.querySelector('[data-control="slider.R"]');
  const results = document.getElementById("results");
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (results.dataset.state !== "current") return;
      observer.disconnect();
      requestAnimationFrame(() =>
        scheduler.postTask(() => resolve(performance.now() - began), { priority: "user-blocking" }),
      );
    });
    observer.observe(results, { attributeFilter: ["data-state"] });
    const began = performance.now();
    slider.value = value;
    slider.dispatchEvent(new Event("input"));
  });
}

console.log("| Form | Lesson | First move | Median | 95% of moves | Slowest |\n|---|---|---|---|---|---|");
for (const [form, start] of Object.entries(FORMS)) {
  for (const lesson of ["hawk-dove", "bourgeois"]) {
    const [host, browser] = await Promise.all([start(), startBrowser()]);
    const page = await browser.newPage({ viewport: { width: 1366, height: 900 } });
    await page.goto(`${host.address}#lesson=${lesson}`);
    await settled(page);
    // The browser itself is still starting.
    await page.waitForTimeout(3000);
    const times = [];
    for (let move = 1; move <= MOVES; move++) times.push(await page.evaluate(timeMove, (move / 10).toFixed(1)));
    const sorted = times.toSorted((a, b) => a - b);
    const figures = [times[0], ...[0.5, 0.95, 1].map((share) => sorted[Math.ceil(share * MOVES) - 1])];
    console.log(`| ${form} | \`${lesson}\` | ${figures.map((time) => `${Math.round(time)} ms`).join(" | ")} |`);
    await browser.close();
    host.stop();
  }
}
