// Runs the engine's WebAssembly. The first message is the compiled module, and each later one is a request.

/**
 * What `src/live/worker.rs` exports. Addresses arrive as signed numbers.
 * @typedef {{ memory: WebAssembly.Memory, egtlab_reserve(length: number): number, egtlab_answer(): void }} Engine
 */

const PROGRESS_INTERVAL_MS = 100;

/** @type {Engine} */
let engine;
let progressDue = 0;

/** @type {(address: number, length: number) => Uint8Array} */
const bytesAt = (address, length) => new Uint8Array(engine.memory.buffer, address >>> 0, length >>> 0);
/** @type {(address: number, length: number) => string} */
const textAt = (address, length) => new TextDecoder().decode(bytesAt(address, length));

const worker = {
  /** @type {(task: number, length: number, done: number, total: number) => void} */
  progress(task, length, done, total) {
    if (Date.now() < progressDue) return;
    progressDue = Date.now() + PROGRESS_INTERVAL_MS;
    postMessage(JSON.stringify({ progress: { task: textAt(task, length), done, total } }));
  },
  /** @type {(answer: number, length: number) => void} */
  reply: (answer, length) => postMessage(textAt(answer, length)),
};

/** @param {MessageEvent<WebAssembly.Module | string>} message */
self.onmessage = ({ data }) => {
  if (typeof data !== "string") {
    engine = /** @type {Engine} */ (new WebAssembly.Instance(data, { worker }).exports);
    return;
  }
  const request = new TextEncoder().encode(data);
  bytesAt(engine.egtlab_reserve(request.length), request.length).set(request);
  progressDue = Date.now() + PROGRESS_INTERVAL_MS;
  engine.egtlab_answer();
};
