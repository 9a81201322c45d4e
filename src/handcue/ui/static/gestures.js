// The list of gestures: adding, deleting, recording, and what is dropped on them.

import { call, naming } from "./api.js";
import { byId, counted, fromTemplate, setText, showList } from "./dom.js";
import { Files } from "./files.js";
import { isRecording, record } from "./recorder.js";
import { offerRenaming } from "./renaming.js";
import { DRAGGED_TAKE, moveTake, showTakes } from "./takes.js";
import { reporting, toast } from "./toast.js";
import { deleteWithUndo } from "./undo.js";

export const NONE = "none";
const ORDINARY_MINUTE = { count: 1, seconds: 60, ordinary: true };
const REPEATING = 10; // seconds; a recording this long is for showing a gesture several times

export class Gestures {
  #camera;
  #uploads;
  #files;
  #onChange;
  /** By identifier. Each object is kept up to date, so whatever holds one follows a rename. */
  #known = new Map();
  #listed = [];
  #focusNext = null; // the name of the gesture whose card gets the focus once it is there

  constructor(camera, uploads, onChange) {
    this.#camera = camera;
    this.#uploads = uploads;
    this.#files = new Files(uploads);
    this.#onChange = onChange;
    const name = byId("new-name");
    byId("add-gesture").onsubmit = reporting(async (event) => {
      event.preventDefault();
      await this.#add(name.value);
      name.value = "";
    });
    byId("take-seconds").addEventListener("change", onChange);
    byId("add-none").onclick = reporting(() => this.#add(NONE));
    byId("record-none").onclick = reporting(() => this.#record({ name: NONE }, ORDINARY_MINUTE));
    // Left alone, a file dropped beside a gesture would replace the page.
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", reporting((event) => this.#drop(event)));
  }

  show(state) {
    this.#files.state = state;
    this.#listed = state.gestures.map((gesture) => {
      const kept = Object.assign(this.#known.get(gesture.id) ?? {}, gesture);
      this.#known.set(gesture.id, kept);
      return kept;
    });
    byId("loading").hidden = true;
    byId("take-count").hidden = byId("take-of").hidden = isRepeating();
    byId("no-gestures").hidden = state.gestures.length > 0;
    byId("add-none").hidden = state.gestures.some(({ name }) => name === NONE);
    byId("record-none").disabled = !this.#canRecord;
    const limit = `${state.upload_megabytes} MB`;
    setText(byId("upload-limit"), `Or drop videos, photos or a folder on a gesture, up to ${limit} a take.`);
    showList(byId("gestures"), this.#listed, {
      key: ({ id }) => id,
      create: (gesture) => this.#create(gesture),
      update: (card, gesture) => this.#update(card, gesture),
    });
  }

  get #canRecord() {
    return support.recording && Boolean(this.#camera.stream) && !isRecording();
  }

  async #add(name) {
    this.#focusNext = (await call("POST", "gestures", { name })).name;
    this.#onChange();
  }

  #create(gesture) {
    const card = fromTemplate("gesture-template");
    const part = (selector) => card.querySelector(selector);
    part(".record").onclick = reporting(async () => {
      const [count, seconds] = ["take-count", "take-seconds"].map((id) => Number(byId(id).value));
      const long = { count: 1, seconds, repeating: gesture.name !== NONE, ordinary: gesture.name === NONE };
      await this.#record(gesture, isRepeating() ? long : { count, seconds });
      if (document.activeElement.matches("body, #stop")) part(".record").focus();
    });
    part(".delete").onclick = reporting(() => {
      byId("add-gesture").querySelector("button").focus({ preventScroll: true });
      return deleteWithUndo("gestures", naming(gesture, "name"), `Deleted ${gesture.name}.`, gesture.name);
    });
    offerRenaming(card, gesture);
    const chooser = part("[type=file]");
    part(".choose").onclick = () => chooser.click();
    chooser.onchange = () => {
      this.#files.add(gesture, chooser.files);
      chooser.value = "";
    };
    card.ondragover = () => card.classList.add("dropping");
    card.ondragleave = card.ondrop = () => card.classList.remove("dropping");
    return card;
  }

  #update(card, gesture) {
    const { id, name, takes } = gesture;
    const part = (selector) => card.querySelector(selector);
    const uploads = this.#uploads.pending.filter(({ gesture: to }) => (to.id ? to.id === id : to.name === name));
    setText(part("h3"), (card.ariaLabel = name));
    for (const button of card.querySelectorAll(".actions button")) {
      button.ariaLabel = `${button.title || button.textContent}: ${name}`;
    }
    setText(part(".count"), counted(takes.reduce((sum, { repeats }) => sum + (repeats || 1), 0), "take"));
    setText(part(".advice"), advice(name, takes.length + uploads.length));
    part(".record").disabled = !this.#canRecord;
    // A take that arrived after the deletion would bring the gesture back.
    part(".actions .delete").disabled = isRecording() || uploads.length > 0;
    showTakes(part(".takes"), gesture, uploads, this.#listed);
    if (name === this.#focusNext) {
      this.#focusNext = null;
      part(this.#canRecord ? ".record" : ".choose").focus();
    }
  }

  #drop(event) {
    const { dataTransfer, target } = event;
    const gesture = this.#known.get(target.closest?.(".gesture")?.dataset.key) ?? null;
    const dragged = dataTransfer.getData(DRAGGED_TAKE);
    if (!dragged && !dataTransfer.files.length) return;
    event.preventDefault();
    if (!dragged) return this.#files.drop(gesture, dataTransfer);
    const from = this.#listed.find(({ takes }) => takes.some(({ id }) => id === dragged));
    if (from && gesture && from !== gesture) return moveTake(dragged, from, gesture);
  }

  async #record(gesture, plan) {
    if (!this.#canRecord) throw new Error("The camera is not free to record.");
    const recordAgain = () => this.#record(gesture, { ...plan, count: 1 });
    const onSaved = ({ repeats }) => {
      if (repeats > 1) toast(`Found ${repeats} repeats of ${gesture.name}, and made a take of each.`);
      else if (plan.repeating) toast(`Found no repeats, so that is one long take of ${gesture.name}. Pause between them.`);
    };
    const onTake = (body, seconds) =>
      this.#uploads.add({ gesture, name: body.name, body, query: { seconds }, recordAgain, onSaved });
    const finished = record(this.#camera.stream, gesture, plan, onTake);
    this.#onChange();
    await finished.finally(this.#onChange);
  }
}

const isRepeating = () => byId("take-seconds").value >= REPEATING;

function advice(name, takes) {
  if (name === NONE) return "What should not count: resting, typing, reaching for a cup.";
  if (takes) return "";
  if (isRepeating()) return "Do the gesture several times. In between, rest for a second or take your hand away.";
  return "Have your hand in view before Go, do the gesture once, and stay there until the take ends.";
}
