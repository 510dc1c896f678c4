// The scenario, the charts, the tables and the report, as files.

/** @import { Results, Scenario } from "./protocol.js" */

import { fromBase64 } from "./bytes.js";
import { button, element } from "./dom.js";
import { ask } from "./engine.js";

/** As in the PNG files of the command line. */
const PIXELS_PER_POINT = 2;
const KEEP_ADDRESS_MS = 60_000;
const GROUPS = { Report: /^report\./, Charts: /\.(svg|png|pdf|gif)$/, Tables: /./ };

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
function offer(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_ADDRESS_MS);
}

/**
 * The engine in WebAssembly leaves out its painter, which the browser has anyway.
 * @param {BlobPart} svg
 * @returns {Promise<Blob>}
 */
async function paint(svg) {
  const image = element("img", { src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = element("canvas");
  [canvas.width, canvas.height] = [PIXELS_PER_POINT * image.width, PIXELS_PER_POINT * image.height];
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve, reject) => {
    canvas.toBlob((png) =>
      png ? resolve(png) : reject(new Error("the browser could not paint this chart; take its SVG")),
    );
  });
}

/**
 * @param {{ id: string, results: Results }} run
 * @param {string} scenarioName
 * @param {string} file
 */
export async function download({ id, results }, scenarioName, file) {
  const isPainted = !results.files.includes(file);
  const bytes = fromBase64(await ask("file", { id, name: isPainted ? file.replace(/png$/, "svg") : file }));
  offer(`${scenarioName}-${file}`, isPainted ? await paint(bytes) : bytes);
}

/**
 * @param {Scenario} scenario
 * @param {Results | null} results  Null unless they are current.
 * @param {(file: string) => void} onDownload
 */
export function downloadMenu(scenario, results, onDownload) {
  /** @type {(title: string, items: HTMLElement[]) => HTMLElement[]} */
  const group = (title, items) => (items.length > 0 ? [element("h2", {}, title), ...items] : []);
  const own = `${scenario.name}.toml`;
  const data = Object.entries(scenario.files).map(([name, base64]) =>
    button(name, () => offer(name, fromBase64(base64))),
  );
  const menu = group("Scenario", [button(own, () => offer(own, scenario.text)), ...data]);
  if (!results)
    return [...menu, element("p", { class: "hint" }, "The results can be downloaded once they are up to date.")];
  const pictures = results.files.filter((file) => file.endsWith(".svg")).map((file) => file.replace(/svg$/, "png"));
  const left = new Set([...results.files, ...pictures].sort());
  for (const [title, pattern] of Object.entries(GROUPS)) {
    const files = [...left].filter((file) => pattern.test(file) && left.delete(file));
    menu.push(
      ...group(
        title,
        files.map((file) => button(file, () => onDownload(file))),
      ),
    );
  }
  return menu;
}
