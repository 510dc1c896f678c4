// Plays, pauses and steps through one run. The engine says what each step shows.

/** @import { Frame } from "./protocol.js" */

import { button, element } from "./dom.js";
import { latestOnly } from "./engine.js";

/** A whole run takes about this long, within these limits for a step. */
const DURATION_MS = 8000;
const [QUICKEST_MS, SLOWEST_MS] = [40, 300];
const READING_MS = 2500;

export class Player {
  #slider;
  #play = button("Play", () => this.#setPlaying(!this.#isPlaying), { class: "primary" });
  #readout = element("output", { "aria-live": "off" });
  #isPlaying = false;
  /** Until it is used, the charts have no marks. */
  #isUsed = false;
  #timer = 0;
  #isRead;

  /**
   * @param {{ run: string, isRead: boolean }} what  The run is as in "the network". Steps that are read go slowly.
   * @param {(step: number) => Promise<Frame | null>} showFrame  Gives null if the results are not current.
   */
  constructor({ run, isRead }, showFrame) {
    this.run = run;
    this.#isRead = isRead;
    this.#slider = element("input", { type: "range", min: "0", value: "0", "aria-label": `Time in ${run}` });
    const back = button("‹", () => this.#stepBy(-1), { "aria-label": "Step back", title: "Step back" });
    const forward = button("›", () => this.#stepBy(1), { "aria-label": "Step forward", title: "Step forward" });
    const parts = [this.#play, back, forward, this.#slider, this.#readout];
    this.element = element("div", { class: "player", role: "group", "aria-label": `Play ${run}` }, ...parts);
    this.#slider.addEventListener("input", () => this.#stepBy(0));
    this.#readout.textContent = `Follow ${run} ${isRead ? "step by step" : "over time"}`;

    this.refresh = latestOnly(async () => {
      const frame = this.#isUsed && (await showFrame(this.#slider.valueAsNumber));
      if (!frame) return;
      const values = frame.rows.map(([label, value]) => `${label} ${value}`).join(", ");
      this.#readout.replaceChildren(element("strong", {}, frame.time), ` ${values}`);
      this.#slider.setAttribute("aria-valuetext", `${frame.time} ${values}`);
    });
  }

  /** @param {number} steps */
  setLength(steps) {
    this.#slider.max = String(steps - 1);
  }

  pause() {
    this.#setPlaying(false);
  }

  get #isAtEnd() {
    return this.#slider.value === this.#slider.max;
  }

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    clearInterval(this.#timer);
    this.#isPlaying = isPlaying;
    this.#play.textContent = isPlaying ? "Pause" : "Play";
    if (!isPlaying) return;
    if (this.#isAtEnd) this.#slider.value = "0";
    this.#move(0);
    const pace = Math.min(Math.max(DURATION_MS / Number(this.#slider.max), QUICKEST_MS), SLOWEST_MS);
    const interval = this.#isRead ? READING_MS : pace;
    this.#timer = setInterval(() => (this.#isAtEnd ? this.pause() : this.#move(1)), interval);
  }

  /** @param {number} steps */
  #stepBy(steps) {
    this.pause();
    this.#move(steps);
  }

  /** @param {number} steps */
  #move(steps) {
    this.#slider.valueAsNumber += steps;
    this.#isUsed = true;
    this.refresh();
  }
}
