// A number box and a slider for each parameter.

/** @import { Controls, Parameter } from "./protocol.js" */
/** @import { Editing } from "./workbench.js" */

import { byId, element, setText, showValue } from "./dom.js";
import { tell } from "./notice.js";

class Row {
  /**
   * @param {string} name
   * @param {number} index
   * @param {Editing} edit
   */
  constructor(name, index, edit) {
    const [id, control] = [`parameter-${index}`, `parameters.${name}`];
    this.name = name;
    this.about = element("span", { class: "about", id: `${id}-about` });
    this.note = element("p", { class: "hint" });
    this.ends = [element("span", { class: "end" }), element("span", { class: "end" })];
    const described = { "aria-describedby": this.about.id };
    this.box = element("input", {
      id,
      "data-control": control,
      autocomplete: "off",
      autocapitalize: "off",
      ...described,
    });
    this.slider = element("input", {
      type: "range",
      "data-control": `slider.${name}`,
      "aria-label": name,
      ...described,
    });
    this.track = element("div", { class: "track" }, this.ends[0], this.slider, this.ends[1]);
    const label = element("label", { for: id }, name);
    this.element = element("div", { class: "parameter" }, label, this.about, this.box, this.track, this.note);

    /** @type {(input: HTMLInputElement, isTyping: boolean) => Promise<boolean>} */
    const send = ({ value, dataset }, isTyping) =>
      edit({ kind: "parameter", name, value }, { control: dataset.control, isTyping });
    this.slider.addEventListener("input", () => send(this.slider, false));
    this.box.addEventListener("input", () => send(this.box, true));
    this.box.addEventListener("keydown", (event) => {
      if (this.track.hidden || !["ArrowUp", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      this.slider.stepUp(event.key === "ArrowUp" ? 1 : -1);
      send(this.slider, false);
    });
  }

  /**
   * @param {Parameter} parameter
   * @param {Set<string>} inUse
   */
  show({ about, text, value, range, note }, inUse) {
    setText(this.about, about);
    setText(this.note, note ?? "");
    this.note.hidden = !note;
    this.track.hidden = !range;
    this.element.classList.toggle("formula", Boolean(note));
    showValue(this.box, text, inUse);
    if (!range) return;
    [this.slider.min, this.slider.max, this.slider.step] = [range.from, range.to, range.step].map(String);
    setText(this.ends[0], this.slider.min);
    setText(this.ends[1], this.slider.max);
    this.slider.setAttribute("aria-valuetext", text);
    if (!inUse.has(this.slider.dataset.control ?? "")) this.slider.value = String(value);
  }
}

export class Parameters {
  #list = byId("parameters", HTMLFieldSetElement);
  #remark = element("p", { class: "hint" });
  /** @type {Row[]} */
  #rows = [];
  #edit;

  /** @param {Editing} edit */
  constructor(edit) {
    this.#edit = edit;
    this.#list.append(this.#remark);
    byId("new-parameter-form", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.#add(byId("new-parameter-name", HTMLInputElement));
    });
  }

  /** @param {HTMLInputElement} input */
  async #add(input) {
    const name = input.value.trim();
    const row = () => this.#rows.find((row) => row.name === name);
    if (row()) tell(`There is a parameter \`${name}\` already.`);
    else if (!(await this.#edit({ kind: "parameter", name, value: "1" }))) return;
    input.value = "";
    byId("new-parameter", HTMLDetailsElement).open = false;
    row()?.box.focus();
    row()?.box.select();
  }

  /**
   * @param {Controls | null} controls  While the text is not TOML, the last ones stay but are switched off.
   * @param {Set<string>} inUse
   */
  show(controls, inUse) {
    this.#list.disabled = !controls;
    if (!controls) return;
    const { parameters, unlisted } = controls;
    if (parameters.map(({ name }) => name).join("\n") !== this.#rows.map(({ name }) => name).join("\n")) {
      this.#rows = parameters.map(({ name }, index) => new Row(name, index, this.#edit));
      this.#list.replaceChildren(...this.#rows.map((row) => row.element), this.#remark);
    }
    for (const [index, parameter] of parameters.entries()) this.#rows[index].show(parameter, inUse);
    const remark = unlisted > 0 ? `${unlisted} more are in the scenario's text.` : "This scenario has no parameters.";
    setText(this.#remark, remark);
    this.#remark.hidden = parameters.length > 0 && unlisted === 0;
  }

  clear() {
    this.#rows = [];
    this.#list.replaceChildren(this.#remark);
    this.#remark.hidden = true;
  }
}
