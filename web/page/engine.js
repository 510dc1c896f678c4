// Asks the engine, wherever it runs.

/** @import { Exchanges, Fault, Options } from "./protocol.js" */

import { Lane } from "./lane.js";
import { toServer } from "./to-server.js";
import { toWorker } from "./to-worker.js";

export const isServed = document.documentElement.dataset.engine === "server";

const connect = isServed ? toServer : toWorker;
// Edits have an engine of their own, so that the controls go on working during a long run.
const [edits, runs] = [new Lane(connect), new Lane(connect)];

class Refusal extends Error {
  /** @param {Fault} fault */
  constructor(fault) {
    super(fault.message);
    this.fault = fault;
  }
}

/**
 * @template {keyof Exchanges} Kind
 * @param {Kind} kind
 * @param {Exchanges[Kind][0]} fields
 * @param {Options} options
 * @returns {Promise<Exchanges[Kind][1]>}
 */
export async function ask(kind, fields, options = {}) {
  const reply = await ("id" in fields ? runs : edits).send({ kind, ...fields }, options);
  if ("ok" in reply) return /** @type {Exchanges[Kind][1]} */ (reply.ok);
  throw new Refusal("error" in reply ? reply.error : { message: "the engine stopped without an answer" });
}

/**
 * Whether the engine gave this error, so that it can still be reached.
 * @param {unknown} error
 */
export const isRefusal = (error) => error instanceof Refusal;

/**
 * @param {unknown} error
 * @returns {Fault}
 */
export function faultOf(error) {
  if (error instanceof Refusal) return error.fault;
  return { message: error instanceof Error ? error.message : String(error) };
}

/**
 * Wraps `work` so that one call runs at a time, and only the latest of those that came meanwhile follows it.
 * @param {() => Promise<void>} work
 * @returns {() => Promise<void>}
 */
export function latestOnly(work) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}
