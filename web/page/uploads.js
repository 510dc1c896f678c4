// Files that are dropped on the page or chosen in a dialog. They stay on this computer.

/** @import { Draft } from "./drafts.js" */
/** @import { Workbench } from "./workbench.js" */

import { toBase64 } from "./bytes.js";
import { byId, part } from "./dom.js";
import { newDraft } from "./drafts.js";
import { ask } from "./engine.js";
import { complain, tell } from "./notice.js";

const MOST_MIB = 16;

/** @param {string} path */
const lastPart = (path) => path.split(/[/\\]/).at(-1);

/**
 * Each file under the names by which the scenario asks for it, and the files that it does not ask for.
 * @param {[name: string, base64: string][]} files
 * @param {string[]} wanted
 */
function match(files, wanted) {
  /** @param {string} name */
  const pathsOf = (name) => wanted.filter((path) => lastPart(path) === name);
  const named = files.flatMap(([name, base64]) =>
    pathsOf(name)
      .slice(0, 1)
      .map((path) => [path, base64]),
  );
  return { named: Object.fromEntries(named), others: files.filter(([name]) => pathsOf(name).length === 0) };
}

/**
 * Data goes to the open scenario if that names it. Anything else opens as a scenario of its own.
 * @param {File[]} chosen
 * @param {Workbench | null} workbench
 * @returns {Promise<Draft | null>}
 */
async function receive(chosen, workbench) {
  if (chosen.reduce((total, file) => total + file.size, 0) > MOST_MIB << 20) {
    throw new Error(`these files are past the page's limit of ${MOST_MIB} MiB; use \`egtlab run\` for them`);
  }
  /** @type {[string, string][]} */
  const files = await Promise.all(chosen.map(async (file) => [file.name, await toBase64(file)]));
  const { named, others } = match(files, workbench?.controls?.files ?? []);
  if (workbench && others.length === 0) {
    workbench.setFiles({ ...workbench.draft.files, ...named });
    return null;
  }
  const [name, bytes] = others.find(([name]) => /\.toml(\.txt)?$/i.test(name)) ?? others[0];
  const opened = await ask("open", { name, bytes });
  const { controls } = await ask("edit", { text: opened.text, edit: null, ranges: {} });
  const found = match(
    files.filter((file) => opened.isBare || file[0] !== name),
    controls?.files ?? [],
  );
  const unused = found.others.map(([other]) => `\`${other}\``).join(", ");
  if (unused) tell(`Only \`${name}\` was opened, because it does not name ${unused}.`);
  return newDraft({ ...opened, files: found.named }, "other");
}

/**
 * @param {() => Workbench | null} current
 * @param {(draft: Draft) => void} onOpen
 */
export function acceptFiles(current, onOpen) {
  /** @param {FileList | null | undefined} list */
  const take = (list) => {
    if (list?.length) receive([...list], current()).then((draft) => draft && onOpen(draft), complain);
  };
  const chooser = byId("chooser", HTMLInputElement);
  part("open").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    take(chooser.files);
    chooser.value = "";
  });
  for (const kind of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("receiving", kind === "dragover");
      if (kind === "drop") take(event.dataTransfer.files);
    });
  }
}
