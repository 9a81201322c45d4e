// Talking to the server.

const RETRY_MILLISECONDS = 1000;

/** The server could not be reached, as opposed to refusing. */
export class Unreachable extends Error {}

export async function call(method, path, query = {}, body = undefined) {
  let response;
  try {
    response = await fetch(`api/${path}?${new URLSearchParams(query)}`, { method, body });
  } catch {
    throw new Unreachable("The server cannot be reached.");
  }
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? `The server failed (${response.status}).`);
  return answer;
}

/** A WebSocket of JSON messages that reconnects until it is closed. */
export class Channel {
  #socket;
  #retry;

  constructor(path, { onMessage, onLost }) {
    const connect = () => {
      this.#socket = new WebSocket(new URL(`api/${path}`, location.href.replace(/^http/, "ws")));
      this.#socket.onmessage = (message) => onMessage(JSON.parse(message.data));
      this.#socket.onclose = () => {
        onLost();
        this.#retry = setTimeout(connect, RETRY_MILLISECONDS);
      };
    };
    connect();
  }

  get open() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  send(message) {
    this.#socket.send(message);
  }

  close() {
    clearTimeout(this.#retry);
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }
}
