// Recording a run of takes, each after a countdown.

import { byId } from "./dom.js";

const FIRST_COUNTDOWN = 3;
const LATER_COUNTDOWN = 2;
const BITS_A_SECOND = 2_500_000;
// The camera's own frames are recorded, so a slow server cannot make a take choppy.
const FORMATS = { "video/webm;codecs=vp8": "webm", "video/mp4": "mp4", "video/webm": "webm" };

let run = null;

export const isRecording = () => run !== null;

export const stopRecording = () => run?.abort();

/** Hand each finished take to `onTake` as a File. Stopping drops only the unfinished one. */
export async function recordTakes(stream, gesture, onTake) {
  const mimeType = Object.keys(FORMATS).find((format) => window.MediaRecorder?.isTypeSupported(format));
  if (!mimeType) throw new Error("This browser cannot record video. Add video files instead.");
  const count = Number(byId("take-count").value);
  const seconds = Number(byId("take-seconds").value);
  const { signal } = (run = new AbortController());
  byId("cue").hidden = false;
  byId("stage").scrollIntoView({ block: "nearest" });
  byId("stop").focus({ preventScroll: true });
  try {
    for (let take = 1; take <= count; take++) {
      byId("cue-title").textContent = `Take ${take} of ${count}: ${gesture}`;
      for (let left = take === 1 ? FIRST_COUNTDOWN : LATER_COUNTDOWN; left > 0; left--) {
        showCue(left, false);
        await wait(1, signal);
      }
      const parts = await record(stream, mimeType, seconds, signal);
      onTake(new File(parts, `me_${timestamp()}.${FORMATS[mimeType]}`));
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    byId("cue").hidden = true;
    run = null;
  }
}

async function record(stream, mimeType, seconds, signal) {
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: BITS_A_SECOND });
  const parts = [];
  recorder.ondataavailable = ({ data }) => parts.push(data);
  const stopped = new Promise((resolve) => (recorder.onstop = resolve));
  recorder.start();
  showCue("Go", true);
  const start = performance.now();
  const progress = setInterval(() => (byId("cue-progress").value = (performance.now() - start) / 1000 / seconds), 40);
  try {
    await wait(seconds, signal);
  } finally {
    clearInterval(progress);
    recorder.stop();
  }
  await stopped;
  return parts;
}

function showCue(text, recording) {
  byId("cue-count").textContent = text;
  byId("cue-progress").value = 0;
  byId("cue").classList.toggle("recording", recording);
}

function wait(seconds, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.onabort = () => reject(signal.reason);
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
