// The cards that the player has picked up, in the order they will be laid.

import { listen } from "../board.js";
import { play } from "../sound.js";
import { draw, heldIn, lay, leadsTo, leftToDraw, slotOf, slots } from "./moves.js";
import { find, flash } from "./places.js";

let run = [];
let pickedAt = 0;

export const picked = () => run;

export function setPicked(codes) {
  run = codes;
  for (const slot of slots) {
    const place = run.indexOf(heldIn(slot)) + 1;
    slot.setAttribute("aria-pressed", place > 0);
    if (place && run.length > 1) slot.dataset.place = place;
    else delete slot.dataset.place;
  }
}

/** A card that carries on the run joins it, and any other starts afresh. A gap asks for a draw. */
export function pick(slot) {
  const code = heldIn(slot);
  if (!code) return leftToDraw() > 0 && draw();
  if (run.includes(code)) return;
  setPicked(run.length && leadsTo(run.at(-1), code) ? [...run, code] : [code]);
  if (run.length === 1) pickedAt = performance.now();
  play("pick");
}

/** What stays picked is still a run: all after the first card, or all before any other. */
export function putDown(code) {
  const place = run.indexOf(code);
  if (place >= 0) setPicked(place ? run.slice(0, place) : run.slice(1));
}

export function toggle(slot) {
  if (run.includes(heldIn(slot))) putDown(heldIn(slot));
  else pick(slot);
}

export function layOn(pile, codes = run, places = codes.map(slotOf)) {
  if (!codes.length) return flash(find(".speed-tip"), 1400);
  const laid = lay(codes, pile, places, pickedAt);
  setPicked(run.filter((code) => !codes.includes(code)));
  return laid;
}

listen("changed", () => setPicked(document.querySelector("[data-phase=ended]") ? [] : run.filter(slotOf)));
