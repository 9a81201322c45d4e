// Choosing and opening the camera, and saying what to do when that fails.

import { byId } from "./dom.js";
import { store, stored } from "./settings.js";
import { Watchdog } from "./watchdog.js";

const FILES = "You can still teach from videos and photos.";
const BUSY = ["The camera is busy", "Close the other program that uses it, then try again."];
const ABSENT = ["No camera was found", `Plug one in, then try again. ${FILES}`];
const FAILURES = {
  NotAllowedError: ["The camera was refused", `Allow it in the address bar, then try again. ${FILES}`],
  NotFoundError: ABSENT,
  OverconstrainedError: ABSENT,
  NotReadableError: BUSY,
  AbortError: BUSY,
};
const ENDED = ["The camera stopped", "Check that it is still plugged in, then try again."];
const FROZEN = ["The camera froze", "It has stopped sending pictures."];
const INSECURE = ["The camera needs a secure page", "Open this page as localhost, or over HTTPS."];
const UNSUPPORTED = ["This browser offers no camera", FILES];

export class Camera {
  /** Null while no camera is open. */
  stream = null;
  video = byId("camera");
  /** Called with the time of each new frame, in seconds of `performance.now`. */
  onFrame = () => {};
  #onChange;
  #watchdog = null;
  #attempt = 0;

  constructor(onChange) {
    this.#onChange = onChange;
    byId("retry-camera").onclick = () => this.start();
    byId("cameras").onchange = (event) => {
      store("camera", event.target.value);
      this.start();
    };
    navigator.mediaDevices?.addEventListener("devicechange", () => this.#listCameras());
    this.video.onresize = () => {
      byId("stage").style.setProperty("--shape", this.video.videoWidth / this.video.videoHeight);
      onChange();
    };
    if (this.video.requestVideoFrameCallback) this.#followFrames();
  }

  async start() {
    const attempt = ++this.#attempt;
    this.#close(["Waiting for the camera", "Allow it when the browser asks."], false);
    if (!navigator.mediaDevices?.getUserMedia) return this.#close(isSecureContext ? UNSUPPORTED : INSECURE, false);
    const { stream, error } = await open(stored("camera"));
    if (attempt !== this.#attempt) return stop(stream); // another camera was chosen meanwhile
    if (error) {
      this.#close(FAILURES[error.name] ?? ["The camera did not start", FILES], true);
    } else {
      this.stream = this.video.srcObject = stream;
      stream.getVideoTracks()[0].onended = () => this.#close(ENDED, true);
      this.#showPicture();
      this.#onChange();
    }
    await this.#listCameras();
  }

  #followFrames() {
    // The stream stays open, since a camera often recovers by itself.
    this.#watchdog = new Watchdog(() => this.stream && showProblem(FROZEN, true));
    const onFrame = (now, { captureTime }) => {
      this.video.requestVideoFrameCallback(onFrame);
      if (!this.stream) return;
      this.#showPicture();
      this.onFrame((captureTime || now) / 1000);
    };
    this.video.requestVideoFrameCallback(onFrame);
  }

  #showPicture() {
    this.#watchdog?.feed();
    byId("no-camera").hidden = true;
  }

  #close(problem, mayRetry) {
    stop(this.stream);
    this.stream = null;
    showProblem(problem, mayRetry);
    this.#onChange();
  }

  async #listCameras() {
    const devices = await navigator.mediaDevices.enumerateDevices();
    const cameras = devices.filter(({ kind, deviceId }) => kind === "videoinput" && deviceId);
    const current = this.stream?.getVideoTracks()[0].getSettings().deviceId;
    const options = cameras.map(
      ({ label, deviceId }, place) => new Option(label || `Camera ${place + 1}`, deviceId, false, deviceId === current),
    );
    // With none in use, the first must not look chosen: choosing it would then do nothing.
    const prompt = Object.assign(new Option("Choose a camera", "", true, true), { disabled: true });
    byId("cameras").replaceChildren(...(options.some(({ selected }) => selected) ? [] : [prompt]), ...options);
    byId("cameras").hidden = cameras.length < 2;
  }
}

/** `{stream}` or `{error}`. A chosen camera that is unplugged gives way to the default one. */
async function open(deviceId) {
  const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "user" };
  try {
    const video = { width: 1280, height: 720, frameRate: 30, ...which };
    return { stream: await navigator.mediaDevices.getUserMedia({ video }) };
  } catch (error) {
    return deviceId && FAILURES[error.name] === ABSENT ? open(null) : { error };
  }
}

function stop(stream) {
  stream?.getTracks().forEach((track) => track.stop());
}

function showProblem([title, advice], mayRetry) {
  byId("no-camera").hidden = false;
  byId("no-camera-title").textContent = title;
  byId("no-camera-advice").textContent = advice;
  byId("retry-camera").hidden = !mayRetry;
}
