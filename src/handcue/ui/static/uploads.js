// Takes on their way to the server. One that cannot be delivered is kept and sent again.

import { CHOPPY, Unreachable, beforeRetrying, call, naming } from "./api.js";
import { refuse } from "./refusals.js";

export class Uploads {
  /** Each unconfirmed take, oldest first. */
  pending = [];
  #unsaved = []; // where refused recordings are listed
  #count = 0;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    addEventListener("beforeunload", (event) => {
      if (this.pending.length || this.#unsaved.some((item) => item.isConnected)) event.preventDefault();
    });
  }

  /**
   * A take is `{gesture, name, body}`, and may have more for the `query`, and an `onSaved`.
   * A recording also has `recordAgain`.
   */
  add(take) {
    if (this.pending.push({ ...take, key: `upload ${this.#count++}` }) === 1) this.#drain();
    this.#onChange();
  }

  async #drain() {
    while (this.pending.length) {
      const take = this.pending[0];
      try {
        // Fetch reports a vanished file as a network failure, which would be retried for ever.
        const bytes = await take.body.arrayBuffer().catch(() => {
          throw new Error(`${take.name}: cannot read it`);
        });
        const query = { ...naming(take.gesture), name: take.name, ...take.query };
        const saved = await call("POST", "takes", query, new Blob([bytes]));
        take.onSaved?.(saved);
      } catch (error) {
        if (error instanceof Unreachable) {
          await beforeRetrying();
          continue;
        }
        this.#list(take, error);
      }
      this.pending.shift();
      this.#onChange();
    }
  }

  /** A recording exists nowhere else, so a sound one is kept even when it is refused. */
  #list(take, { message, status }) {
    if (!take.recordAgain) refuse(take.gesture, message);
    else if (status === CHOPPY) refuse(take.gesture, message, { action: "Record", onAction: take.recordAgain });
    else this.#unsaved.push(refuse(take.gesture, message, { action: "Retry", onAction: () => this.add(take) }));
  }
}
