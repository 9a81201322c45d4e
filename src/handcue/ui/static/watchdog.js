// Noticing that something has gone quiet.

const TICK_MILLISECONDS = 250;
const QUIET_TICKS = 8;

/** Calls `onQuiet` once when it has not been fed for two seconds. */
export class Watchdog {
  #ticks = 0;

  constructor(onQuiet) {
    // Ticks are counted instead of time, so a stall of this page is not blamed on anything else.
    setInterval(() => !document.hidden && ++this.#ticks === QUIET_TICKS && onQuiet(), TICK_MILLISECONDS);
  }

  feed() {
    this.#ticks = 0;
  }
}
