// Reaches the native engine of `egtlab serve`. Hanging up cancels the work.

/** @import { Reply, Transport } from "./protocol.js" */

const TOO_LARGE = 413;
const GONE =
  "egtlab does not answer; if it was stopped, start `egtlab serve` again. Your edits are kept in the address";

/** @type {Transport} */
export async function send(request, { signal, onProgress }) {
  const response = await fetch("engine", { method: "POST", body: JSON.stringify(request), signal }).catch(() => {
    throw new Error(GONE);
  });
  if (response.status === TOO_LARGE)
    throw new Error("the scenario and its files are too large for the page; use `egtlab run`");
  if (!response.ok || !response.body) throw new Error(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  /** @type {Reply} */
  let last = { error: { message: GONE } };
  let unread = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = piece.value.split("\n");
    lines[0] = unread + lines[0];
    unread = lines.pop() ?? "";
    for (const line of lines) {
      last = /** @type {Reply} */ (JSON.parse(line));
      if ("progress" in last) onProgress?.(last.progress);
    }
  }
  return last;
}
