// How good the model is, and how to take it away.

import { byId, counted, percent, setText, showList } from "./dom.js";
import { NONE } from "./gestures.js";
import { reporting } from "./toast.js";

const MOST_CONFUSIONS = 5;
let snippets = {};

export function showModel(state) {
  const { model, error, learning } = state;
  setText(byId("model-status"), error ?? (learning ? "Learning…" : model ? summary(model) : whatIsMissing(state)));
  byId("model-status").classList.toggle("error", Boolean(error));
  byId("download").hidden = byId("use").hidden = !model;
  // The review follows the model a moment later; until then the last one stays, so nothing jumps.
  if (!model || model.review) showConfusions(model?.review.confusions ?? []);
  snippets = state.snippets;
  showSnippet();
}

function summary({ gestures, takes, review }) {
  const size = `${counted(gestures.length, "gesture")} from ${counted(takes, "take")}.`;
  if (!review) return size;
  if (review.accuracy === null) return `${size} Record more takes to see how well they are told apart.`;
  return `${size} ${percent(review.accuracy)} of takes are recognised when left out of training.`;
}

function whatIsMissing({ gestures }) {
  const taught = gestures.filter(({ name, takes }) => name !== NONE && takes.some(({ seen }) => seen));
  return taught.length ? "Teach one more gesture to get a model." : "A model appears once two gestures have takes.";
}

function showConfusions(confusions) {
  showList(byId("confusions"), confusions.slice(0, MOST_CONFUSIONS), {
    key: (confusion) => JSON.stringify(confusion),
    create: ([gesture, takenFor, times]) => {
      const item = document.createElement("li");
      item.append(bold(gesture), " is taken for ", bold(takenFor), ` in ${counted(times, "take")}.`);
      return item;
    },
    update: () => {},
  });
}

const bold = (textContent) => Object.assign(document.createElement("b"), { textContent });

function showSnippet() {
  setText(byId("snippet"), snippets[byId("snippet-kind").querySelector(":checked").value]);
}

byId("snippet-kind").onchange = showSnippet;
byId("copy").onclick = reporting(async () => {
  if (!navigator.clipboard) throw new Error("This browser cannot copy for you. Select the text and copy it.");
  await navigator.clipboard.writeText(byId("snippet").textContent);
  byId("copy").textContent = "Copied";
  setTimeout(() => (byId("copy").textContent = "Copy"), 1500);
});
