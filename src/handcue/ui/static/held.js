// What is going on now: the rules in force, the wake state, held poses and the values of controls.

import { byId, setText, showList } from "./dom.js";

export function showHeld({ held, awake, rules }) {
  const lines = held.map((event) => ({ key: `${event.hand} ${event.kind} ${event.label}`, text: describe(event), active: true }));
  if (rules?.wake) lines.unshift({ key: "wake", text: awake ? "Awake" : `Asleep until you show “${rules.wake}”`, active: awake });
  if (rules) lines.unshift({ key: "rules", text: `Rules: ${rules.file}`, active: false });
  showList(byId("held"), lines, {
    key: (line) => line.key,
    create: () => document.createElement("li"),
    update: (item, { text, active }) => {
      setText(item, text);
      item.classList.toggle("active", active);
    },
  });
}

function describe({ kind, label, start, end, value }) {
  if (kind !== "control") return `${label} held ${(end - start).toFixed(1)} s`;
  if (label === "pointer") return value ? "pointer pressed" : "pointer";
  return label === "dial" ? `dial ${Math.round(value)}°` : `${label} ${value.toFixed(2)}`;
}
