// Changes that can be taken back, by the notice's button or with Ctrl+Z.

import { GONE, call } from "./api.js";
import { sentence } from "./dom.js";
import { toast } from "./toast.js";

const changes = [];
let latest = Promise.resolve();

/** One at a time, so that Ctrl+Z means the last change even if the server has yet to answer it. */
function inTurn(job) {
  const result = latest.then(job);
  latest = result.catch(() => {});
  return result;
}

/**
 * Run `act`, and hand its result to `takeBack` on undo. Resolves to a function that undoes it.
 * `notice` is text, or a function of the result.
 */
export function withUndo(notice, act, takeBack) {
  return inTurn(async () => {
    const result = await act();
    const change = { takeBack: () => takeBack(result), undo: () => inTurn(() => undo(change)) };
    change.notice = toast(typeof notice === "function" ? notice(result) : notice, { action: "Undo", onAction: change.undo });
    changes.push(change);
    return change.undo;
  });
}

export function deleteWithUndo(path, query, notice, gestureName) {
  const restore = async ({ receipt }) => {
    const { name } = await call("POST", `trash/${receipt}/restore`);
    if (name !== gestureName) toast(`It is back, under the name ${name}.`);
  };
  return withUndo(notice, () => call("DELETE", path, query), restore);
}

/** A change stays next in line until it is undone, or never can be. */
async function undo(change) {
  if (!changes.includes(change)) return;
  change.notice.remove();
  try {
    await change.takeBack();
  } catch (error) {
    const retry = error.status !== GONE && { action: "Undo", onAction: change.undo, lasting: true };
    change.notice = toast(`Not undone. ${sentence(error.message)}`, { error: true, ...retry });
    if (retry) return;
  }
  changes.splice(changes.indexOf(change), 1);
}

addEventListener("keydown", (event) => {
  const typing = event.target.matches?.("input:not([type])") && event.target.value;
  const pressed = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key.toLowerCase() === "z";
  if (!pressed || typing) return;
  event.preventDefault();
  if (!event.repeat) inTurn(() => undo(changes.at(-1)));
});
