// Reaches the engine as WebAssembly in workers. A busy worker hears no message, so cancelling replaces it.

/** @import { Options, Reply, Transport } from "./protocol.js" */
/** @typedef {Options & { resolve: (reply: Reply) => void, reject: (cause: Error) => void }} Caller */

// Not compiled while it streams, since that needs a media type which some hosts do not send.
const compiled = fetch("engine.wasm")
  .then((response) => (response.ok ? response.arrayBuffer() : Promise.reject(new Error(response.statusText))))
  .then((bytes) => WebAssembly.compile(bytes))
  .catch((cause) => {
    throw new Error(`the engine could not be loaded (${cause.message}); reload the page, or try a newer browser`);
  });

class Lane {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Caller[]} In the order in which the worker answers them. */
  #callers = [];

  /** @param {WebAssembly.Module} module */
  start(module) {
    if (this.#worker) return this.#worker;
    const worker = new Worker("worker.js");
    worker.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    worker.onerror = (event) => {
      event.preventDefault();
      this.#end(new Error("the browser could not finish this work, probably for lack of memory; use `egtlab run`"));
    };
    worker.postMessage(module);
    this.#worker = worker;
    return worker;
  }

  /** @type {Transport} */
  async send(request, options) {
    const module = await compiled;
    options.signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const caller = { ...options, resolve, reject };
      this.#callers.push(caller);
      options.signal?.addEventListener("abort", () => {
        if (this.#callers.includes(caller)) this.#end(new Error("the work was stopped"));
      });
      this.start(module).postMessage(JSON.stringify(request));
    });
  }

  /** @param {Reply} reply */
  #hear(reply) {
    if ("progress" in reply) this.#callers[0]?.onProgress?.(reply.progress);
    else this.#callers.shift()?.resolve(reply);
  }

  /** @param {Error} cause */
  #end(cause) {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = null;
    for (const caller of this.#callers.splice(0)) caller.reject(cause);
  }
}

// Edits have a worker of their own, so that the controls go on working during a long run.
const [edits, runs] = [new Lane(), new Lane()];
compiled.then(
  (module) => runs.start(module),
  () => {},
);

/** @type {Transport} */
export const send = (request, options) => ("id" in request ? runs : edits).send(request, options);
