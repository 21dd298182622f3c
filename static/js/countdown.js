// Importing this keeps every <span data-until="MATCH_MS"> showing the time left, as 1:05.
// With data-long it is a correspondence clock, which always matters, and reads 23h 05m until its last hour.
// data-left on it says "ages", "plenty", "little" or "unknown", for styles.

import { listen, now } from "./board.js";

const AGES_S = 300;
const LITTLE_S = 5;

const secondsLeft = (element) => Math.max(0, Math.ceil((element.dataset.until - now()) / 1000));

const twoDigits = (number) => String(number).padStart(2, "0");

function inWords(left, long) {
  const minutes = Math.floor(left / 60);
  if (long && minutes >= 60) return `${Math.floor(minutes / 60)}h ${twoDigits(minutes % 60)}m`;
  return `${minutes}:${twoDigits(left % 60)}`;
}

// Without a connection nobody knows: if the server is down, its clocks start afresh.
let offline = false;

function tick() {
  for (const element of document.querySelectorAll("[data-until]")) {
    const left = secondsLeft(element);
    const long = "long" in element.dataset;
    const text = offline ? "–:––" : inWords(left, long);
    if (element.textContent === text) continue;
    element.textContent = text;
    element.dataset.left = left > AGES_S && !long ? "ages" : offline ? "unknown" : left > LITTLE_S ? "plenty" : "little";
    if (!offline) element.dispatchEvent(new CustomEvent("countdown", { bubbles: true, detail: { left } }));
  }
}

listen("changed", () => ((offline = false), tick()));
listen("offline", () => ((offline = true), tick()));
setInterval(tick, 100);
