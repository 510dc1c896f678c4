// The payoff matrix as a grid, in which strategies can be added, renamed and removed.

/** @import { Controls, Grid, Matrix, Side } from "./protocol.js" */
/** @import { Editing } from "./workbench.js" */

import { button, byId, element, firstClickOnly, part, setText, showValue } from "./dom.js";

const PLAIN = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
const NOUNS = { strategies: "strategy", rows: "row", columns: "column" };
const LEAST_CHARACTERS = 3;

/** @type {(grid: Grid, side: Side) => string[]} */
const namesOf = (grid, side) => (side === "columns" ? (grid.columns ?? []) : grid.rows);

/** @type {(grid: Grid, matrix: Matrix) => string} */
function captionOf(grid, { key }) {
  if (!grid.columns) return "What the row earns against the column";
  return key === "payoffs" ? "What the row player earns" : "What the column player earns";
}

/** @param {HTMLInputElement} input */
function fit(input) {
  input.style.minWidth = `${Math.max(input.value.length, LEAST_CHARACTERS) + (input.dataset.side ? 1.5 : 1)}ch`;
}

export class PayoffGrid {
  #fields = byId("grid", HTMLFieldSetElement);
  #edit;
  /** What the elements were built for. They are kept while it holds, so that the focus stays. */
  #shape = "";
  /** @type {((grid: Grid, inUse: Set<string>) => void)[]} */
  #updates = [];

  /** @param {Editing} edit */
  constructor(edit) {
    this.#edit = edit;
  }

  /**
   * @param {Controls | null} controls
   * @param {Set<string>} inUse
   */
  show(controls, inUse) {
    this.#fields.disabled = !controls;
    if (!controls) return;
    const { grid } = controls;
    part("grid-panel").hidden = !grid;
    if (!grid) return;
    const shape = [grid.rows.length, grid.columns?.length, grid.matrices.length, grid.isResizable].join();
    if (shape !== this.#shape) this.#build(grid);
    this.#shape = shape;
    for (const update of this.#updates) update(grid, inUse);
  }

  clear() {
    this.#shape = "";
    part("grid-panel").hidden = true;
  }

  /** @param {Grid} grid */
  #build(grid) {
    this.#updates = [];
    /** @type {Side[]} */
    const sides = grid.columns ? ["rows", "columns"] : ["strategies"];
    const tables = grid.matrices.map((_, index) => element("div", { class: "sheet" }, this.#table(grid, index)));
    const adders = sides.map((side) =>
      button(
        `Add a ${NOUNS[side]}`,
        firstClickOnly(() => this.#add(side)),
        { "data-adds": side },
      ),
    );
    this.#fields.replaceChildren(...tables, element("div", { class: "adders" }, ...(grid.isResizable ? adders : [])));
  }

  /**
   * The names are edited in the first table only.
   * @param {Grid} grid
   * @param {number} index
   */
  #table(grid, index) {
    const matrix = grid.matrices[index];
    /** @type {[Side, Side]} */
    const [down, across] = grid.columns ? ["rows", "columns"] : ["strategies", "strategies"];
    /** @type {(scope: string, side: Side, place: number, isEdited: boolean) => HTMLElement} */
    const heading = (scope, side, place, isEdited) =>
      element("th", { scope }, isEdited ? this.#name(grid, side, place) : this.#label(side, place));
    const columns = namesOf(grid, across).map((_, place) =>
      heading("col", across, place, index === 0 && across !== down),
    );
    const rows = matrix.cells.map((cells, row) => {
      const inputs = cells.map((_, column) => element("td", {}, this.#cell(matrix.key, index, row, column)));
      return element("tr", {}, heading("row", down, row, index === 0), ...inputs);
    });
    const head = element("thead", {}, element("tr", {}, element("td"), ...columns));
    return element("table", {}, element("caption", {}, captionOf(grid, matrix)), head, element("tbody", {}, ...rows));
  }

  /** @type {(side: Side, index: number) => HTMLElement} */
  #label(side, index) {
    const label = element("span");
    this.#updates.push((grid) => setText(label, namesOf(grid, side)[index]));
    return label;
  }

  /** @type {(grid: Grid, side: Side, index: number) => HTMLElement} */
  #name(grid, side, index) {
    const control = `${side}.${index}`;
    const input = element("input", {
      ...PLAIN,
      "data-side": side,
      "data-control": control,
      "aria-label": `Name of ${NOUNS[side]} ${index + 1}`,
    });
    /** @param {boolean} isTentative */
    const rename = (isTentative) =>
      this.#edit({ kind: "rename", side, index, name: input.value }, { control, isTentative, isTyping: true });
    input.addEventListener("input", () => {
      fit(input);
      rename(true);
    });
    // A name that is blank or taken is refused aloud only once the typing is over.
    input.addEventListener("change", () => input.value.trim() === input.dataset.shown || rename(false));
    const remove = button(
      "×",
      firstClickOnly(() => this.#remove(side, index)),
      { class: "quiet" },
    );
    remove.hidden = !grid.isResizable || namesOf(grid, side).length === 1;
    this.#updates.push((current, inUse) => {
      const name = namesOf(current, side)[index];
      showValue(input, name, inUse);
      fit(input);
      remove.title = `Remove ${name}`;
      remove.setAttribute("aria-label", remove.title);
    });
    return element("div", { class: "name" }, remove, input);
  }

  /** @type {(matrix: string, index: number, row: number, column: number) => HTMLElement} */
  #cell(matrix, index, row, column) {
    const control = `${matrix}.${row}.${column}`;
    const input = element("input", { ...PLAIN, "data-control": control });
    input.addEventListener("input", () => {
      this.#edit({ kind: "cell", matrix, row, column, value: input.value }, { control, isTyping: true });
    });
    // As in a spreadsheet, what is typed replaces the cell.
    input.addEventListener("focus", () => input.select());
    this.#updates.push((grid, inUse) => {
      const pair = `${grid.rows[row]} against ${(grid.columns ?? grid.rows)[column]}`;
      input.setAttribute("aria-label", grid.columns ? `${captionOf(grid, grid.matrices[index])}: ${pair}` : pair);
      showValue(input, grid.matrices[index].cells[row][column], inUse);
      fit(input);
    });
    return input;
  }

  /** @param {Side} side */
  async #add(side) {
    if (!(await this.#edit({ kind: "add", side }))) return;
    const name = [...this.#fields.querySelectorAll("input")].findLast((input) => input.dataset.side === side);
    name?.focus();
    name?.select();
  }

  /** @type {(side: Side, index: number) => Promise<void>} */
  async #remove(side, index) {
    await this.#edit({ kind: "remove", side, index });
    [...this.#fields.querySelectorAll("button")].find((adder) => adder.dataset.adds === side)?.focus();
  }
}
