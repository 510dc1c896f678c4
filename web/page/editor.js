// The scenario's text, with line numbers and a mark on the line of an error.

import { byId, part } from "./dom.js";

const area = byId("text", HTMLTextAreaElement);
const numbers = part("line-numbers");
const mark = part("faulty-line");
let lineCount = 0;

const lineHeight = () => Number.parseFloat(getComputedStyle(area).lineHeight);

function number() {
  const count = area.value.split("\n").length;
  if (count !== lineCount) numbers.textContent = Array.from({ length: count }, (_, index) => index + 1).join("\n");
  lineCount = count;
}

/** @param {(text: string) => void} listener */
export function onTyping(listener) {
  area.addEventListener("input", () => {
    number();
    listener(area.value);
  });
}

/** @param {string} text */
export function showText(text) {
  if (area.value === text) return;
  area.value = text;
  number();
}

/** The description is shown beside the editor, so the editor starts at the first table. */
export function scrollToGame() {
  area.scrollTop =
    Math.max(
      area.value.split("\n").findIndex((line) => line.startsWith("[")),
      0,
    ) * lineHeight();
}

/** @param {number | null | undefined} line  Counted from 1. */
export function markLine(line) {
  mark.hidden = !line;
  area.setAttribute("aria-invalid", String(Boolean(line)));
  if (!line) return;
  mark.style.setProperty("--line-number", String(line));
  const top = (line - 1) * lineHeight() - area.scrollTop;
  const isOutOfSight = top < 0 || top > area.clientHeight - 2 * lineHeight();
  if (isOutOfSight && document.activeElement !== area) area.scrollTop += top - area.clientHeight / 2;
}

/** @param {number} line */
export function goToLine(line) {
  const start = area.value
    .split("\n")
    .slice(0, line - 1)
    .reduce((total, text) => total + text.length + 1, 0);
  area.setSelectionRange(start, start);
  area.focus();
  area.scrollTop = (line - 1) * lineHeight() - area.clientHeight / 2;
}

area.addEventListener("scroll", () => area.parentElement?.style.setProperty("--scrolled", `${area.scrollTop}px`));
