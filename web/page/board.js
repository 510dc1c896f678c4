// A small board game, played against the solver. The engine knows the rules and the values; this keeps the moves.

/** @import { Move, Turn, Worth } from "./protocol.js" */
/** @typedef {{ turn: Turn, reply: Move | null, isSolvers: boolean }} Stop  `reply` is the solver's move that led to it. */

import { byId, element, firstClickOnly, part, setText } from "./dom.js";

/** @type {Record<string, string | undefined>} */
const SYMBOLS = { ".": "", "#": "■", "|": "┃" };
/** @type {Record<string, string | undefined>} */
const HELP = {
  ".": "Click a free cell to play there.",
  "#": "Click a square to eat it, with all squares below it and to its right.",
  "|": "Click a match to take it, with all matches to its right.",
};
const FINAL = { win: "You win.", draw: "The game is a draw.", loss: "The solver wins." };
const FOR_OPPONENT = /** @type {const} */ ({ win: "loss", draw: "draw", loss: "win" });

/** @param {Worth} worth */
function prospect({ outcome, plies }) {
  if (outcome === "draw") return "you draw";
  return `you ${outcome === "win" ? "win" : "lose"} after ${plies} ${plies === 1 ? "move" : "moves"}`;
}

/** @param {Stop} stop */
function status({ turn, reply, isSolvers }) {
  const opening = reply ? `The solver chose to ${reply.action}. ` : "";
  if (!turn.best) return opening + FINAL[isSolvers ? FOR_OPPONENT[turn.value.outcome] : turn.value.outcome];
  const outlook = byId("show-values", HTMLInputElement).checked ? ` With best play, ${prospect(turn.value)}.` : "";
  return `${opening}It is your move.${outlook}`;
}

export class BoardView {
  /** @type {Stop[]} Each time that the game has waited for the reader, or has ended. */
  #stops = [];
  #isWaiting = false;
  #fetchTurn;

  /** @param {(position: number) => Promise<Turn | null>} fetchTurn  Gives null if the results are not current. */
  constructor(fetchTurn) {
    this.#fetchTurn = fetchTurn;
    part("take-back").addEventListener("click", () => this.#goBackTo(this.#stops.length - 1));
    part("new-game").addEventListener("click", () => this.#goBackTo(1));
    part("swap").addEventListener("click", () => this.#play(null));
    part("show-values").addEventListener("change", () => this.#show());
  }

  /** @param {Turn | null} turn  A run with the same start, as after a resize, leaves the game as it stands. */
  start(turn) {
    part("game").hidden = !turn;
    if (turn && JSON.stringify(turn) === JSON.stringify(this.#stops[0]?.turn)) return;
    setText(part("game-help"), HELP[turn?.rows.join("").match(/[.#|]/)?.[0] ?? ""] ?? "");
    this.#stops = turn ? [{ turn, reply: null, isSolvers: false }] : [];
    this.#show();
  }

  /** @param {number} count */
  #goBackTo(count) {
    this.#stops = this.#stops.slice(0, Math.max(count, 1));
    this.#show();
  }

  /** @param {Move | null} move  With none, the players change sides. */
  async #play(move) {
    const stops = this.#stops;
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    const faced = move ? await this.#fetchTurn(move.next) : stops.at(-1)?.turn;
    const reply = faced?.best ?? null;
    const turn = reply ? await this.#fetchTurn(reply.next) : move && faced;
    this.#isWaiting = false;
    if (!turn || stops !== this.#stops) return;
    const hadFocus = part("board").contains(document.activeElement);
    stops.push({ turn, reply, isSolvers: !reply });
    this.#show();
    if (hadFocus) part("game-status").focus({ preventScroll: true });
  }

  #show() {
    const stop = this.#stops.at(-1);
    if (!stop) return;
    const cells = (/** @type {string} */ marks, /** @type {number} */ row) =>
      element("div", {}, ...[...marks].map((mark, column) => this.#cell(stop, mark, row, column)));
    part("board").replaceChildren(...stop.turn.rows.map(cells));
    setText(part("game-status"), status(stop));
    part("game-key").hidden = !byId("show-values", HTMLInputElement).checked;
    part("swap").ariaDisabled = String(!stop.turn.best);
    part("take-back").ariaDisabled = part("new-game").ariaDisabled = String(this.#stops.length === 1);
  }

  /** @type {(stop: Stop, mark: string, row: number, column: number) => HTMLElement} */
  #cell({ turn, reply }, mark, row, column) {
    const isHere = (/** @type {Move | null} */ move) => move?.row === row && move.column === column;
    const [move, symbol] = [turn.moves.find(isHere), SYMBOLS[mark] ?? mark];
    if (!move) return element("span", { class: `cell ${mark === " " ? "gone" : isHere(reply) ? "last" : ""}` }, symbol);
    const cell = element("button", { type: "button", class: "cell", "aria-label": move.action }, symbol);
    if (byId("show-values", HTMLInputElement).checked) {
      cell.classList.add(move.value.outcome);
      cell.append(element("small", {}, `${move.value.outcome} ${move.value.plies ?? ""}`));
      cell.ariaLabel = `${move.action}: ${prospect(move.value)}`;
    }
    cell.title = move.action;
    cell.addEventListener(
      "click",
      firstClickOnly(() => this.#play(move)),
    );
    return cell;
  }
}
