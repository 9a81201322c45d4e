// How large the live frames are. Large ones show hands across a room, and small ones keep a slow computer fluent.

const SIDES = [1280, 960, 640];
const ROUND = 45; // camera frames between decisions
const MOST_SKIPPED = 0.15; // of a round
const FIRST_WAIT = 4; // fluent rounds before a larger size is tried
const LONGEST_WAIT = 32;

export class FrameSize {
  #step = 0;
  #frames = 0;
  #skipped = 0;
  #fluentRounds = 0;
  #wait = FIRST_WAIT;
  #onTrial = false;

  /** The most pixels on a frame's longer side. */
  get longest() {
    return SIDES[this.#step];
  }

  /** Count a frame of the camera. It is `skipped` when the ones before it are still unanswered. */
  count(skipped) {
    this.#skipped += skipped;
    if (++this.#frames < ROUND) return;
    const slow = this.#skipped > MOST_SKIPPED * ROUND;
    // A size that fails at once is tried less and less often. One that held may only have met a busy moment.
    if (this.#onTrial) this.#wait = slow ? Math.min(2 * this.#wait, LONGEST_WAIT) : FIRST_WAIT;
    this.#fluentRounds = slow ? 0 : this.#fluentRounds + 1;
    this.#onTrial = this.#step > 0 && this.#fluentRounds >= this.#wait;
    if (this.#onTrial) this.#step--;
    if (slow && this.#step < SIDES.length - 1) this.#step++;
    this.#frames = this.#skipped = 0;
  }
}
