// Sending the camera's frames, unmirrored, and passing on what the server sees in them.

import { Channel } from "./api.js";
import { byId, counted, setText } from "./dom.js";
import { FrameSize } from "./framesize.js";
import { showHeld } from "./held.js";
import { isRecording } from "./recorder.js";
import { Watchdog } from "./watchdog.js";

// One frame is analysed while the next is on its way. Any more would only wait, so they are never sent.
const MOST_UNANSWERED = 2;
// During a recording the processor is better spent on the take than on a smooth overlay.
const SECONDS_APART_WHILE_RECORDING = 0.09;
const FROZEN_SECONDS = 2;

/** Each answer is a `seen` event of the document: `{time, hands, events, held}`, timed by `performance.now`. */
export class Live {
  #video;
  #channel = null;
  #setup = null;
  #encoder = new Worker("encoder.js");
  #size = new FrameSize();
  #encoding = false;
  #unanswered = [];
  #lastTime = 0;
  #changedAt = 0; // the time of the last picture that differed from the one before
  #failed = false;
  #answering = false;
  #frozen = false; // the camera sends one picture over and over
  #paused = false;
  // The last answer must not stand as if it were still true.
  #watchdog = new Watchdog(() => {
    if (this.#answering) this.#showNothing(this.#unanswered.length ? "No answer from the server" : "No picture");
  });

  constructor(camera) {
    this.#video = camera.video;
    camera.onFrame = (time) => this.#capture(time);
    this.#encoder.onmessage = ({ data: { message, time, repeated } }) => {
      this.#encoding = false;
      if (!repeated) this.#changedAt = time;
      this.#frozen = time - this.#changedAt > FROZEN_SECONDS;
      if (this.#channel?.open && this.#unanswered.includes(time)) this.#channel.send(message);
    };
    this.#encoder.onerror = () => this.#hear({ error: "This browser cannot encode the camera's frames" });
  }

  /** Watch `stream`, or nothing if it is null. A change starts afresh. */
  watch(stream, query) {
    const path = `live?${new URLSearchParams(query)}`;
    const setup = stream && [stream.id, this.#video.videoWidth, this.#video.videoHeight, path].join();
    if (setup === this.#setup) return;
    this.#setup = setup;
    this.#channel?.close();
    this.#failed = false;
    this.#reset("Starting…");
    byId("live-status").hidden = !stream;
    const handlers = { onMessage: (answer) => this.#hear(answer), onLost: () => this.#reset("Reconnecting…") };
    this.#channel = stream && new Channel(path, handlers);
  }

  async #capture(time) {
    const busy = this.#encoding || this.#unanswered.length >= MOST_UNANSWERED;
    const due = this.#lastTime + (isRecording() ? SECONDS_APART_WHILE_RECORDING : 0);
    if (this.#answering && !isRecording()) this.#size.count(busy);
    if (busy || !this.#channel?.open || time <= due) return;
    // Neither a take nor a frozen picture may press a key, or keep one down.
    if (this.#paused !== (isRecording() || this.#frozen)) {
      this.#paused = !this.#paused;
      this.#channel.send(new TextEncoder().encode(this.#paused ? "pause" : "resume"));
    }
    this.#encoding = true;
    this.#lastTime = time;
    this.#unanswered.push(time);
    try {
      const picture = await createImageBitmap(this.#video);
      this.#encoder.postMessage({ picture, time, longest: this.#size.longest }, [picture]);
    } catch {
      this.#encoding = false; // the camera stopped meanwhile
      this.#unanswered.pop();
    }
  }

  #hear(answer) {
    this.#failed = Boolean(answer.error);
    if (answer.error) return showStatus(answer.error, false);
    this.#answering = true;
    this.#watchdog.feed();
    // The server skips a frame when a newer one has arrived.
    this.#unanswered = this.#unanswered.filter((time) => time > answer.time);
    const { length } = answer.hands;
    if (this.#frozen) showStatus("The camera froze, or it is covered", false);
    else showStatus(length ? counted(length, "hand") : "Show a hand", length > 0);
    announce(answer);
  }

  #reset(status) {
    this.#unanswered = [];
    this.#paused = false;
    this.#showNothing(status);
  }

  #showNothing(status) {
    this.#answering = false;
    if (!this.#failed) showStatus(status, false);
    announce({ time: Infinity, hands: [], events: [], held: [] });
  }
}

function announce(answer) {
  showHeld(answer);
  document.dispatchEvent(new CustomEvent("seen", { detail: answer }));
}

function showStatus(text, good) {
  setText(byId("live-status"), text);
  byId("live-status").classList.toggle("good", good);
}
