// Deleting, and taking it back by the notice's button or with Ctrl+Z.

import { call } from "./api.js";
import { reporting, toast } from "./toast.js";

const deletions = [];

export async function deleteWithUndo(path, query, notice) {
  const { receipt } = await call("DELETE", path, query);
  const deletion = { receipt, notice: toast(notice, { action: "Undo", onAction: () => undo(deletion) }) };
  deletions.push(deletion);
}

async function undo(deletion) {
  deletions.splice(deletions.indexOf(deletion), 1);
  deletion.notice.remove();
  await call("POST", `trash/${deletion.receipt}/restore`);
}

addEventListener("keydown", (event) => {
  const typing = event.target.matches?.("input:not([type])") && event.target.value;
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !typing && deletions.length) {
    event.preventDefault();
    reporting(undo)(deletions.at(-1));
  }
});
