// Joins the open scenario to its controls, its runs and its results.

/** @import { Draft } from "./drafts.js" */
/** @import { Editing, Gesture } from "./workbench.js" */

import { HOME, writeAddress, writeAddressSoon } from "./address.js";
import { button, byId, element, part } from "./dom.js";
import { download, downloadMenu } from "./downloads.js";
import { onTyping, scrollToGame, showText } from "./editor.js";
import { isServed } from "./engine.js";
import { PayoffGrid } from "./grid.js";
import { fitsInLink, pack } from "./link.js";
import { complain, dismiss, tell } from "./notice.js";
import { Parameters } from "./parameters.js";
import { ResultsView } from "./results.js";
import { Runner } from "./runner.js";
import { showProgress, showState } from "./status.js";
import { Workbench } from "./workbench.js";

/** @type {Workbench | null} */
let workbench = null;
export const currentWorkbench = () => workbench;

/** @type {Editing} */
const edit = async (change, gesture) => workbench?.edit(change, gesture) ?? false;

const menu = byId("downloads", HTMLDetailsElement);
const panels = [new Parameters(edit), new PayoffGrid(edit)];
const results = new ResultsView({
  onStart: (shares) => edit({ kind: "start", shares }),
  onDownload: saveFile,
  onLost: runAgain,
});
const runner = new Runner({
  widths: () => results.widths(),
  onResults: (id, found) => results.show(id, found),
  onProgress: showProgress,
  onState: showCurrency,
});

const state = () => (workbench?.isEditing ? "busy" : runner.state);
const currentRun = () => (state() === "current" ? results.run : null);

function showCurrency() {
  showState(state(), runner.fault, results.run?.id);
  results.setCurrent(state() === "current");
  if (["failed", "stopped"].includes(state())) results.pause();
  if (menu.open) fillMenu();
}

export function runAgain() {
  if (workbench) runner.request(workbench.draft);
}

/** @param {Gesture} gesture */
function showChange({ control, isTyping }) {
  if (!workbench) return;
  results.isSliding = Boolean(control?.startsWith("slider."));
  const { draft } = workbench;
  runner.request(draft, isTyping);
  showText(draft.text);
  showDataFiles(workbench);
  // A button that is really disabled would drop the keyboard's focus.
  part("undo").setAttribute("aria-disabled", String(draft.past.length === 0));
  part("redo").setAttribute("aria-disabled", String(draft.future.length === 0));
  part("reset").setAttribute("aria-disabled", String(draft.text === draft.original));
  writeAddressSoon(draft);
}

/** @param {Workbench} owner */
function showDataFiles(owner) {
  const files = Object.entries(owner.draft.files);
  const items = files.map(([name]) => {
    const remove = () => owner.setFiles(Object.fromEntries(files.filter(([other]) => other !== name)));
    return element(
      "li",
      {},
      element("code", {}, name),
      button("Remove", remove, { class: "quiet", "aria-label": `Remove ${name}` }),
    );
  });
  part("data-files").replaceChildren(...items);
}

/** The controls go back to what the text says. Running it again shows whether the engine is still there. */
function restoreControls() {
  for (const input of document.querySelectorAll("input")) input.value = input.dataset.shown ?? input.value;
  for (const panel of panels) panel.show(workbench?.controls ?? null, new Set());
  runAgain();
}

/** @param {Draft} draft */
export function open(draft) {
  close();
  results.clear(draft.name);
  for (const panel of panels) panel.clear();
  let isFresh = true;
  workbench = new Workbench(draft, {
    onChange: showChange,
    onActivity: showCurrency,
    onRefusal: restoreControls,
    onControls(controls, inUse) {
      for (const panel of panels) panel.show(controls, inUse);
      part("keep-first").hidden = (controls?.starts ?? 0) < 2;
      if (isFresh) scrollToGame();
      isFresh = false;
    },
  });
  showChange({});
}

export function close() {
  workbench?.close();
  workbench = null;
  runner.reset();
  results.clear("Lessons");
}

/** @param {string} file */
function saveFile(file) {
  const run = currentRun();
  if (!run || !workbench) return tell("These results are old. They can be downloaded once they are up to date.");
  download(run, workbench.draft.name, file).catch((error) => {
    complain(error);
    runAgain();
  });
}

function fillMenu() {
  if (workbench)
    part("download-list").replaceChildren(...downloadMenu(workbench.draft, currentRun()?.results ?? null, saveFile));
}

/** @param {Workbench} owner */
async function share(owner) {
  const { draft } = owner;
  await owner.settle();
  await writeAddress(draft);
  // The address of a followed file holds no text, and would show whatever the file says later.
  const link = location.hash === HOME ? new URL(await pack(draft), location.href).href : location.href;
  const notes = ["The link is copied. It holds the scenario as it is now."];
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    notes[0] =
      "The browser does not let the page copy. Copy the address from its address bar, which holds the same link.";
  }
  if (!fitsInLink(draft)) notes.push("It leaves out the data files, which are too large, so send them with it.");
  if (isServed) notes.push("It works on this computer, for as long as this server runs.");
  tell(...notes);
}

const actions = {
  undo: () => workbench?.undo(),
  redo: () => workbench?.redo(),
  reset: () => workbench?.reset(),
  stop: () => runner.stop(),
  again: runAgain,
  "keep-first": () => edit({ kind: "keep_first_start" }),
  share: () => workbench && share(workbench).catch(complain),
};
for (const [id, action] of Object.entries(actions)) {
  part(id).addEventListener("click", () => {
    dismiss();
    action();
  });
}

onTyping((text) => workbench?.setText(text, { control: "text", isTyping: true }));
menu.addEventListener("toggle", fillMenu);
/** The keyboard's focus would otherwise vanish with the menu. */
function closeMenu() {
  if (menu.contains(document.activeElement)) menu.querySelector("summary")?.focus();
  menu.open = false;
}
for (const kind of ["click", "focusin"]) {
  addEventListener(kind, ({ target }) => {
    const isChosen = kind === "click" && target instanceof HTMLButtonElement;
    if (isChosen || !(target instanceof Node && menu.contains(target))) closeMenu();
  });
}
addEventListener("keydown", ({ key }) => key === "Escape" && closeMenu());
