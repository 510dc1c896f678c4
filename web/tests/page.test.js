// The main jobs of a student and a lecturer, in a real browser and in both forms of the page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { deflateSync } from "node:zlib";
import { FORMS, settled, startBrowser, visit } from "./harness.js";

const GAME = "[game]\nstrategies = ['A', 'B']\npayoffs = [[0, 3], [1, 2]]\n";
const ENDLESS = `${GAME}[network]\nlattice = [300, 300]\nupdate = 'fermi'\nselection = 1\ngenerations = 100000000\n`;

const linkTo = (scenario, format = 1) =>
  `#format=${format}&scenario=${deflateSync(JSON.stringify({ files: {}, ranges: {}, ...scenario })).toString("base64url")}`;
const answer = (page) => page.locator("#answer").textContent();
const text = (page) => page.locator("#text").inputValue();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const slider = (page, name) => page.getByRole("slider", { name, exact: true });
const field = (page, name) => page.getByRole("textbox", { name, exact: true });
const plot = (page, name) => page.locator(`figure[data-name="${name}"] .plot`);

async function pointAt(page, target, across, down) {
  await target.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.move(x + across * width, y + down * height, { steps: 8 });
}

async function downloaded(page, name) {
  await page.locator("#downloads > summary").click();
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await download.path());
}

