// Short notices, some with an action such as undo.

import { byId, fromTemplate } from "./dom.js";

const MOST = 3;
const MILLISECONDS = 10_000;

export function toast(text, { action, onAction, error = false, lasting = false } = {}) {
  const element = fromTemplate("toast-template");
  const [message, act, dismiss] = element.children;
  message.textContent = text;
  element.classList.toggle("error", error);
  act.hidden = !action;
  act.textContent = action ?? "";
  act.onclick = reporting(() => {
    element.remove();
    return onAction();
  });
  dismiss.onclick = () => element.remove();
  const expire = () => (element.matches(":hover") ? setTimeout(expire, 1000) : element.remove());
  if (!lasting) setTimeout(expire, MILLISECONDS);
  element.classList.toggle("passing", !lasting);
  byId("toasts").append(element);
  const passing = byId("toasts").querySelectorAll(".passing");
  if (passing.length > MOST) passing[0].remove();
  return element;
}

/** Wrap a handler so that its failure is shown. */
export function reporting(handler) {
  return async (...given) => {
    try {
      await handler(...given);
    } catch (error) {
      toast(error.message, { error: true });
    }
  };
}
