// Reaches the native engine of `egtlab serve`. A socket is much quicker than a request for each move of a slider.

/** @import { Connect } from "./protocol.js" */

const GONE =
  "egtlab does not answer. If it was stopped, download the scenario to keep your edits, and start `egtlab serve` again";

/** @type {Connect} */
export function toServer(onMessage, onLost) {
  const socket = new WebSocket(new URL("engine", location.href).href.replace(/^http/, "ws"));
  socket.onmessage = ({ data }) => onMessage(data);
  socket.onclose = () => onLost(new Error(GONE));
  return new Promise((resolve) => {
    socket.onopen = () => resolve({ post: (text) => socket.send(text), close: () => socket.close() });
  });
}