function drop(page, files) {
  return page.evaluate(
    (files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    Object.entries(files).map(([name, contents]) => [name, [...Buffer.from(contents)]]),
  );
}

for (const [form, start] of Object.entries(FORMS)) {
  describe(form, () => {
    let host;
    let browser;
    before(async () => {
      [host, browser] = await Promise.all([start(), startBrowser()]);
    });
    after(async () => {
      await browser.close();
      host.stop();
    });
    const open = (t, fragment, options) => visit(t, browser, host.address + fragment, options);

    test("step through the attractor", async (t) => {
      const page = await open(t, "#lesson=attractor");
      await settled(page);
      await press(page, "Step forward");
      await page.getByText("At a, all of player 1's moves lead in.").waitFor();
      assert.match(await plot(page, "arena").textContent(), /Layer 1/);
    });

    test("play Nim against the solver: err, take it back, and win", async (t) => {
      const page = await open(t, linkTo({ name: "nim", text: "board = { game = 'nim', heaps = [1, 2] }" }));
      await settled(page);
      await press(page, "take 2 from heap 2: you lose after 2 moves");
      await page.getByText("The solver chose to take 1 from heap 1. The solver wins.").waitFor();
      await press(page, "Take back");
      await press(page, "take 1 from heap 2: you win after 3 moves");
      await page.getByText("With best play, you win after 1 move.").waitFor();
      await page.getByLabel("Show each move's value").uncheck();
      await press(page, "take 1 from heap 2");
      await page.getByText("You win.").waitFor();
      await press(page, "New game");
      await press(page, "Let the solver move");
      await page.getByText("The solver chose to take 1 from heap 2. It is your move.").waitFor();
    });

    test("drag R past P, add Bourgeois, click a start, and reopen it all from the link", async (t) => {
      const page = await open(t, "");
      await page.getByLabel("Find a lesson").fill("contest resource");
      await page.getByRole("link", { name: /^Hawks and doves Two animals/ }).click();
      await settled(page);
      assert.match(await answer(page), /40% Hawk and 60% Dove/);

      await pointAt(page, slider(page, "R"), 0.21, 0.5);
      await page.mouse.down();
      await pointAt(page, slider(page, "R"), 0.8, 0.5);
      await settled(page);
      assert.match(await answer(page), /^\s*Answer\s+Hawk is an ESS/);
      await page.mouse.up();
      assert.match(await text(page), /\nR = 8(\.\d)? # the value of the resource\n/);
      assert.match(await page.locator("#working").textContent(), /Both predictions under \[expect\] hold/);

      await field(page, "R").fill("5/2");
      assert.equal(await field(page, "Name of strategy 2").inputValue(), "Dove");
      await press(page, "Add a strategy");
      await page.waitForSelector('[aria-label="Name of strategy 3"]:focus');
      await page.keyboard.type("Bourgeois");
      for (const payoff of ["(R-P)/4", "3*R/4", "R/2"]) {
        await page.keyboard.press("Tab");
        await page.keyboard.type(payoff);
      }
      await field(page, "Hawk against Bourgeois").fill("3*R/4 - P/4");
      await field(page, "Dove against Bourgeois").fill("R/4");
      await settled(page);
      assert.match(await answer(page), /Bourgeois is an ESS/);

      await pointAt(page, plot(page, "simplex"), 0.42, 0.55);
      const shares = await Promise.all([0, 1, 2].map((k) => page.locator(".tip dd").nth(k).textContent()));
      await page.mouse.down();
      await page.mouse.up();
      await page.getByText("start 2").waitFor();
      await settled(page);
      assert.equal(
        shares.reduce((total, share) => total + Math.round(100 * share), 0),
        100,
      );
      assert.match(await text(page), /initial = \[\[0.1, 0.9, 0\], \[0\.\d+, 0\.\d+, 0\.\d+\]\]/);
      assert.match(await text(page), /# what the row earns against the column/);

      await press(page, "Copy link");
      await page.getByText("The link is copied").waitFor();
      const other = await visit(t, browser, await page.evaluate(() => navigator.clipboard.readText()));
      await settled(other);
      assert.equal(await text(other), await text(page));
      assert.equal(
        await other.locator("#figures .picture").first().innerHTML(),
        await page.locator("#figures .picture").first().innerHTML(),
      );
    });

    test("an immediate reload or Back loses no edit, and Undo takes it back", async (t) => {
      const page = await open(t, "#lesson=hawk-dove");
      await settled(page);
      await slider(page, "P").press("End");
      await page.waitForFunction(() => document.getElementById("text").value.includes("P = 10 "));
      await page.reload();
      await settled(page);
      assert.deepEqual(
        [await field(page, "P").inputValue(), await slider(page, "P").getAttribute("max")],
        ["10", "10"],
      );
      await page.locator("#text").fill(GAME);
      await page.getByRole("link", { name: "Lessons" }).click();
      await page.getByText("Changed in this tab").waitFor();
      await page.goBack();
      await page.getByText("This scenario has no parameters").waitFor();
      assert.equal(await text(page), GAME);
      await press(page, "Reset");
      assert.match(await text(page), /P = 5 #/);
      await press(page, "Undo");
      assert.equal(await text(page), GAME);
    });

    test("an error marks its line and its cell, and the last results stay as old", async (t) => {
      const page = await open(t, linkTo({ name: "s", text: GAME }));
      await settled(page);
      const good = await answer(page);
      await field(page, "B against A").fill("V/2");
      await settled(page, "failed");
      assert.match(await page.getByRole("alert").textContent(), /Unknown parameter V.*Go to line 3.*are old/s);
      assert.equal(await field(page, "B against A").getAttribute("aria-invalid"), "true");
      const [mark, editor] = await Promise.all(["#faulty-line", "#text"].map((id) => page.locator(id).boundingBox()));
      assert.equal(Math.round((mark.y - editor.y) / mark.height), 2);
      assert.equal(await answer(page), good);
      await page.getByText("Add a parameter").click();
      await field(page, "Name").fill("V");
      await press(page, "Add");
      await settled(page);
      assert.ok((await page.getByRole("alert").isHidden()) && (await slider(page, "V").isVisible()));
    });

    test("long work shows progress, can be stopped, and gives way to newer work", async (t) => {
      const page = await open(t, linkTo({ name: "s", text: ENDLESS }));
      await page.getByText(/^Working: /).waitFor();
      await press(page, "Stop");
      await settled(page, "stopped");
      await press(page, "Run again");
      await page.getByText(/^Working: /).waitFor();
      await field(page, "A against A").fill("7");
      await page.waitForFunction(() => document.getElementById("text").value.includes("[[7, 3]"));
      await page.locator("#text").fill(GAME);
      await settled(page);
      assert.match(await answer(page), /50% A and 50% B/);
    });

    test("a run and a lattice play, pause and step", async (t) => {
      const page = await open(t, "#lesson=rps-good");
      const readout = page.locator(".player output");
      await settled(page);
      await press(page, "Step forward");
      await readout.getByText("time 0.5", { exact: true }).waitFor();
      assert.equal(await plot(page, "simplex").locator(".overlay circle").count(), 3);
      await press(page, "Play");
      await page.waitForFunction(() => document.querySelector(".player input").valueAsNumber > 4);
      await press(page, "Pause");

      await page.locator("#text").fill(ENDLESS.replace("100000000", "5").replaceAll("300", "20"));
      await settled(page);
      const cells = () => plot(page, "animation").locator("image").getAttribute("xlink:href");
      const first = await cells();
      await press(page, "Step forward");
      await readout.getByText("generation 1").waitFor();
      assert.notEqual(await cells(), first);
    });

    test("the keyboard reads a phase line and starts a run there", async (t) => {
      const page = await open(t, linkTo({ name: "s", text: GAME }));
      await settled(page);
      await plot(page, "phase_line").press("Shift+ArrowLeft");
      const share = await page.locator(".tip dd").first().textContent();
      await page.keyboard.press("Enter");
      await plot(page, "frequencies").waitFor();
      assert.ok((await text(page)).includes(`initial = [[${share}, `));
    });

    test("the scenario, a chart, a table and the report can be downloaded", async (t) => {
      const page = await open(t, "#lesson=hawk-dove");
      await field(page, "R").fill("3");
      await page.getByText("That is 60% Hawk").waitFor();
      assert.equal((await downloaded(page, "hawk-dove.toml")).toString(), await text(page));
      assert.deepEqual(JSON.parse(await downloaded(page, "report.json")).analysis.ess, [["3/5", "2/5"]]);
      assert.match((await downloaded(page, "report.html")).toString(), /R = 3 # the value/);
      assert.match((await downloaded(page, "frequencies.csv")).toString(), /^run,time,Hawk,Dove\n/);
      assert.match((await downloaded(page, "payoffs.svg")).toString(), /^<svg .*= 3\/5/s);
      assert.equal((await downloaded(page, "payoffs.png")).readUInt32BE(16), 1800);
    });

    test("dropped files are read as the command line reads them, and travel in the link", async (t) => {
      const page = await open(t, linkTo({ name: "s", text: "game.file = 'data/m.csv'" }));
      await settled(page, "failed");
      assert.match(await page.getByRole("alert").textContent(), /drop it on the page/);
      await drop(page, { "m.csv": Buffer.from("\ufeff;Épervier;B\r\nÉpervier;2,5;3\r\nB;1;2\r\n", "utf16le") });
      await page.getByText("Épervier is an ESS, an").waitFor();
      await press(page, "Copy link");
      await page.getByText("The link is copied").waitFor();
      await (await visit(t, browser, page.url())).getByText("Épervier is an ESS, an").waitFor();
      await drop(page, { "other.csv": ",X,Y\nX,0,0\nY,1,1\n" });
      await page.getByText("Y is an ESS, an").waitFor();
      await drop(page, { "book.xlsx": "PK\x03\x04" });
      await page.getByText("is a workbook").waitFor();
    });

    test("a link's text stays text, and a bad link says so", async (t) => {
      const markup = "<img src=x onerror=alert(1)></text><script>alert(1)</script>";
      const hostile = `title = '${markup}'\ndescription = """${markup}\n\n\`${markup}\`"""\nparameters.k = 1 # ${markup}\n`;
      const page = await open(
        t,
        linkTo({ name: markup, text: hostile + GAME.replace("'A'", `'${markup}'`), files: { [markup]: "" } }),
      );
      await settled(page);
      assert.equal(await page.locator("#title").textContent(), markup);
      await page.locator("#text").fill(`game.file = '${markup}.csv'`);
      await settled(page, "failed");
      assert.equal(await page.locator("#laboratory :is(img, script)").count(), 0);
      for (const [fragment, message] of [
        [linkTo({ name: "s", text: GAME }).slice(0, -9), "link is damaged"],
        [linkTo({ name: "s", text: 1 }), "link is damaged"],
        [linkTo({ name: "s", text: " ".repeat(9 << 20) }), "too large"],
        [linkTo({ name: "s", text: GAME }, 2), "from a newer egtlab"],
        ["#lesson=hawk-dov", "Did you mean hawk-dove?"],
      ]) {
        await (await open(t, fragment)).getByText(message).waitFor();
      }
    });

    test("a double click acts once, and a click just after typing is not lost", async (t) => {
      const page = await open(t, "#lesson=bourgeois");
      await settled(page);
      await field(page, "Name of strategy 3").fill("Owner");
      await plot(page, "simplex").dblclick({ position: { x: 170, y: 200 } });
      await page.getByText("from all 4 starts").waitFor();
      await page.getByRole("button", { name: "Remove Hawk" }).dblclick({ delay: 60 });
      await plot(page, "payoffs").waitFor();
      assert.match(await text(page), /strategies = \["Dove", "Owner"\]/);
      await page.reload();
      await press(page, "Undo");
      assert.match(await text(page), /strategies = \["Hawk", "Dove", "Owner"\]/);
    });

    test("a mended error goes away during long work, and a slider's range recovers", async (t) => {
      const page = await open(t, "#lesson=hawk-dove");
      await field(page, "R").fill("200");
      await page.waitForSelector('[data-control="slider.R"][max="500"]');
      await press(page, "Reset");
      await page.waitForSelector('[data-control="slider.R"][max="10"]');
      await field(page, "R").fill("");
      await page.getByText("This value is empty").waitFor();
      await page.locator("#text").fill(ENDLESS);
      await press(page, "Stop");
      assert.ok((await page.getByRole("alert").isHidden()) && (await page.locator("#faulty-line").isHidden()));
      assert.equal(await page.locator(":focus").textContent(), "Run again");
    });

    test("a link of format 1 keeps opening", async (t) => {
      const page = await open(
        t,
        readFileSync(new URL("../../tests/formats/1/link.txt", import.meta.url), "utf8").trim(),
      );
      await settled(page);
      assert.match(await answer(page), /60% Hawk and 40% Dove/);
      assert.equal(await slider(page, "R").getAttribute("max"), "20");
    });

    test("on a phone nothing sticks out, and every control has a name", async (t) => {
      const page = await open(t, "#lesson=bourgeois", { viewport: { width: 360, height: 700 }, hasTouch: true });
      await settled(page);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      const { y, height } = await slider(page, "R").boundingBox();
      assert.ok(y + height < 700);
      assert.doesNotMatch(
        await page.locator("body").ariaSnapshot(),
        /^\s*- (button|link|slider|textbox|application)(:|$)/m,
      );
    });
  });
}
