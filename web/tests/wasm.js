// The engine's WebAssembly, called without a browser.

import { readFileSync } from "node:fs";

export function loadEngine(path) {
  let answer;
  const bytesAt = (address, length) => new Uint8Array(engine.memory.buffer, address >>> 0, length);
  const worker = {
    progress() {},
    reply(address, length) {
      answer = JSON.parse(new TextDecoder().decode(bytesAt(address, length)));
    },
  };
  const engine = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(path)), { worker }).exports;
  return (request) => {
    const bytes = new TextEncoder().encode(JSON.stringify(request));
    bytesAt(engine.egtlab_reserve(bytes.length), bytes.length).set(bytes);
    engine.egtlab_answer();
    if (answer.error) throw new Error(answer.error.message);
    return answer.ok;
  };
}
