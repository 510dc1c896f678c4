// Follows the file that `egtlab serve` was given, as it is saved in another editor.

/** @import { Workbench } from "./workbench.js" */

import { save } from "./drafts.js";
import { ask } from "./engine.js";
import { complain, dismiss, tell } from "./notice.js";

const INTERVAL_MS = 400;
/** An editor may remove a file for a moment while it saves, so a few failures in a row mean nothing. */
const FAILURES_TOLERATED = 5;

/**
 * @param {Workbench} workbench
 * @param {string} text
 */
function adopt(workbench, text) {
  const { draft } = workbench;
  const wasEdited = draft.text !== draft.original && draft.text !== text;
  draft.original = text;
  save(draft);
  workbench.setText(text);
  if (wasEdited) tell("The file was saved, and the page now shows it. Undo brings back what you had changed here.");
}

/**
 * @param {() => Workbench | null} current
 * @param {string} stamp  That of the data files.
 * @param {() => void} onNewData
 */
export async function follow(current, stamp, onNewData) {
  let [known, failures] = [stamp, 0];
  for (;;) {
    await new Promise((resume) => setTimeout(resume, INTERVAL_MS));
    if (current()?.draft.source !== "home" || document.hidden) continue;
    try {
      const home = await ask("home", {});
      const workbench = current();
      if (failures > FAILURES_TOLERATED) dismiss();
      failures = 0;
      if (!home?.stamp || workbench?.draft.source !== "home") continue;
      if (home.scenario.text !== workbench.draft.original) adopt(workbench, home.scenario.text);
      else if (home.stamp !== known) onNewData();
      known = home.stamp;
    } catch (error) {
      if (failures++ === FAILURES_TOLERATED) complain(error);
    }
  }
}
