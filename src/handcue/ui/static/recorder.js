// Recording a run of takes, each after a countdown.

import { byId, setText } from "./dom.js";

const FIRST_COUNTDOWN = 3;
const LATER_COUNTDOWN = 2;
const SHORTEST_STOPPED = 2; // seconds
const ORDINARY = "Do what you normally do, and none of your gestures";
const BITS_A_SECOND = 2_500_000;
// The camera's own frames are recorded, so a slow server cannot make a take choppy.
// The quickest format comes first: on a busy computer, Chromium's VP8 keeps a tenth of the frames that H.264 does.
const FORMATS = {
  "video/mp4;codecs=avc1": "mp4",
  "video/webm;codecs=vp9": "webm",
  "video/webm;codecs=vp8": "webm",
  "video/mp4": "mp4",
  "video/webm": "webm",
};

let run = null;

export const isRecording = () => run !== null;

export const stopRecording = () => run?.abort();

/**
 * Record `count` takes of `seconds`, and hand each to `onTake` as a File, with its length.
 * Stopping drops only an unfinished gesture.
 * Of `ordinary` movement or `repeating` a gesture, any part is worth keeping.
 */
export async function record(stream, gesture, { count, seconds, ordinary = false, repeating = false }, onTake) {
  const mimeType = Object.keys(FORMATS).find((format) => MediaRecorder.isTypeSupported(format));
  if (!mimeType) throw new Error("This browser cannot record video. Add video files instead.");
  const { signal } = (run = new AbortController());
  const openEnded = ordinary || repeating;
  byId("cue").hidden = false;
  byId("stage").scrollIntoView({ block: "nearest" });
  byId("stop").focus({ preventScroll: true });
  try {
    for (let take = 1; take <= count; take++) {
      const title = () => {
        if (ordinary) return ORDINARY;
        return repeating ? `Repeat ${gesture.name}, pausing in between` : `Take ${take} of ${count}: ${gesture.name}`;
      };
      for (let left = take === 1 ? FIRST_COUNTDOWN : LATER_COUNTDOWN; left > 0; left--) {
        showCue(title(), `${left}`);
        await wait(1, signal);
        if (signal.aborted) return;
      }
      const onProgress = (done) =>
        showCue(title(), openEnded ? `${Math.max(0, Math.ceil(seconds - done))} s` : "Go", done / seconds);
      const { parts, length } = await capture(stream, mimeType, seconds, signal, onProgress);
      if (!signal.aborted || (openEnded && length >= SHORTEST_STOPPED)) {
        onTake(new File(parts, `me_${timestamp()}.${FORMATS[mimeType]}`), length);
      }
      if (signal.aborted) return;
    }
  } finally {
    byId("cue").hidden = true;
    run = null;
  }
}

async function capture(stream, mimeType, seconds, signal, onProgress) {
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: BITS_A_SECOND });
  const parts = [];
  recorder.ondataavailable = ({ data }) => parts.push(data);
  const stopped = new Promise((resolve) => (recorder.onstop = resolve));
  recorder.start();
  const start = performance.now();
  const elapsed = () => (performance.now() - start) / 1000;
  onProgress(0);
  const progress = setInterval(() => onProgress(elapsed()), 40);
  await wait(seconds, signal);
  clearInterval(progress);
  const length = Math.min(seconds, elapsed());
  recorder.stop();
  await stopped;
  return { parts, length };
}

/** `progress` is from 0 to 1, and null during a countdown. */
function showCue(title, text, progress = null) {
  setText(byId("cue-title"), title);
  setText(byId("cue-count"), text);
  byId("cue-progress").value = progress ?? 0;
  byId("cue").classList.toggle("recording", progress !== null);
}

/** It ends early when the run is stopped. */
function wait(seconds, signal) {
  return new Promise((resolve) => {
    signal.onabort = resolve;
    setTimeout(resolve, seconds * 1000);
  });
}

/** Local time as 20270102-134501, which sorts takes in the order of recording. */
function timestamp() {
  const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
}

byId("stop").onclick = stopRecording;
addEventListener("keydown", (event) => event.key === "Escape" && stopRecording());
