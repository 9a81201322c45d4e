// Wires the parts together. The server owns the state, and every change redraws from it.

import { Camera } from "./camera.js";
import { followState } from "./connection.js";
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
let ruled = null; // with --outputs, the gestures that stand in for the built-in ones

restoreSettings();
const camera = new Camera(render);
const live = support.watching ? new Live(camera) : null;
const gestures = new Gestures(camera, new Uploads(render), render);

function render() {
  document.body.classList.toggle("mirrored", byId("mirror").checked);
  if (!camera.stream) stopRecording();
  if (!state) return;
  setText(byId("folder"), `Folder: ${state.folder}`);
  gestures.show(state);
  showModel(state);

  const useTaught = byId("use-taught");
  // Switch when a model is on its way or goes; in between, the choice is the user's.
  const hasOwn = Boolean(state.model) || state.model_due;
  if (useTaught.disabled === hasOwn) {
    useTaught.disabled = !hasOwn;
    (hasOwn ? useTaught : byId("use-built-in")).checked = true;
  }
  const known = useTaught.checked ? state.model?.gestures : (ruled ?? state.built_in);
  const waiting = useTaught.checked ? "Learning your gestures. Nothing fires until then." : "Recognised gestures appear here.";
  setText(byId("known"), known?.length ? `Try ${known.join(", ")}.` : waiting);
  live?.watch(camera.stream, { taught: useTaught.checked, sensitivity: byId("sensitivity").value });
}

followState((received) => {
  state = received;
  render();
});
document.addEventListener("seen", ({ detail }) => {
  drawOverlay(camera.video, detail);
  if (!ruled && detail.rules) {
    ruled = detail.rules.gestures;
    render();
  }
  if (!isRecording()) detail.events.forEach(showEvent);
});
for (const id of ["source", "sensitivity", "mirror"]) byId(id).addEventListener("change", render);
// The first click of a double click can slide another button under the second, such as the next bin.
addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.stopPropagation(), true);
camera.start();
support.started = true;
