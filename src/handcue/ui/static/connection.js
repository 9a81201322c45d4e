// The server's state as it changes, and a banner whenever the server cannot be heard.

import { Channel } from "./api.js";
import { byId } from "./dom.js";
import { Watchdog } from "./watchdog.js";

const ASK_MILLISECONDS = 500;

export function followState(onState) {
  let lost = false;
  const watchdog = new Watchdog(() => lost || showTrouble("silent"));
  const channel = new Channel("state", {
    onMessage(state) {
      lost = false;
      watchdog.feed();
      showTrouble(null);
      if (!state) return; // only a sign of life
      state.gestures.forEach((gesture, place) => (gesture.id = state.gesture_ids[place]));
      onState(state);
    },
    onLost(why) {
      lost = true;
      showTrouble(why);
    },
  });
  setInterval(() => channel.open && channel.send(""), ASK_MILLISECONDS);
}

function showTrouble(kind) {
  byId("offline").hidden = !kind;
  for (const message of byId("offline").children) message.hidden = message.dataset.kind !== kind;
}
