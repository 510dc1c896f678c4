// One chart: it reads values under the pointer or the arrow keys, and passes on a click that picks a start.

/** @import { Figure, Reading } from "./protocol.js" */
/**
 * @typedef {object} Listener
 * @property {(at: [number, number]) => Promise<Reading | null>} read
 * @property {() => Promise<boolean>} waitUntilCurrent  Gives up after a moment.
 * @property {(shares: number[][]) => void} onStart
 * @property {(file: string) => void} onDownload
 */

import { button, element, firstClickOnly } from "./dom.js";
import { latestOnly } from "./engine.js";
import { setMarkup } from "./markup.js";

/** In shares of the chart's side. */
const KEY_STEP = 0.01;
const LONG_KEY_STEP = 0.05;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class FigureView {
  picture = element("div", { class: "picture", "aria-hidden": "true" });
  /** The player's marks. */
  moment = element("div", { class: "overlay", "aria-hidden": "true" });
  #marks = element("div", { class: "overlay", "aria-hidden": "true" });
  #tip = element("dl", { class: "tip", "aria-live": "polite" });
  #plot = element(
    "div",
    { class: "plot", tabindex: "0", role: "application" },
    this.picture,
    this.moment,
    this.#marks,
    this.#tip,
  );
  #caption = element("p", { class: "prose" });
  #invitation = element("span", { class: "invitation" }, "Click to start a run");
  /** @type {[number, number] | null} In shares of the chart, from its top left. */
  #cursor = null;
  #listener;

  /**
   * @param {string} name
   * @param {Listener} listener
   */
  constructor(name, listener) {
    this.name = name;
    this.#listener = listener;
    const formats = name === "animation" ? [] : ["svg", "png"];
    const downloads = formats.map((format) => {
      const file = `${name}.${format}`;
      return button(format.toUpperCase(), () => listener.onDownload(file), {
        class: "quiet",
        "aria-label": `Download ${file}`,
      });
    });
    const explanation = element("details", {}, element("summary", {}, "How to read it"), this.#caption);
    const caption = element("figcaption", {}, explanation, element("div", {}, this.#invitation, ...downloads));
    this.element = element("figure", { "data-name": name }, this.#plot, caption);

    this.#plot.addEventListener("pointermove", (event) => this.#moveTo(this.#placeOf(event)));
    // A finger leaves as soon as it lifts, and the reading should stay.
    this.#plot.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.#moveTo(null));
    this.#plot.addEventListener("blur", () => this.#moveTo(null));
    this.#plot.addEventListener(
      "click",
      firstClickOnly((event) => this.#pick(this.#placeOf(event))),
    );
    this.#plot.addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {Figure} figure */
  show({ svg, alt, caption, isWide, takesStarts }) {
    setMarkup(this.picture, svg);
    setMarkup(this.#caption, caption);
    this.element.classList.toggle("wide", isWide);
    this.#plot.classList.toggle("takes-starts", takesStarts);
    this.#invitation.hidden = !takesStarts;
    const keys = `The arrow keys read values${takesStarts ? ", and Enter starts a run there" : ""}.`;
    this.#plot.setAttribute("aria-label", `${alt} ${keys}`);
  }

  /** Reads the values at the cursor again. */
  refresh = latestOnly(async () => {
    const at = this.#cursor;
    const reading = at && (await this.#listener.read(at));
    const shown = this.#cursor && reading;
    setMarkup(this.#marks, shown ? shown.overlay : "");
    const rows = (shown ? shown.rows : []).flatMap(([label, value]) => [
      element("dt", {}, label),
      element("dd", {}, value),
    ]);
    this.#tip.replaceChildren(...rows);
    if (!at) return;
    // It opens towards the middle, so that it stays inside the chart.
    Object.assign(this.#tip.style, { left: `${100 * at[0]}%`, top: `${100 * at[1]}%` });
    this.#tip.classList.toggle("leftward", at[0] > 0.5);
    this.#tip.classList.toggle("upward", at[1] > 0.5);
  });

  /**
   * @param {MouseEvent} event
   * @returns {[number, number]}
   */
  #placeOf({ clientX, clientY }) {
    const { left, top, width, height } = this.#plot.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  }

  /** @param {[number, number] | null} at */
  #moveTo(at) {
    this.#cursor = at;
    this.refresh();
  }

  /** @param {[number, number]} at */
  async #pick(at) {
    this.#moveTo(at);
    if (!this.#plot.classList.contains("takes-starts") || !(await this.#listener.waitUntilCurrent())) return;
    const start = this.element.isConnected && (await this.#listener.read(at))?.start;
    if (start) this.#listener.onStart(start);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const arrow = ARROWS[event.key];
    const [across, down] = this.#cursor ?? [0.5, 0.5];
    if (arrow && !event.altKey) {
      const step = event.shiftKey ? LONG_KEY_STEP : KEY_STEP;
      /** @param {number} share */
      const inside = (share) => Math.min(Math.max(share, 0), 1);
      this.#moveTo([inside(across + step * arrow[0]), inside(down + step * arrow[1])]);
    } else if (event.key === "Enter") this.#pick([across, down]);
    else if (event.key === "Escape") this.#moveTo(null);
    else return;
    event.preventDefault();
  }
}
