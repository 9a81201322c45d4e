// How good the model is, and how to take it away.

import { byId, counted, percent, setText, showList } from "./dom.js";
import { reporting } from "./toast.js";

const MOST_CONFUSIONS = 5;
const NO_MODEL = "A model appears once a gesture has a take.";
let snippets = {};

export function showModel(state) {
  const { model, error, learning } = state;
  setText(byId("model-status"), error ?? (learning ? "Learning…" : model ? summary(model) : NO_MODEL));
  byId("model-status").classList.toggle("error", Boolean(error));
  byId("download").hidden = byId("use").hidden = !model;
  // The review follows the model a moment later; until then the last one stays, so nothing jumps.
  if (!model || model.review) showMistakes(model?.review);
  showFalseEvents(model);
  snippets = state.snippets;
  showSnippet();
}

function summary({ gestures, takes, review }) {
  const size = `${counted(gestures.length, "gesture")} from ${counted(takes, "take")}.`;
  if (!review) return `${size} Checking the takes…`;
  if (review.accuracy === null) return `${size} Record more takes to see how well it works.`;
  const names = review.untested.join(", ");
  const untested = names && ` Not tested, for want of a second take: ${names}.`;
  return `${size} ${percent(review.accuracy)} of takes are recognised when left out of training.${untested}`;
}

function showMistakes({ confusions = [], rejected = [] } = {}) {
  showList(byId("confusions"), [...confusions.slice(0, MOST_CONFUSIONS), ...rejected.slice(0, MOST_CONFUSIONS)], {
    key: (mistake) => JSON.stringify(mistake),
    create: ([gesture, ...rest]) => {
      const item = document.createElement("li");
      const what = rest.length > 1 ? [" is taken for ", bold(rest[0])] : [" is missed"];
      item.append(bold(gesture), ...what, ` in ${counted(rest.at(-1), "take")}.`);
      return item;
    },
    update: () => {},
  });
}

function showFalseEvents(model) {
  const table = byId("false-events");
  table.hidden = !model;
  showList(table.tBodies[0], model?.false_events ?? [], {
    key: ([gesture]) => gesture,
    create: () => {
      const row = document.createElement("tr");
      row.insertCell();
      row.insertCell();
      return row;
    },
    update: (row, [gesture, rate]) => {
      const isOrdinary = row.classList.toggle("ordinary", model.too_ordinary.includes(gesture));
      setText(row.cells[0], gesture);
      setText(row.cells[1], isOrdinary ? `${rate}: too ordinary to be a good command` : rate);
    },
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
