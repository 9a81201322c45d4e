// Talking to the server.

const RETRY_MILLISECONDS = 1000;
const UNAUTHORISED = 401;
export const GONE = 404;
export const CHOPPY = 422;

/** The request did not get through, so it is worth sending again. */
export class Unreachable extends Error {}

/** The server read the request and said no. */
export class Refused extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const beforeRetrying = () => new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));

/** How a query names a gesture. The identifier still finds it after a rename. */
export const naming = ({ name, id }, key = "gesture") => ({ [key]: name, ...(id && { gesture_id: id }) });

export async function call(method, path, query = {}, body = undefined) {
  let response;
  try {
    response = await fetch(`api/${path}?${new URLSearchParams(query)}`, { method, body });
  } catch {
    throw new Unreachable("The server cannot be reached.");
  }
  if (response.status === UNAUTHORISED) throw new Unreachable("The server has a new token.");
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Refused(answer.error ?? `The server failed (${response.status}).`, response.status);
  return answer;
}

/** "gone", "locked", or null if the server would let this page in. A failed WebSocket does not say which. */
async function trouble() {
  const response = await fetch("./", { method: "HEAD", cache: "no-store" }).catch(() => null);
  return response?.status === UNAUTHORISED ? "locked" : response?.ok ? null : "gone";
}

/** A WebSocket of JSON messages that reconnects until it is closed. */
export class Channel {
  #socket;
  #closed = false;

  constructor(path, { onMessage, onLost }) {
    const connect = () => {
      this.#socket = new WebSocket(new URL(`api/${path}`, location.href.replace(/^http/, "ws")));
      this.#socket.onmessage = (message) => onMessage(JSON.parse(message.data));
      this.#socket.onclose = async () => {
        // Browsers hold a WebSocket back longer after each failure, so it waits until it can succeed.
        let why = (await trouble()) ?? "gone";
        while (why && !this.#closed) {
          onLost(why);
          await beforeRetrying();
          why = await trouble();
        }
        if (!this.#closed) connect();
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
    this.#closed = true;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }
}
