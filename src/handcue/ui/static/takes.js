// A gesture's takes, as strips of key frames that play when pressed.

import { call, naming } from "./api.js";
import { byId, fromTemplate, sentence, setText, showList } from "./dom.js";
import { reporting } from "./toast.js";
import { deleteWithUndo, withUndo } from "./undo.js";

export const DRAGGED_TAKE = "application/x-handcue-take";

/** `gestures` are all that a take could be moved to. */
export function showTakes(list, gesture, uploads, gestures) {
  showList(list, [...gesture.takes, ...uploads.map(({ key }) => ({ id: key, uploading: true }))], {
    key: (take) => take.id,
    create: () => fromTemplate("take-template"),
    update: (element, take) => update(element, take, gesture, gestures),
  });
}

export function moveTake(id, from, to) {
  const move = (take, gesture) => call("PATCH", `takes/${take}`, naming(gesture));
  return withUndo(`Moved a take from ${from.name} to ${to.name}.`, () => move(id, to), (moved) => move(moved.id, from));
}

function update(element, take, gesture, gestures) {
  const [play, remove, doubt, move] = element.children;
  const [strip, placeholder] = play.children;
  const problem = take.error ?? take.doubt ?? "";
  element.classList.toggle("waiting", !take.seen && !take.error);
  element.classList.toggle("doubtful", Boolean(take.doubt));
  element.classList.toggle("broken", Boolean(take.error));
  setText(doubt, problem ? sentence(problem) : take.repeats > 1 ? `${take.repeats} repeats, each taught.` : "");
  setText(placeholder, take.uploading ? "Saving…" : take.error || take.seen ? take.name : "Analysing…");

  const address = `api/takes/${take.id}/strip?mirror=${byId("mirror").checked}`;
  if (take.seen && strip.getAttribute("src") !== address) strip.src = address;
  strip.hidden = !take.seen;
  strip.onerror = () => {
    strip.hidden = true; // the name shows instead, as for landmarks, which have no pictures
    strip.removeAttribute("src"); // so that the next update asks again
  };
  play.disabled = !take.seen;
  remove.hidden = Boolean(take.uploading);
  const likeness = gestures.find(({ name }) => name === take.looks_like);
  move.hidden = !likeness;
  element.draggable = !take.uploading;
  if (take.uploading) return;

  play.title = play.ariaLabel = `Play ${take.name}`;
  remove.ariaLabel = `Delete ${take.name}`;
  setText(move, likeness ? `Move to ${likeness.name}` : "");
  const passFocusOn = () => {
    const neighbour = element.nextElementSibling ?? element.previousElementSibling;
    (neighbour ?? element.closest(".gesture")).querySelector("button:enabled")?.focus();
  };
  play.onclick = () => openPlayer(take, gesture, gestures);
  remove.onclick = reporting(() => {
    passFocusOn();
    return deleteWithUndo(`takes/${take.id}`, {}, `Deleted a take of ${gesture.name}.`, gesture.name);
  });
  move.onclick = reporting(() => {
    passFocusOn();
    return moveTake(take.id, gesture, likeness);
  });
  element.ondragstart = ({ dataTransfer }) => {
    dataTransfer.setData(DRAGGED_TAKE, take.id);
    dataTransfer.effectAllowed = "move";
  };
}

const video = byId("player-video");

function openPlayer(take, gesture, gestures) {
  byId("player-title").textContent = gesture.name;
  byId("player-note").textContent = take.name;
  // A keyboard or a finger cannot drag.
  const others = gestures.filter((other) => other !== gesture);
  byId("player-gesture").replaceChildren(...others.map(({ name }) => new Option(name)));
  byId("player-moving").hidden = !others.length;
  byId("player-move").onclick = reporting(() => {
    byId("player").close();
    return moveTake(take.id, gesture, others[byId("player-gesture").selectedIndex]);
  });
  video.src = `api/takes/${take.id}/video`;
  byId("player").showModal();
}

video.onerror = () => (byId("player-note").textContent = "This take cannot be played.");
video.onplay = video.onpause = () => (byId("player-pause").textContent = video.paused ? "Play" : "Pause");
byId("player-pause").onclick = () => (video.paused ? video.play() : video.pause());
byId("player").onclose = () => video.pause();
