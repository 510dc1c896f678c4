// Redraws docs/laboratory.png from the static site.

import { join } from "node:path";
import { ROOT, settled, startBrowser, startSite } from "./tests/harness.js";

const [site, browser] = await Promise.all([startSite(), startBrowser()]);
const page = await browser.newPage({ viewport: { width: 1400, height: 770 } });
await page.goto(`${site.address}#lesson=bourgeois`);
await settled(page);
await page.getByRole("slider", { name: "Time in" }).fill("8");
await page.locator(".overlay circle").first().waitFor();
await page.locator(":focus").blur();
await page.screenshot({ path: join(ROOT, "docs/laboratory.png") });
await browser.close();
site.stop();
