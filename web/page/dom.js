// Small helpers for building the page. Text is always added as text.

/**
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 * @returns {Type}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} named ${id}`);
  return found;
}

/** @param {string} id */
export const part = (id) => byId(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {(event: MouseEvent) => void} onClick
 * @param {Record<string, string>} attributes
 */
export function button(text, onClick, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, text);
  made.addEventListener("click", onClick);
  return made;
}

/**
 * The second click of a double click would land on whatever the first one has moved there.
 * @param {(event: MouseEvent) => void} action
 * @returns {(event: MouseEvent) => void}
 */
export const firstClickOnly = (action) => (event) => {
  if (event.detail < 2) action(event);
};

/**
 * Setting even the same text would make the browser lay it out again.
 * @param {Node} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * One of the engine's messages as a sentence, with what stands in backticks as code.
 * @param {string} message
 * @returns {(Node | string)[]}
 */
export function sentence(message) {
  const whole = message.replace(/^(?!egtlab)./, (first) => first.toUpperCase()) + (/[.?]$/.test(message) ? " " : ". ");
  return whole.split("`").map((piece, index) => (index % 2 ? element("code", {}, piece) : piece));
}

/**
 * Shows a value in a field, unless it is the one shown last time, so that what is being typed there stays.
 * @param {HTMLInputElement} input
 * @param {string} value
 * @param {Set<string>} inUse  The controls whose own value is newer than the engine's.
 */
export function showValue(input, value, inUse) {
  const { shown, control } = input.dataset;
  if (shown !== value && !(control && inUse.has(control))) input.value = value;
  input.dataset.shown = value;
}
