// Shows what the address asks for: the gallery, a lesson, a linked scenario, or the server's own file.

/** @import { Draft } from "./drafts.js" */

import { currentDraftId, HOME } from "./address.js";
import { part } from "./dom.js";
import { load, newDraft, save, saveFiles } from "./drafts.js";
import { ask } from "./engine.js";
import { follow } from "./follow.js";
import { fillGallery } from "./gallery.js";
import { close, currentWorkbench, open, runAgain } from "./laboratory.js";
import { unpack } from "./link.js";
import { complain, dismiss } from "./notice.js";
import { acceptFiles } from "./uploads.js";

let visits = 0;

/** @param {"gallery" | "laboratory"} view */
function reveal(view) {
  for (const id of ["loading", "gallery", "laboratory"]) part(id).hidden = id !== view;
  document.body.dataset.view = view;
  if (visits > 1) part(view).querySelector("h1")?.focus({ preventScroll: true });
}

/** @returns {Promise<Draft | null>} */
async function draftInAddress() {
  const [fields, known] = [new URLSearchParams(location.hash.slice(1)), load(currentDraftId() ?? "")];
  const lesson = fields.get("lesson");
  if (known) return known;
  if (lesson !== null) return newDraft(await ask("lesson", { name: lesson }), "lesson");
  if (fields.has("format") || fields.has("scenario")) return newDraft(await unpack(fields), "other");
  const home = ["", HOME].includes(location.hash) ? await ask("home", {}) : null;
  return home && newDraft(home.scenario, home.stamp ? "home" : "lesson");
}

/** @param {Draft} draft */
function showDraft(draft) {
  save(draft);
  saveFiles(draft);
  reveal("laboratory");
  open(draft);
  scrollTo(0, 0);
}

/** @param {Draft} draft */
function visit(draft) {
  visits++;
  history.pushState({ id: draft.id }, "", "#");
  showDraft(draft);
}

async function showAddress() {
  const own = ++visits;
  dismiss();
  close();
  const draft = await draftInAddress().catch(complain);
  if (!draft) await fillGallery(visit).catch(complain);
  if (own !== visits) return;
  if (!draft) return reveal("gallery");
  history.replaceState({ id: draft.id }, "");
  showDraft(draft);
}

part("loading").textContent = "Loading the laboratory…";
addEventListener("popstate", showAddress);
acceptFiles(currentWorkbench, visit);
await showAddress();
const home = await ask("home", {}).catch(() => null);
if (home?.stamp) {
  part("home").hidden = false;
  follow(currentWorkbench, home.stamp, runAgain);
}
