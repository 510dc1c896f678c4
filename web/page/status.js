// Says whether the results on the page belong to the scenario on the page, and if not, why.

/** @import { Fault, Progress } from "./protocol.js" */
/** @import { State } from "./runner.js" */

import { button, byId, element, part, sentence } from "./dom.js";
import { goToLine, markLine } from "./editor.js";

/** Work that ends sooner would only make the page flicker. */
const QUIET_MS = 200;
const OLD = "The results below are old: they belong to the last version that ran.";

const bar = byId("progress", HTMLProgressElement);
/** @type {State | null} */
let shownState = null;
/** @type {Fault | null} */
let shownFault = null;
/** @type {string | undefined} */
let shownRun;
let timer = 0;

/** @type {(text: string, state: State) => void} */
function say(text, state) {
  part("status").hidden = !text;
  part("laboratory").classList.toggle("old", Boolean(text) || state === "failed");
  // An error belongs to an earlier text once a later one has run for a while.
  if (text) showFault(null, false);
  const hadFocus = part("status").contains(document.activeElement);
  part("status-text").textContent = text;
  bar.hidden = part("stop").hidden = state !== "busy";
  part("again").hidden = state === "busy";
  if (hadFocus) part(text ? (state === "busy" ? "stop" : "again") : "title").focus({ preventScroll: true });
}

/**
 * @param {State} state
 * @param {Fault | null} fault
 * @param {string | undefined} run  That of the results on the page. During a drag, each new one starts the wait anew.
 */
export function showState(state, fault, run) {
  const hasResults = run !== undefined;
  if (fault !== shownFault) showFault(fault, hasResults);
  shownFault = fault;
  if (state === shownState && run === shownRun) return;
  if (shownState === "stopped") say(hasResults ? "Working…" : "", state);
  [shownState, shownRun] = [state, run];
  part("results").dataset.state = state;
  part("results").setAttribute("aria-busy", String(state === "busy"));
  clearTimeout(timer);
  bar.removeAttribute("value");
  if (state === "busy") timer = setTimeout(() => say("Working…", state), QUIET_MS);
  else say(state === "stopped" ? `Stopped. ${hasResults ? OLD : ""}` : "", state);
}

/** @param {Progress} progress */
export function showProgress({ task, done, total }) {
  if (shownState !== "busy" || part("status").hidden) return;
  const count = total > 0 ? "" : ` (${done.toLocaleString("en")})`;
  if (part("status-text").textContent !== `Working: ${task}${count}`) say(`Working: ${task}${count}`, "busy");
  if (total > 0) [bar.max, bar.value] = [total, done];
  else bar.removeAttribute("value");
}

/** @type {(fault: Fault | null, hasResults: boolean) => void} */
function showFault(fault, hasResults) {
  markLine(fault?.line);
  for (const input of document.querySelectorAll("input")) {
    if (fault?.control && input.dataset.control === fault.control) input.setAttribute("aria-invalid", "true");
    else input.removeAttribute("aria-invalid");
  }
  part("fault").hidden = !fault;
  const { message = "", help, place, line } = fault ?? {};
  const where = line ? [button(`Go to line ${line}`, () => goToLine(line))] : place ? [`(${place})`] : [];
  const text = element("p", {}, element("strong", {}, ...sentence(message)), ...(help ? sentence(help) : []), ...where);
  part("fault").replaceChildren(...(fault ? [text, element("p", { class: "hint" }, hasResults ? OLD : "")] : []));
}
