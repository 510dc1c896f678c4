// The scenarios that are open in this tab's history. The address follows an edit after a moment, but a draft is
// stored at once, so that even an immediate reload or Back loses nothing.

/** @import { Linked } from "./link.js" */
/**
 * @typedef {object} Origin
 * @property {string} id
 * @property {string} original  The text that Reset goes back to.
 * @property {string[]} past  The texts for Undo and for Redo, the nearest last.
 * @property {string[]} future
 * @property {"lesson" | "home" | "other"} source
 * @typedef {Linked & Origin} Draft
 */

const PREFIX = "egtlab-draft-";
const FILES_PREFIX = "egtlab-files-";
/** So many steps of Undo outlast a reload, if their texts are not longer than this. */
const [STEPS_STORED, LONGEST_STORED] = [8, 50_000];

/** @type {Map<string, Draft>} Also those that are too large for the browser to store. */
const inMemory = new Map();

/** A name that no other draft or run has. */
export const freshId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * @param {Pick<Linked, "name" | "text"> & Partial<Linked>} scenario
 * @param {Draft["source"]} source
 * @returns {Draft}
 */
export function newDraft({ name, text, files = {}, ranges = {} }, source) {
  return { id: freshId(), name, text, files, ranges, original: text, past: [], future: [], source };
}

/** @param {Draft} draft */
export const isEdited = (draft) => draft.text !== draft.original || Object.keys(draft.files).length > 0;

/**
 * @param {string} key
 * @param {object} value
 */
function store(key, value) {
  return stored((storage) => {
    storage.setItem(key, JSON.stringify(value));
    return true;
  });
}

/** @param {Draft} draft */
export function save(draft) {
  inMemory.set(draft.id, draft);
  /** @param {string[]} texts */
  const recent = (texts) => texts.slice(-STEPS_STORED).filter((text) => text.length <= LONGEST_STORED);
  // An older text would win over the address, which has the newer one.
  if (!store(PREFIX + draft.id, { ...draft, files: {}, past: recent(draft.past), future: recent(draft.future) }))
    stored((storage) => storage.removeItem(PREFIX + draft.id));
}

/**
 * Says whether they will outlast a reload.
 * @param {Draft} draft
 */
export function saveFiles(draft) {
  stored((storage) => storage.removeItem(FILES_PREFIX + draft.id));
  return store(FILES_PREFIX + draft.id, draft.files);
}

/**
 * A browser may forbid the storage altogether.
 * @template Value
 * @param {(storage: Storage) => Value} use
 */
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

/**
 * @param {string} id
 * @returns {Draft | undefined}
 */
export function load(id) {
  /** @param {string} prefix */
  const read = (prefix) => stored((storage) => JSON.parse(storage.getItem(prefix + id) ?? "null"));
  const draft = read(PREFIX);
  return inMemory.get(id) ?? (draft ? { ...draft, files: read(FILES_PREFIX) ?? {} } : undefined);
}

export function editedDrafts() {
  const keys = stored(Object.keys) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return [...new Set([...inMemory.keys(), ...ids])].flatMap((id) => load(id) ?? []).filter(isEdited);
}
