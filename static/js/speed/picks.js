// The cards that the player has picked up, in the order they will be laid.

import { listen } from "../board.js";
import { play } from "../sound.js";
import { allowsRuns, draw, goesOn, goesWith, heldIn, isHeld, lay, leftToDraw, slotOf, slots, suitsAim } from "./moves.js";
import { find, flash } from "./places.js";

let run = [];
let pickedAt = 0;
// At a table that plays one card at a time: the run that the latest picks would have made.
let attempted = [];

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

const hasPile = (code) => goesOn(code, 0) || goesOn(code, 1);

/** A card that carries on the run joins it, unless it fits a pile and the run does not. A gap asks for a draw. */
export function pick(slot) {
  const code = heldIn(slot);
  if (!code) return leftToDraw() > 0 && draw();
  if (run.includes(code)) return;
  const before = allowsRuns(code) || attempted.at(-1) !== run[0] || attempted.includes(code) ? run : attempted;
  const joins = before.length && goesWith(before.at(-1), code) && (hasPile(before[0]) || !hasPile(code));
  attempted = joins ? [...before, code] : [code];
  setPicked(allowsRuns(code) ? attempted : [code]);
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

/** The cards that were meant for this pile. Earlier picks that do not fit it were a change of mind. */
function meant(pile, codes, last) {
  const suits = (code) => suitsAim(code, pile, pickedAt);
  const first = codes.slice(0, codes.indexOf(last) + 1).findIndex(suits);
  if (first >= 0) return codes.slice(first);
  // Sent whole, a run is refused at no cost and with its own reason. Its last card alone would be a misplay.
  const triedRun = !allowsRuns(last) && attempted.at(-1) === last && attempted.every(isHeld) && suits(attempted[0]);
  return triedRun ? attempted : codes;
}

/** Returns the cards that were laid. `dragged` is the one under the finger, and `placeOf` says where each one is. */
export function layOn(pile, codes = run, dragged = codes.at(-1), placeOf = slotOf) {
  if (!codes.length) {
    flash(find(".speed-tip"), 1400);
    return [];
  }
  const cards = meant(pile, codes, dragged);
  const laid = lay(cards, pile, cards.map(placeOf), pickedAt);
  attempted = [];
  setPicked(run.filter((code) => !codes.includes(code)));
  return laid ? cards : [];
}

listen("changed", () => setPicked(document.querySelector("[data-phase=ended]") ? [] : run.filter(slotOf)));
