// Keeps the browser's address in step with the open draft.

/** @import { Draft } from "./drafts.js" */

import { isEdited } from "./drafts.js";
import { pack } from "./link.js";
import { complain } from "./notice.js";

/** Browsers refuse to change the address many times a second. */
const DELAY_MS = 350;

/** The file that the server follows. */
export const HOME = "#file";

let timer = 0;
let writes = 0;

/** @returns {string | undefined} */
export const currentDraftId = () => history.state?.id;

/** @param {Draft} draft */
async function fragment(draft) {
  if (isEdited(draft) || draft.source === "other") return pack(draft);
  return draft.source === "lesson" ? `#lesson=${encodeURIComponent(draft.name)}` : HOME;
}

/** @param {Draft} draft */
export async function writeAddress(draft) {
  clearTimeout(timer);
  const write = ++writes;
  const address = await fragment(draft);
  if (write === writes && currentDraftId() === draft.id) history.replaceState(history.state, "", address);
}

/** @param {Draft} draft */
export function writeAddressSoon(draft) {
  clearTimeout(timer);
  timer = setTimeout(() => writeAddress(draft).catch(complain), DELAY_MS);
}
