// Takes on their way to the server. One that cannot be delivered is kept and sent again.

import { Unreachable, call } from "./api.js";
import { toast } from "./toast.js";

const RETRY_MILLISECONDS = 1000;

export class Uploads {
  /** `{key, gesture, file, recorded}` of each unconfirmed take, oldest first. */
  pending = [];
  #count = 0;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    addEventListener("beforeunload", (event) => this.pending.length && event.preventDefault());
  }

  /** A `recorded` take exists nowhere else, so even a refusal does not drop it. */
  add(gesture, file, recorded = false) {
    if (this.pending.push({ key: `upload ${this.#count++}`, gesture, file, recorded }) === 1) this.#drain();
    this.#onChange();
  }

  async #drain() {
    while (this.pending.length) {
      const { gesture, file, recorded } = this.pending[0];
      try {
        // Fetch reports a folder or a vanished file as a network failure, which would be retried for ever.
        const body = await file.arrayBuffer().catch(() => {
          throw new Error(`${file.name}: cannot read it as a file`);
        });
        await call("POST", "takes", { gesture, name: file.name }, new Blob([body]));
      } catch (error) {
        if (error instanceof Unreachable) {
          await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
          continue;
        }
        const retry = { action: "Retry", onAction: () => this.add(gesture, file, true), lasting: true };
        toast(error.message, { error: true, ...(recorded && retry) });
      }
      this.pending.shift();
      this.#onChange();
    }
  }
}
