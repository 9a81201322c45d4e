// The theme and the controls that the browser remembers.

import { byId } from "./dom.js";

export function stored(name) {
  try {
    return JSON.parse(localStorage.getItem(name));
  } catch {
    return null; // storage can be switched off
  }
}

export function store(name, value) {
  try {
    localStorage.setItem(name, JSON.stringify(value));
  } catch {
    // Then the setting lasts for this visit.
  }
}

export function restoreSettings() {
  for (const id of ["take-count", "take-seconds", "sensitivity", "mirror"]) {
    const control = byId(id);
    const property = control.type === "checkbox" ? "checked" : "value";
    control[property] = stored(id) ?? control[property];
    control.addEventListener("change", () => store(id, control[property]));
  }
  const root = document.documentElement.dataset;
  if (stored("theme")) root.theme = stored("theme");
  byId("theme").onclick = () => {
    const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    store("theme", (root.theme = dark ? "light" : "dark"));
  };
}
