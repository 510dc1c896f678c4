// Shows HTML and SVG from the engine, which has escaped the user's text. Nothing else is shown as markup.

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Most of a chart or a sentence stays the same from one run to the next, and what is left in place needs no new
 * layout. That is much of the time between a slider and the screen.
 * @param {Element} target
 * @param {string} markup
 */
export function setMarkup(target, markup) {
  if (shown.get(target) === markup) return;
  shown.set(target, markup);
  const template = document.createElement("template");
  template.innerHTML = markup;
  patchChildren(target, template.content);
}

/** @type {(target: Node, model: Node) => void} */
function patchChildren(target, model) {
  const [old, fresh] = [[...target.childNodes], [...model.childNodes]];
  // Whatever is added or removed in the middle must not shift the equal nodes at the end, such as a chart's labels.
  let end = null;
  while (old.length > 0 && old.at(-1)?.isEqualNode(fresh.at(-1) ?? null)) {
    end = old.pop() ?? null;
    fresh.pop();
  }
  for (const [index, node] of fresh.entries()) {
    if (index < old.length) patch(old[index], node);
    else target.insertBefore(node, end);
  }
  for (const node of old.slice(fresh.length)) node.remove();
}

/** @type {(node: ChildNode, model: ChildNode) => void} */
function patch(node, model) {
  if (node.isEqualNode(model)) return;
  if (node instanceof Text && model instanceof Text) node.data = model.data;
  else if (node instanceof Element && model instanceof Element && haveOneShape(node, model)) {
    for (const { name, value } of model.attributes) {
      if (node.getAttribute(name) !== value) node.setAttribute(name, value);
    }
    patchChildren(node, model);
  } else node.replaceWith(model);
}

/** @type {(a: Element, b: Element) => boolean} */
const haveOneShape = (a, b) => a.tagName === b.tagName && a.getAttributeNames().join() === b.getAttributeNames().join();
