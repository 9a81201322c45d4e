// Opening the camera, and saying what to do when that fails.

import { byId } from "./dom.js";

const FILES = "You can still teach from video files.";
const FAILURES = {
  NotAllowedError: ["The camera was refused", `Allow it in the address bar, then try again. ${FILES}`],
  NotFoundError: ["No camera was found", `Plug one in, then try again. ${FILES}`],
  NotReadableError: ["The camera is busy", "Close the other program that uses it, then try again."],
  ended: ["The camera stopped", "Check that it is still plugged in, then try again."],
  insecure: ["The camera needs a secure page", "Open this page as localhost, or over HTTPS."],
};

export class Camera {
  /** Null while there is no picture. */
  stream = null;
  video = byId("camera");
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    byId("retry-camera").onclick = () => this.start();
    byId("cameras").onchange = (event) => this.start(event.target.value);
    this.video.onresize = () => {
      byId("stage").style.setProperty("--shape", this.video.videoWidth / this.video.videoHeight);
      onChange();
    };
  }

  async start(deviceId) {
    this.#showWithout(["Waiting for the camera", "Allow it when the browser asks."], false);
    if (!navigator.mediaDevices) return this.#showWithout(FAILURES.insecure, false);
    const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "user" };
    try {
      this.stream = await navigator.mediaDevices.getUserMedia({
        video: { width: 640, height: 480, frameRate: 30, ...which },
      });
    } catch (error) {
      return this.#showWithout(FAILURES[error.name] ?? ["The camera did not start", FILES], true);
    }
    const [track] = this.stream.getVideoTracks();
    track.onended = () => this.#showWithout(FAILURES.ended, true);
    this.video.srcObject = this.stream;
    byId("no-camera").hidden = true;
    this.#onChange();
    await listCameras(track.getSettings().deviceId);
  }

  #showWithout([title, advice], mayRetry) {
    this.stream?.getTracks().forEach((track) => track.stop());
    this.stream = null;
    byId("no-camera").hidden = false;
    byId("no-camera-title").textContent = title;
    byId("no-camera-advice").textContent = advice;
    byId("retry-camera").hidden = !mayRetry;
    this.#onChange();
  }
}

async function listCameras(current) {
  const devices = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  const options = devices.map(({ label, deviceId }) => new Option(label, deviceId, false, deviceId === current));
  byId("cameras").replaceChildren(...options);
  byId("cameras").hidden = devices.length < 2;
}
