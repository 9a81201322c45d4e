// Wires the parts together. The server owns the state, and every change redraws from it.

import { Channel } from "./api.js";
import { Camera } from "./camera.js";
import { byId, setText } from "./dom.js";
import { showEvent } from "./events.js";
import { Gestures } from "./gestures.js";
import { Live } from "./live.js";
import { showModel } from "./model.js";
import { drawOverlay } from "./overlay.js";
import { isRecording, stopRecording } from "./recorder.js";
import { restoreSettings } from "./settings.js";
import { Uploads } from "./uploads.js";

let state = null;

restoreSettings();
const camera = new Camera(render);
const live = new Live(camera.video);
const gestures = new Gestures(camera, new Uploads(render), render);

function render() {
  document.body.classList.toggle("mirrored", byId("mirror").checked);
  if (!camera.stream) stopRecording();
  if (!state) return;
  setText(byId("folder"), `Folder: ${state.folder}`);
  gestures.show(state);
  showModel(state);

  const useTaught = byId("use-taught");
  // Switch when a model appears or goes; in between, the choice is the user's.
  if (useTaught.disabled === Boolean(state.model) && (state.model || !state.learning)) {
    useTaught.disabled = !state.model;
    (state.model ? useTaught : byId("use-built-in")).checked = true;
  }
  const known = useTaught.checked ? state.model?.gestures : state.built_in;
  setText(byId("known"), known?.length ? `Try ${known.join(", ")}.` : "Recognised gestures appear here.");
  live.watch(camera.stream, { taught: useTaught.checked, sensitivity: byId("sensitivity").value });
}

new Channel("state", {
  onMessage(received) {
    state = received;
    byId("offline").hidden = true;
    render();
  },
  onLost: () => (byId("offline").hidden = false),
});
document.addEventListener("seen", ({ detail }) => {
  drawOverlay(camera.video, detail);
  if (!isRecording()) detail.events.forEach(showEvent);
});
for (const id of ["source", "sensitivity", "mirror"]) byId(id).addEventListener("change", render);
camera.start();
