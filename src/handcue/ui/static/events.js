// The recognised gesture, shown large, and the log of events.

import { GONE, call } from "./api.js";
import { byId, fromTemplate, percent } from "./dom.js";
import { reporting } from "./toast.js";
import { withUndo } from "./undo.js";

const MOST_EVENTS = 20; // as many as the server keeps the frames of
const SHOWN_MILLISECONDS = 1600;
let fading;

export function showEvent(event) {
  const large = byId("recognised");
  large.textContent = event.label;
  large.classList.add("shown");
  clearTimeout(fading);
  fading = setTimeout(() => large.classList.remove("shown"), SHOWN_MILLISECONDS);

  const log = byId("events");
  log.prepend(logEntry(event));
  log.children[MOST_EVENTS]?.remove();
}

function logEntry({ id, label, confidence }) {
  const entry = fromTemplate("event-template");
  const [time, name, meter, figure, reject] = entry.children;
  time.textContent = new Date().toLocaleTimeString([], { hourCycle: "h23" });
  name.textContent = label;
  meter.value = confidence;
  figure.textContent = percent(confidence);
  reject.title = "Keep these frames as an example of none, so that they fire nothing";

  let undo = null;
  const toggle = () => {
    if (undo) return undo();
    const remove = async (take) => {
      await call("DELETE", `takes/${take.id}`).catch((error) => {
        if (error.status !== GONE) throw error; // deleted already, which is as good
      });
      undo = null;
      reject.textContent = "Not a gesture";
    };
    const add = () => call("POST", `events/${id}/none`);
    const notice = ({ looks_like }) =>
      looks_like === null
        ? `Added that ${label} to none. Movements like it no longer fire, even when meant.`
        : `That really is ${looks_like}, so it will go on firing.`;
    return withUndo(notice, add, remove).then((undoing) => {
      undo = undoing;
      reject.textContent = "Take out of none";
    });
  };
  reject.onclick = reporting(async () => {
    reject.disabled = true;
    await toggle().finally(() => (reject.disabled = false));
  });
  return entry;
}
