// Reaches the engine as WebAssembly in a worker.

/** @import { Connect } from "./protocol.js" */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

// Not compiled while it streams, since that needs a media type which some hosts do not send.
const compile = () =>
  fetch("engine.wasm")
    .then((response) => (response.ok ? response.arrayBuffer() : Promise.reject(new Error(response.statusText))))
    .then((bytes) => WebAssembly.compile(bytes))
    .catch((cause) => {
      throw new Error(`the engine could not be loaded (${cause.message}); reload the page, or try a newer browser`);
    });

/** @type {Connect} */
export async function toWorker(onMessage, onLost) {
  compiled ??= compile();
  const module = await compiled;
  const worker = new Worker("worker.js");
  worker.onmessage = ({ data }) => onMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    onLost(new Error("the browser could not finish this work, probably for lack of memory; use `egtlab run`"));
  };
  worker.postMessage(module);
  return { post: (text) => worker.postMessage(text), close: () => worker.terminate() };
}
