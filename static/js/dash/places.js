// Finding cards on the board, and moving them smoothly. A replay may replace the whole board, so nothing is kept.

import { fly } from "../motion.js";

export const place = (name) => document.querySelector(`.dash [data-place="${name}"]`);

/** The card that a place shows now, which during a preview is not the server's. */
export function shown(spot) {
  const layer = spot?.querySelector("trial" in spot.dataset ? ".trial" : ".truth");
  return layer?.querySelector(".token:not([hidden]) > .card");
}

/** Where each readable card is. */
export function survey() {
  const found = new Map();
  for (const spot of document.querySelectorAll(".dash [data-place]")) {
    const card = shown(spot);
    if (card?.dataset.card) found.set(card.dataset.card, { spot, card, box: spot.getBoundingClientRect() });
  }
  return found;
}

/** Flies every card that has changed places since the survey. */
export function glide(before) {
  for (const [code, { spot, card }] of survey()) {
    const was = before.get(code);
    if (was && was.spot !== spot) fly(card, was.box, spot, { duration: 220, hide: card.parentElement });
  }
}
