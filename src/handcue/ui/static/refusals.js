// Files and recordings that were not added. They stay listed until they are dismissed.

import { byId, fromTemplate } from "./dom.js";
import { reporting } from "./toast.js";

const list = byId("refusal-list");

/** `remedy` is `{action, onAction}`, for a button beside the reason. */
export function refuse(gesture, reason, remedy = null) {
  const item = fromTemplate("refusal-template");
  const [name, text, button] = item.querySelectorAll("b, span, button");
  name.textContent = gesture.name;
  text.textContent = reason;
  button.hidden = !remedy;
  button.textContent = remedy?.action ?? "";
  button.onclick = reporting(() => {
    item.remove();
    update();
    return remedy.onAction();
  });
  list.append(item);
  update();
  return item;
}

function update() {
  byId("refusals").hidden = !list.children.length;
  byId("refusals-title").textContent = `Not added: ${list.children.length}`;
}

byId("dismiss-refusals").onclick = () => {
  list.replaceChildren();
  update();
};
