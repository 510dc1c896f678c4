// One open scenario. Its text is the only state: every control asks the engine to edit that text.

/** @import { Draft } from "./drafts.js" */
/** @import { Controls, Edit } from "./protocol.js" */
/**
 * @typedef {object} Gesture
 * @property {string} [control]  Changes in a row by one control are merged, and undone together.
 * @property {boolean} [isTentative]  Whether a refusal may pass unmentioned, since the user is still typing.
 * @property {boolean} [isTyping]  Whether more is likely to come, so that the run should wait a moment.
 * @typedef {object} Listener
 * @property {(gesture: Gesture) => void} onChange  The text or the files are new.
 * @property {(controls: Controls | null, inUse: Set<string>) => void} onControls
 * @property {() => void} onRefusal  A control shows a value that did not reach the text.
 * @property {() => void} onActivity  `isEditing` may have changed.
 * @typedef {(edit: Edit, gesture?: Gesture) => Promise<boolean>} Editing  Gives whether the edit was made.
 * @typedef {{ edit: Edit | null, gesture: Gesture, settle: (isDone: boolean) => void }} Job
 */

import { save, saveFiles } from "./drafts.js";
import { ask, isRefusal } from "./engine.js";
import { complain, tell } from "./notice.js";

/** A pause of this length begins a new step for Undo. */
const PAUSE_MS = 1500;
const MOST_UNDONE = 200;

export class Workbench {
  /** @type {Controls | null} */
  controls = null;
  /** @type {Listener | null} */
  #listener;
  /** @type {Job[]} The first is with the engine. */
  #jobs = [];
  #lastChange = { control: "", time: 0 };

  /**
   * @param {Draft} draft
   * @param {Listener} listener
   */
  constructor(draft, listener) {
    this.draft = draft;
    this.#listener = listener;
    this.#enqueue(null, {});
  }

  /** Edits that are under way still reach the draft. */
  close() {
    this.#listener = null;
  }

  get isEditing() {
    return this.#jobs.some((job) => job.edit);
  }

  /** @type {Editing} */
  edit(edit, gesture = {}) {
    const done = this.#enqueue(edit, gesture);
    this.#listener?.onActivity();
    return done;
  }

  /**
   * @param {string} text
   * @param {Gesture} gesture
   */
  setText(text, gesture = {}) {
    this.#change(text, gesture);
    this.#enqueue(null, { control: "text" });
  }

  /** Resolves once the edits made so far are in the text. */
  settle() {
    return this.#enqueue(null, {});
  }

  reset() {
    this.draft.ranges = {};
    this.setText(this.draft.original);
  }

  undo() {
    this.#travel(this.draft.past, this.draft.future);
  }

  redo() {
    this.#travel(this.draft.future, this.draft.past);
  }

  /** @param {Record<string, string>} files */
  setFiles(files) {
    this.draft.files = files;
    save(this.draft);
    if (!saveFiles(this.draft))
      tell("The data files are too large to be kept over a reload, so you would have to drop them again.");
    this.#listener?.onChange({});
  }

  /**
   * @param {string[]} from
   * @param {string[]} to
   */
  #travel(from, to) {
    const text = from.pop();
    if (text === undefined) return;
    to.push(this.draft.text);
    this.#lastChange.control = "";
    this.#commit(text, {});
    this.#enqueue(null, {});
  }

  /**
   * @param {string} text
   * @param {Gesture} gesture
   */
  #change(text, gesture) {
    if (text === this.draft.text) return;
    const { control, time } = this.#lastChange;
    if (gesture.control !== control || Date.now() - time > PAUSE_MS)
      this.draft.past = [...this.draft.past.slice(-MOST_UNDONE), this.draft.text];
    this.#lastChange = { control: gesture.control ?? "", time: Date.now() };
    this.draft.future = [];
    this.#commit(text, gesture);
  }

  /**
   * @param {string} text
   * @param {Gesture} gesture
   */
  #commit(text, gesture) {
    this.draft.text = text;
    save(this.draft);
    this.#listener?.onChange(gesture);
  }

  /**
   * With no edit, it only asks for the controls.
   * @param {Edit | null} edit
   * @param {Gesture} gesture
   * @returns {Promise<boolean>}
   */
  #enqueue(edit, gesture) {
    return new Promise((settle) => {
      const isReplacement =
        this.#jobs.length > 1 && gesture.control && this.#jobs.at(-1)?.gesture.control === gesture.control;
      if (isReplacement) this.#jobs.pop()?.settle(false);
      if (this.#jobs.push({ edit, gesture, settle }) === 1) this.#work();
    });
  }

  async #work() {
    for (let job = this.#jobs[0]; job; job = this.#jobs[0]) {
      const isDone = await this.#attempt(job).catch((error) => {
        if (job.gesture.isTentative && isRefusal(error)) return false;
        complain(error);
        if (job.edit) this.#listener?.onRefusal();
        return false;
      });
      this.#jobs.shift();
      this.#listener?.onActivity();
      job.settle(isDone);
    }
  }

  /**
   * @param {Job} job
   * @returns {Promise<boolean>}
   */
  async #attempt(job) {
    const { text, ranges } = this.draft;
    const answer = await ask("edit", { text, ranges, edit: job.edit });
    // What was typed meanwhile must not be overwritten.
    if (text !== this.draft.text) return job.edit ? this.#attempt(job) : false;
    this.controls = answer.controls;
    const shown = (answer.controls?.parameters ?? []).flatMap(({ name, range }) => (range ? [[name, range]] : []));
    if (shown.length > 0) this.draft.ranges = Object.fromEntries(shown);
    this.#change(answer.text, job.gesture);
    this.#listener?.onControls(answer.controls, new Set(this.#jobs.map(({ gesture }) => gesture.control ?? "")));
    if (answer.notes.length > 0) tell(...answer.notes);
    return true;
  }
}
