// A message at the foot of the page, about something that has just happened.

import { part, sentence } from "./dom.js";
import { faultOf } from "./engine.js";

const READING_TIME_MS = 12_000;

const notice = part("notice");
let timer = 0;

export function dismiss() {
  notice.hidden = true;
}

/** @param {string[]} messages */
export function tell(...messages) {
  clearTimeout(timer);
  notice.hidden = false;
  notice.classList.remove("bad");
  part("notice-text").replaceChildren(...messages.flatMap(sentence));
  timer = setTimeout(dismiss, READING_TIME_MS);
}

/**
 * A failure stays until it is closed.
 * @param {unknown} error
 */
export function complain(error) {
  const { message, help } = faultOf(error);
  tell(message, ...(help ? [help] : []));
  notice.classList.add("bad");
  clearTimeout(timer);
}

part("dismiss").addEventListener("click", dismiss);
