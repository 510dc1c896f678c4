// A line to one engine, which answers its requests in order. A busy engine is cancelled by hanging up.

/** @import { Connect, Line, Options, Reply } from "./protocol.js" */
/** @typedef {Options & { resolve: (reply: Reply) => void, reject: (cause: Error) => void }} Caller */

/** The server takes no more. */
const MOST_REQUEST_MIB = 24;

export class Lane {
  #connect;
  /** @type {Promise<Line> | null} */
  #line = null;
  /** @type {Caller[]} */
  #callers = [];

  /** @param {Connect} connect */
  constructor(connect) {
    this.#connect = connect;
    this.#open();
  }

  /**
   * Gives the last reply, and rejects if the line is lost or the signal is aborted.
   * @param {object} request
   * @param {Options} options
   * @returns {Promise<Reply>}
   */
  send(request, options) {
    return new Promise((resolve, reject) => {
      const [text, caller] = [JSON.stringify(request), { ...options, resolve, reject }];
      if (text.length > MOST_REQUEST_MIB << 20) {
        throw new Error(
          `the scenario and its files are past the page's limit of ${MOST_REQUEST_MIB} MiB; use \`egtlab run\``,
        );
      }
      this.#callers.push(caller);
      options.signal?.addEventListener("abort", () => {
        if (this.#callers.includes(caller)) this.#hangUp(new Error("the work was stopped"));
      });
      this.#open().then((line) => this.#callers.includes(caller) && line.post(text), reject);
    });
  }

  #open() {
    if (this.#line) return this.#line;
    /** @param {Error} cause */
    const onLost = (cause) => this.#line === line && this.#hangUp(cause);
    const line = this.#connect((text) => this.#line === line && this.#hear(JSON.parse(text)), onLost);
    line.catch(onLost);
    this.#line = line;
    return line;
  }

  /** @param {Reply} reply */
  #hear(reply) {
    if ("progress" in reply) this.#callers[0]?.onProgress?.(reply.progress);
    else this.#callers.shift()?.resolve(reply);
  }

  /** @param {Error} cause */
  #hangUp(cause) {
    this.#line?.then(
      (line) => line.close(),
      () => {},
    );
    this.#line = null;
    for (const caller of this.#callers.splice(0)) caller.reject(cause);
  }
}
