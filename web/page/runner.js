// Decides when to run the scenario, and when a newer version cancels an older one.

/** @import { Fault, Progress, Results, Scenario, Widths } from "./protocol.js" */
/**
 * @typedef {"busy" | "current" | "failed" | "stopped"} State
 * @typedef {object} Listener
 * @property {() => Widths} widths
 * @property {(id: string, results: Results) => void} onResults  They are old already if the state stays busy.
 * @property {(progress: Progress) => void} onProgress
 * @property {() => void} onState
 */

import { freshId } from "./drafts.js";
import { ask, faultOf } from "./engine.js";

/** A run that is younger than this may finish, for otherwise nothing would be shown during a drag. */
const PATIENCE_MS = 400;
/** The wait for a pause, in typing or in a drag whose runs are slow. */
const PAUSE_MS = 250;

export class Runner {
  /** @type {State} */
  state = "busy";
  /** @type {Fault | null} That of the last run that ended. */
  fault = null;
  #listener;
  /** @type {{ scenario: Scenario, due: number } | null} */
  #wanted = null;
  /** @type {{ control: AbortController, began: number } | null} */
  #running = null;
  #isSlow = false;
  #timer = 0;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /**
   * @param {Scenario} scenario
   * @param {boolean} isTyping
   */
  request({ name, text, files }, isTyping = false) {
    this.#wanted = {
      scenario: { name, text, files },
      due: performance.now() + (isTyping || this.#isSlow ? PAUSE_MS : 0),
    };
    this.#enter("busy");
    this.#plan();
  }

  stop() {
    clearTimeout(this.#timer);
    this.#wanted = null;
    this.#running?.control.abort();
    this.#enter("stopped");
  }

  /** For another scenario. */
  reset() {
    this.fault = null;
    this.#isSlow = false;
    this.stop();
  }

  /** @param {State} state */
  #enter(state) {
    this.state = state;
    this.#listener.onState();
  }

  #plan() {
    clearTimeout(this.#timer);
    const [wanted, running, now] = [this.#wanted, this.#running, performance.now()];
    if (!wanted) return;
    if (running) {
      const cancel = () => {
        this.#isSlow = true;
        running.control.abort();
      };
      this.#timer = setTimeout(cancel, running.began + PATIENCE_MS - now);
    } else if (wanted.due > now) {
      this.#timer = setTimeout(() => this.#plan(), wanted.due - now);
    } else {
      this.#run(wanted.scenario);
    }
  }

  /** @param {Scenario} scenario */
  async #run(scenario) {
    const [id, control, began] = [freshId(), new AbortController(), performance.now()];
    const { signal } = control;
    this.#wanted = null;
    this.#running = { control, began };
    const outcome = await ask(
      "run",
      { id, scenario, widths: this.#listener.widths() },
      { signal, onProgress: this.#listener.onProgress },
    ).catch(faultOf);
    this.#running = null;
    const isLatest = !this.#wanted;
    if (performance.now() - began < PATIENCE_MS) this.#isSlow = false;
    this.#plan();
    if (signal.aborted) return;
    if ("message" in outcome) {
      if (!isLatest) return;
      this.fault = outcome;
    } else {
      this.fault = null;
      this.#listener.onResults(id, outcome);
    }
    this.#enter(isLatest ? (this.fault ? "failed" : "current") : "busy");
  }
}
