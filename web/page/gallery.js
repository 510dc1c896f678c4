// The lessons by topic, and the scenarios that were changed in this tab.

/** @import { Draft } from "./drafts.js" */
/** @import { Lesson } from "./protocol.js" */

import { button, byId, element, part } from "./dom.js";
import { editedDrafts } from "./drafts.js";
import { ask } from "./engine.js";

const search = byId("search", HTMLInputElement);

/** @param {Lesson} lesson */
function card({ name, title, question }) {
  const text = [element("h3", {}, title), element("p", {}, question), element("code", {}, name)];
  return element("li", {}, element("a", { href: `#lesson=${name}` }, ...text));
}

/** @type {(title: string, kind: string, items: HTMLElement[]) => HTMLElement} */
const topic = (title, kind, items) =>
  element("section", {}, element("h2", {}, title), element("ul", { class: kind }, ...items));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const sections = [...part("topics").querySelectorAll("section")];
  for (const section of sections) {
    const items = [...section.querySelectorAll("li")];
    for (const item of items) {
      const text = `${section.firstChild?.textContent} ${item.textContent}`.toLowerCase();
      item.hidden = !words.every((word) => text.includes(word));
    }
    section.hidden = items.every((item) => item.hidden);
  }
  part("no-match").hidden = sections.some((section) => !section.hidden);
}

/** @param {(draft: Draft) => void} onResume */
export async function fillGallery(onResume) {
  const topics = (await ask("lessons", {})).map(({ title, lessons }) => topic(title, "cards", lessons.map(card)));
  const drafts = editedDrafts().map((draft) =>
    element(
      "li",
      {},
      button(draft.name, () => onResume(draft)),
    ),
  );
  part("topics").replaceChildren(
    ...(drafts.length > 0 ? [topic("Changed in this tab", "drafts", drafts)] : []),
    ...topics,
  );
  filter();
}

search.addEventListener("input", filter);
