// A scenario in the part of an address after the #, which a browser never sends to a server.

/** @import { Range, Scenario } from "./protocol.js" */
/** @typedef {Scenario & { ranges: Record<string, Range> }} Linked */

import { fromBase64, toBase64 } from "./bytes.js";

const FORMAT = 1;
/** In base 64. Chat and mail programs break much longer links. */
const MOST_FILE_CHARACTERS = 140_000;
const MOST_UNPACKED_BYTES = 8 << 20;

/** @param {Scenario} scenario */
export const fitsInLink = ({ files }) =>
  Object.values(files).reduce((total, file) => total + file.length, 0) <= MOST_FILE_CHARACTERS;

/** @param {Linked} linked */
export async function pack(linked) {
  const { name, text, ranges } = linked;
  const json = new Blob([JSON.stringify({ name, text, ranges, files: fitsInLink(linked) ? linked.files : {} })]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).blob();
  const safe = (await toBase64(packed)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#format=${FORMAT}&scenario=${safe}`;
}

/**
 * @param {URLSearchParams} fields
 * @returns {Promise<Linked>}
 */
export async function unpack(fields) {
  const format = Number(fields.get("format"));
  if (format > FORMAT) throw new Error(`this link has format ${format}, from a newer egtlab; open it with that one`);
  const linked = await inflate(fields.get("scenario") ?? "")
    .then(JSON.parse)
    .catch(() => null);
  if (format !== FORMAT || !isLinked(linked)) {
    throw new Error(
      "this link is damaged or too large; it may have been cut short, so ask for the whole link or the file",
    );
  }
  return { name: linked.name, text: linked.text, files: linked.files, ranges: linked.ranges };
}

/** @param {string} packed */
async function inflate(packed) {
  const bytes = new Blob([fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/"))]);
  let total = 0;
  const limit = new TransformStream({
    transform(piece, stream) {
      total += piece.length;
      if (total > MOST_UNPACKED_BYTES) throw new RangeError("too large");
      stream.enqueue(piece);
    },
  });
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text();
}

/** @type {(value: unknown) => value is Record<string, unknown>} */
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * @param {unknown} value
 * @returns {value is Linked}
 */
function isLinked(value) {
  if (!isRecord(value) || !isRecord(value.files) || !isRecord(value.ranges)) return false;
  /** @param {unknown} range */
  const isRange = (range) => isRecord(range) && [range.from, range.to, range.step].every(Number.isFinite);
  const texts = [value.name, value.text, ...Object.values(value.files)];
  return texts.every((text) => typeof text === "string") && Object.values(value.ranges).every(isRange);
}
