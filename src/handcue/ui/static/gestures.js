// The list of gestures: adding, renaming, deleting, recording and dropping files.

import { call } from "./api.js";
import { byId, counted, fromTemplate, setText, showList } from "./dom.js";
import { isRecording, recordTakes } from "./recorder.js";
import { showTakes } from "./takes.js";
import { reporting, toast } from "./toast.js";
import { deleteWithUndo } from "./undo.js";

export const NONE = "none";

export class Gestures {
  #camera;
  #uploads;
  #onChange;
  #state;
  #focusNext = null; // the gesture whose card gets the focus once it is there

  constructor(camera, uploads, onChange) {
    this.#camera = camera;
    this.#uploads = uploads;
    this.#onChange = onChange;
    const name = byId("new-name");
    byId("add-gesture").onsubmit = reporting(async (event) => {
      event.preventDefault();
      await this.#change("POST", { name: name.value });
      name.value = "";
    });
    byId("add-none").onclick = reporting(() => this.#change("POST", { name: NONE }));
    // Left alone, a file dropped beside a gesture would replace the page.
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      if (!event.target.closest?.(".gesture")) toast("Drop video files on the gesture that they show.");
    });
  }

  show(state) {
    this.#state = state;
    byId("loading").hidden = true;
    byId("no-gestures").hidden = state.gestures.length > 0;
    byId("add-none").hidden = state.gestures.some(({ name }) => name === NONE);
    setText(byId("upload-limit"), `Or drop videos on a gesture, up to ${state.upload_megabytes} MB each.`);
    showList(byId("gestures"), state.gestures, {
      key: ({ name }) => name,
      create: ({ name }) => this.#create(name),
      update: (card, gesture) => this.#update(card, gesture),
    });
  }

  async #change(method, query) {
    this.#focusNext = (await call(method, "gestures", query)).name;
    this.#onChange();
  }

  #create(name) {
    const card = fromTemplate("gesture-template");
    const part = (selector) => card.querySelector(selector);
    part("h3").textContent = card.ariaLabel = name;
    for (const button of card.querySelectorAll("button")) {
      button.ariaLabel = `${button.title || button.textContent}: ${name}`;
    }
    part(".record").onclick = reporting(() => this.#record(name, part(".record")));
    part(".delete").onclick = reporting(() => {
      byId("add-gesture").querySelector("button").focus({ preventScroll: true });
      return deleteWithUndo("gestures", { name }, `Deleted ${name}.`);
    });
    this.#offerRenaming(name, part("h3"), part(".rename"), part(".start-rename"));
    this.#acceptFiles(name, card, part("[type=file]"), part(".choose"));
    return card;
  }

  #update(card, { name, takes }) {
    const uploads = this.#uploads.pending.filter(({ gesture }) => gesture === name);
    setText(card.querySelector(".count"), counted(takes.length, "take"));
    setText(card.querySelector(".advice"), advice(name, takes.length + uploads.length));
    const record = card.querySelector(".record");
    record.disabled = isRecording() || !this.#camera.stream;
    // A take that arrived after a rename or a delete would bring the old name back.
    for (const button of card.querySelectorAll(".actions :is(.start-rename, .delete)")) {
      button.disabled = isRecording() || uploads.length > 0;
    }
    showTakes(card.querySelector(".takes"), name, takes, uploads);
    if (name === this.#focusNext) {
      this.#focusNext = null;
      (record.disabled ? card.querySelector(".choose") : record).focus();
    }
  }

  async #record(name, button) {
    const finished = recordTakes(this.#camera.stream, name, (file) => this.#uploads.add(name, file, true));
    this.#onChange();
    await finished.finally(this.#onChange);
    button.focus();
  }

  #offerRenaming(name, title, form, button) {
    const input = form.firstElementChild;
    const edit = (editing) => {
      form.hidden = !editing;
      title.hidden = editing;
    };
    button.onclick = () => {
      edit(true);
      input.value = name;
      input.focus();
      input.select();
    };
    input.onblur = () => edit(false);
    input.addEventListener("keydown", (event) => event.key === "Escape" && button.focus());
    form.onsubmit = reporting(async (event) => {
      event.preventDefault();
      await this.#change("PATCH", { name, to: input.value });
    });
  }

  #acceptFiles(name, card, chooser, button) {
    const add = (files) => {
      const limit = this.#state.upload_megabytes;
      for (const file of files) {
        if (file.size > limit * 1e6) toast(`${file.name}: over the limit of ${limit} MB`, { error: true });
        else this.#uploads.add(name, file);
      }
    };
    button.onclick = () => chooser.click();
    chooser.onchange = () => {
      add(chooser.files);
      chooser.value = "";
    };
    card.ondragover = () => card.classList.add("dropping");
    card.ondragleave = () => card.classList.remove("dropping");
    card.ondrop = (event) => {
      card.classList.remove("dropping");
      add(event.dataTransfer.files);
    };
  }
}

function advice(name, takes) {
  if (name === NONE) return "What should not count: resting, typing, reaching for a cup.";
  return takes ? "" : "Have your hand in view before Go, do the gesture once, and stay there until the take ends.";
}
