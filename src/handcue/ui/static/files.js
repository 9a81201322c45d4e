// Dropped and chosen files and folders, as takes. Folders are read as in a DATA folder.

import { call } from "./api.js";
import { counted } from "./dom.js";
import { refuse } from "./refusals.js";
import { toast } from "./toast.js";

const LITTER = /^(\.|(Thumbs\.db|desktop\.ini|__MACOSX)$)/;

export class Files {
  /** The server's state, which says what it accepts. */
  state;
  #uploads;

  constructor(uploads) {
    this.#uploads = uploads;
  }

  add(gesture, files) {
    for (const file of files) this.#send({ gesture, name: file.name, body: file });
  }

  /** What was dropped on a gesture, or beside all of them if `gesture` is null. */
  async drop(gesture, dataTransfer) {
    // The items can be had only during the event, so all are taken before the first await.
    const items = [...dataTransfer.items].filter(({ kind }) => kind === "file");
    const dropped = items.map((item) => ({ entry: item.webkitGetAsEntry?.(), file: item.getAsFile() }));
    const files = dropped.filter(({ entry }) => !entry?.isDirectory).map(({ file }) => file);
    if (gesture) this.add(gesture, files);
    else if (files.length) toast("Drop videos and photos on the gesture that they show.");
    for (const { entry } of dropped.filter(({ entry }) => entry?.isDirectory)) {
      const folder = await read(entry);
      const namesake = folder.name.toLowerCase() === gesture?.name.toLowerCase();
      if (gesture && !namesake && this.#holdsFrames(folder)) this.#addFrames(gesture, folder);
      else this.#addContents(gesture, folder);
    }
  }

  /** With no `chosen` gesture, a folder is the gesture of its name. */
  #addContents(chosen, { name, files, folders, unreadable }) {
    const gesture = chosen ?? { name };
    for (const each of unreadable) refuse(gesture, `${each}: cannot read it`);
    if (!files.length && !folders.length && !unreadable.length) refuse(gesture, `${name}: the folder is empty`);
    this.add(gesture, files);
    for (const inner of folders) {
      if (this.#holdsFrames(inner)) this.#addFrames(gesture, inner);
      else if (!chosen) this.#addContents(null, inner);
      // It may well hold another gesture, and mixing the two would spoil both.
      else refuse(gesture, `${name}/${inner.name}: a folder within a folder; drop it on its own gesture`);
    }
  }

  #holdsFrames({ files, folders, unreadable }) {
    const videos = endingIn(this.state.video_suffixes, files);
    const pictures = endingIn(this.state.picture_suffixes, files);
    return pictures.length > 0 && !videos.length && !folders.length && !unreadable.length;
  }

  #addFrames(gesture, { name, files }) {
    const pictures = endingIn(this.state.picture_suffixes, files);
    const index = JSON.stringify(pictures.map((picture) => [picture.name, picture.size]));
    const onSaved = ({ id }) =>
      toast(`Added ${name} as one take of ${counted(pictures.length, "frame")}.`, {
        action: "They are separate photos",
        onAction: () => call("DELETE", `takes/${id}`).then(() => this.add(gesture, pictures)),
      });
    this.#send({ gesture, name, body: new Blob([index, "\n", ...pictures]), query: { frames: true }, onSaved });
  }

  #send(take) {
    const limit = this.state.upload_megabytes;
    if (take.body.size > limit * 1e6) refuse(take.gesture, `${take.name}: over the limit of ${limit} MB`);
    else this.#uploads.add(take);
  }
}

const endingIn = (suffixes, files) =>
  files.filter(({ name }) => suffixes.some((suffix) => name.toLowerCase().endsWith(suffix)));

/** A folder as `{name, files, folders, unreadable}`, the last being names. */
async function read(directory) {
  const folder = { name: directory.name, files: [], folders: [], unreadable: [] };
  const reader = directory.createReader();
  const more = () =>
    new Promise((resolve, reject) => reader.readEntries(resolve, reject)).catch(() => {
      folder.unreadable.push(directory.name);
      return [];
    });
  // A reader gives only so many entries at a time.
  for (let entries = await more(); entries.length; entries = await more()) {
    for (const entry of entries.filter(({ name }) => !LITTER.test(name))) {
      try {
        if (entry.isDirectory) folder.folders.push(await read(entry));
        else folder.files.push(await new Promise((resolve, reject) => entry.file(resolve, reject)));
      } catch {
        folder.unreadable.push(entry.name);
      }
    }
  }
  return folder;
}
