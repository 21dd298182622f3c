// Importing this keeps every <span data-until="MATCH_MS"> showing the time left, as 1:05.
// data-left on it says "ages", "plenty" or "little", for styles.

import { listen, now } from "./board.js";

const AGES_S = 300;
const LITTLE_S = 5;

export const secondsLeft = (element) => Math.max(0, Math.ceil((element.dataset.until - now()) / 1000));

function tick() {
  for (const element of document.querySelectorAll("[data-until]")) {
    const left = secondsLeft(element);
    const text = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (element.textContent === text) continue;
    element.textContent = text;
    element.dataset.left = left > AGES_S ? "ages" : left > LITTLE_S ? "plenty" : "little";
    element.dispatchEvent(new CustomEvent("countdown", { bubbles: true, detail: { left } }));
  }
}

listen("changed", tick);
setInterval(tick, 100);
