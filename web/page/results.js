// The results of the last run that worked: its text, its figures, its players and its game.

/** @import { Results, Widths } from "./protocol.js" */
/**
 * @typedef {object} Listener
 * @property {(shares: number[][]) => void} onStart
 * @property {(file: string) => void} onDownload
 * @property {() => void} onLost  The engine no longer has the run, because the line to it was lost.
 */

import { BoardView } from "./board.js";
import { part, setText } from "./dom.js";
import { ask } from "./engine.js";
import { FigureView } from "./figure.js";
import { setMarkup } from "./markup.js";
import { tell } from "./notice.js";
import { Player } from "./player.js";

const CLICK_PATIENCE_MS = 1500;
const TEXTS = /** @type {const} */ (["lead", "lesson", "answer", "warnings", "working", "further"]);

export class ResultsView {
  /** @type {{ id: string, results: Results } | null} */
  run = null;
  /** Whether the last change came from a slider. */
  isSliding = false;
  #isCurrent = false;
  /** @type {FigureView[]} */
  #figures = [];
  /** @type {Player[]} */
  #players = [];
  #board = new BoardView((position) => this.#about((id) => ask("turn", { id, position })));
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    // While a slider is dragged, the charts must not jump up and down with the length of the answer.
    const answer = part("answer");
    new ResizeObserver(() => {
      answer.style.minHeight = `${answer.getBoundingClientRect().height}px`;
    }).observe(answer);
    for (const id of ["lesson-panel", "further-panel"]) part(id).addEventListener("toggle", () => this.#showTexts());
    addEventListener("resize", () => answer.style.removeProperty("min-height"));
  }

  /** @returns {Widths} */
  widths() {
    const figures = part("figures");
    const shared = Number.parseFloat(getComputedStyle(figures).gridTemplateColumns);
    return { shared: shared || figures.clientWidth, whole: figures.clientWidth };
  }

  /** @param {string} name  It stands in for the title until the first run has ended. */
  clear(name) {
    this.run = null;
    this.#showTitle(name);
    this.#showTexts();
    part("lesson-panel").hidden = part("further-panel").hidden = true;
    part("answer").style.removeProperty("min-height");
    this.#showFigures([]);
    this.#showPlayers([]);
    this.#board.start(null);
  }

  /**
   * @param {string} id
   * @param {Results} results
   */
  show(id, results) {
    this.run = { id, results };
    if (!this.isSliding) part("answer").style.removeProperty("min-height");
    this.#showTitle(results.title);
    this.#showTexts();
    part("lesson-panel").hidden = !results.html.lesson;
    part("command-hint").hidden = !results.html.lesson.includes("<code>egtlab ");
    part("further-panel").hidden = !results.html.further;
    this.#showFigures(results.figures);
    this.#showPlayers(results.players);
    this.#board.start(results.game);
  }

  /**
   * Old results can be looked at, but not read, played or clicked.
   * @param {boolean} isCurrent
   */
  setCurrent(isCurrent) {
    if (isCurrent === this.#isCurrent) return;
    this.#isCurrent = isCurrent;
    for (const view of [...this.#figures, ...this.#players]) view.refresh();
  }

  pause() {
    for (const player of this.#players) player.pause();
  }

  /** A click may come just after an edit, before its run has ended. */
  async #waitUntilCurrent() {
    const due = Date.now() + CLICK_PATIENCE_MS;
    while (!this.#isCurrent && Date.now() < due) await new Promise(requestAnimationFrame);
    if (!this.#isCurrent) tell("This chart is old, so no run was started. Click again once it is up to date.");
    return this.#isCurrent;
  }

  #showTexts() {
    // What is folded away waits until it is opened.
    const shown = TEXTS.filter((id) => !part(id).closest("details:not([open])"));
    for (const id of TEXTS) setMarkup(part(id), shown.includes(id) ? (this.run?.results.html[id] ?? "") : "");
  }

  /** @param {string} title */
  #showTitle(title) {
    if (part("title").textContent === title) return;
    part("title").textContent = title;
    document.title = `${title} · egtlab`;
  }

  /** @param {Results["figures"]} figures */
  #showFigures(figures) {
    if (figures.map(({ name }) => name).join() !== this.#figures.map(({ name }) => name).join()) {
      this.#figures = figures.map(({ name }, figure) => {
        /** @param {[number, number]} at */
        const read = (at) => this.#about((id) => ask("read", { id, figure, at }));
        return new FigureView(name, { ...this.#listener, read, waitUntilCurrent: () => this.#waitUntilCurrent() });
      });
      part("figures").replaceChildren(...this.#figures.map((view) => view.element));
    }
    for (const [index, view] of this.#figures.entries()) {
      view.show(figures[index]);
      setMarkup(view.moment, "");
    }
  }

  /** @param {Results["players"]} players */
  #showPlayers(players) {
    if (players.map(({ run }) => run).join() !== this.#players.map(({ run }) => run).join()) {
      this.pause();
      this.#players = players.map((what, index) => new Player(what, (step) => this.#showFrame(index, step)));
      part("players").replaceChildren(...this.#players.map((player) => player.element));
    }
    part("run-panel").hidden = players.length === 0;
    setText(part("run-heading"), players.every(({ isRead }) => isRead) ? "Step by step" : "Over time");
    for (const [index, player] of this.#players.entries()) player.setLength(players[index].steps);
  }

  /**
   * @param {number} player
   * @param {number} step
   */
  async #showFrame(player, step) {
    const frame = await this.#about((id) => ask("frame", { id, player, step }));
    for (const { figure, svg, overlay } of frame?.figures ?? []) {
      if (svg) setMarkup(this.#figures[figure].picture, svg);
      setMarkup(this.#figures[figure].moment, overlay ?? "");
    }
    return frame;
  }

  /**
   * Asks about the current run, and gives null if there is none, or if it is no longer current by the end.
   * @template Answer
   * @param {(id: string) => Promise<Answer>} question
   * @returns {Promise<Answer | null>}
   */
  async #about(question) {
    const run = this.run;
    const isCurrent = () => this.#isCurrent && this.run === run;
    if (!run || !isCurrent()) return null;
    try {
      const answer = await question(run.id);
      return isCurrent() ? answer : null;
    } catch {
      if (isCurrent()) this.#listener.onLost();
      return null;
    }
  }
}
