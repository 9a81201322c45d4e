// Editing a gesture's name in place. Enter, or going elsewhere, keeps the new name; Esc drops it.

import { call, naming } from "./api.js";
import { reporting } from "./toast.js";

export function offerRenaming(card, gesture) {
  const [title, form, button] = ["h3", ".rename", ".start-rename"].map((selector) => card.querySelector(selector));
  const input = form.firstElementChild;
  let saving = false;

  const edit = (editing) => {
    const focused = document.activeElement === input;
    form.hidden = !editing;
    title.hidden = editing;
    if (focused && !editing) button.focus();
  };
  // A name that is refused stays in the field, to be corrected.
  const save = reporting(async () => {
    if (saving || form.hidden) return;
    const to = input.value.trim();
    saving = true;
    try {
      if (to && to !== gesture.name) await call("PATCH", "gestures", { ...naming(gesture, "name"), to });
      edit(false);
    } finally {
      saving = false;
    }
  });

  button.onclick = () => {
    if (form.hidden) input.value = gesture.name;
    edit(true);
    input.focus();
    input.select();
  };
  input.onblur = () => document.activeElement === input || save(); // another window is no reason to save
  input.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation(); // it would also stop a recording
    edit(false);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    save();
  };
}
