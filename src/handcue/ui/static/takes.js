// A gesture's takes, as strips of key frames that play when pressed.

import { byId, fromTemplate, setText, showList } from "./dom.js";
import { reporting } from "./toast.js";
import { deleteWithUndo } from "./undo.js";

export function showTakes(list, gesture, takes, uploads) {
  showList(list, [...takes, ...uploads.map(({ key }) => ({ id: key, uploading: true }))], {
    key: (take) => take.id,
    create: () => fromTemplate("take-template"),
    update: (element, take) => update(element, take, gesture),
  });
}

function update(element, take, gesture) {
  const [play, remove, doubt] = element.children;
  const [strip, placeholder] = play.children;
  const problem = take.error ?? take.doubt ?? "";
  element.classList.toggle("waiting", !take.seen && !take.error);
  element.classList.toggle("doubtful", Boolean(take.doubt));
  element.classList.toggle("broken", Boolean(take.error));
  setText(doubt, problem && `${problem[0].toUpperCase()}${problem.slice(1)}.`);
  setText(placeholder, take.uploading ? "Saving…" : take.error ? take.name : "Analysing…");

  const address = `api/takes/${take.id}/strip?mirror=${byId("mirror").checked}`;
  if (take.seen && strip.getAttribute("src") !== address) strip.src = address;
  strip.hidden = !take.seen;
  strip.onerror = () => strip.removeAttribute("src"); // so that the next update asks again
  play.disabled = !take.seen;
  remove.hidden = Boolean(take.uploading);
  if (take.uploading) return;

  play.title = play.ariaLabel = `Play ${take.name}`;
  remove.ariaLabel = `Delete ${take.name}`;
  play.onclick = () => openPlayer(take, gesture);
  remove.onclick = reporting(() => {
    const neighbour = element.nextElementSibling ?? element.previousElementSibling;
    (neighbour ?? element.closest(".gesture")).querySelector("button:enabled")?.focus();
    return deleteWithUndo(`takes/${take.id}`, {}, `Deleted a take of ${gesture}.`);
  });
}

const video = byId("player-video");

function openPlayer(take, gesture) {
  byId("player-title").textContent = gesture;
  byId("player-note").textContent = take.name;
  video.src = `api/takes/${take.id}/video`;
  byId("player").showModal();
}

video.onerror = () => (byId("player-note").textContent = "This take cannot be played.");
video.onplay = video.onpause = () => (byId("player-pause").textContent = video.paused ? "Play" : "Pause");
byId("player-pause").onclick = () => (video.paused ? video.play() : video.pause());
byId("player").onclose = () => video.pause();
