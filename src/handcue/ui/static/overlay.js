// Hands, and the trail of the gesturing one, drawn over the camera.

import { byId } from "./dom.js";

const BONES = [[0, 1, 2, 3, 4], [0, 5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16], [0, 17, 18, 19, 20], [5, 9, 13, 17]];
const INDEX_TIP = 8;
const TRAIL_SECONDS = 1.2;
const LONGEST_STEP = 0.25; // of the picture; a longer one is a change of hands
const ACCENT = "#2de2be";
const TRAIL = "#ffd23f";

const canvas = byId("overlay");
const context = canvas.getContext("2d");
let trail = [];

export function drawOverlay(video, { time, hands, held }) {
  const { videoWidth: width, videoHeight: height } = video;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const unit = Math.max(width, height) / 640;
  const placed = hands.map((hand) => hand.map(([x, y]) => [x * width, y * height]));
  trail = trail.filter((step) => time - step.time < TRAIL_SECONDS);
  if (placed.length) trail.push({ time, point: placed[0][INDEX_TIP] });

  context.clearRect(0, 0, width, height);
  context.lineCap = context.lineJoin = "round";
  for (let i = 1; i < trail.length; i++) {
    const [from, to] = [trail[i - 1].point, trail[i].point];
    if (Math.hypot(to[0] - from[0], to[1] - from[1]) > LONGEST_STEP * Math.max(width, height)) continue;
    stroke([[from, to]], TRAIL, 9 * unit * (1.02 - (time - trail[i].time) / TRAIL_SECONDS));
  }
  placed.forEach((points, place) => drawHand(points, place ? "#b6c4c2" : ACCENT, unit));
  for (const { x, y, value } of held.filter(({ label, kind }) => kind === "control" && label === "pointer")) {
    const tip = [[x * width, y * height], [x * width + 0.01, y * height]];
    stroke([tip], TRAIL, (value ? 30 : 18) * unit);
  }
}

function drawHand(points, colour, unit) {
  const bones = BONES.map((chain) => chain.map((index) => points[index]));
  stroke(bones, "#0b121366", 4.5 * unit);
  stroke(bones, "#fff", 2 * unit);
  const joints = points.map(([x, y]) => [[x, y], [x + 0.01, y]]);
  stroke(joints, "#0b3b33", 8.5 * unit);
  stroke(joints, colour, 6 * unit);
}

function stroke(lines, colour, width) {
  context.beginPath();
  for (const [first, ...rest] of lines) {
    context.moveTo(...first);
    for (const point of rest) context.lineTo(...point);
  }
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke();
}
