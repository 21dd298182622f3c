// Where things are on Speed's board. Looked up each time, because a replay may swap the whole board.

import { fly } from "../motion.js";

const FLIGHT = 130;
const BETWEEN_CARDS = 45;

export const find = (selector) => document.querySelector(`#speed ${selector}`);
export const seatAt = (seat) => find(`.speed-seat[data-seat="${seat}"]`);
export const slotsOf = (seat) => [...(seatAt(seat)?.querySelectorAll(".speed-slot") ?? [])];
export const pileAt = (pile) => find(`.speed-pile[data-pile="${pile}"]`);

/** The card that the server has in a slot or on a pile. */
export const cardIn = (place) => place?.querySelector(":scope [id] .card");
export const codeIn = (place) => cardIn(place)?.dataset.card;

/** The top that the player sees: their own card if it still waits for the server's word. */
export const topOf = (pile) => pileAt(pile)?.querySelector(".speed-laid .card") ?? cardIn(pileAt(pile));

export function face(code) {
  const card = Object.assign(document.createElement("span"), { className: "card" });
  card.dataset.card = code;
  card.innerHTML = `<svg><use href="#face-${code[0]}"/></svg>`;
  return card;
}

/** Flies cards onto a pile, each from its own place. `covered` shows until they land, and peeps out afterwards. */
export function land(pile, codes, places, covered, duration = FLIGHT) {
  const target = pileAt(pile);
  target.querySelector(".speed-under").replaceChildren(...(covered ? [face(covered)] : []));
  const hide = target.querySelector(".speed-top");
  codes.forEach((code, index) => fly(face(code), places[index], target, { duration, delay: index * BETWEEN_CARDS, hide }));
}

/** Slides cards back from a pile to their slots, turning round any that are still on their way there. */
export function withdraw(pile, slots) {
  const from = pileAt(pile);
  const under = from.querySelector(".speed-under .card");
  if ([from, ...slots].map(codeIn).includes(under?.dataset.card)) under?.remove();
  from.querySelector(".speed-top").getAnimations().forEach((hiding) => hiding.cancel());
  for (const slot of slots) {
    const flying = document.querySelector(`.in-flight:has(> [data-card="${codeIn(slot)}"])`);
    fly(cardIn(slot), flying ?? from, slot, { duration: 200, hide: cardIn(slot) });
    flying?.remove();
  }
}

const timers = new WeakMap();

/** Shows a hidden notice for a while. A second call starts its time and its animations again. */
export function flash(notice, ms) {
  clearTimeout(timers.get(notice));
  notice.hidden = true;
  if (ms <= 0) return;
  notice.getBoundingClientRect();
  notice.style.setProperty("--lasts", `${ms}ms`);
  notice.hidden = false;
  timers.set(notice, setTimeout(() => (notice.hidden = true), ms));
}

export const lockOf = (seat) => seatAt(seat).querySelector(".speed-lock");

export function showBeaten(pile, ms) {
  const tag = pileAt(pile).querySelector(".speed-late");
  tag.querySelector("b").textContent = ms;
  flash(tag, 1400);
}
