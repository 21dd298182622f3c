// Presses on the cards of the hand, one for each finger. A press that travels is a drag.

import { listen } from "../board.js";
import { fly } from "../motion.js";
import { heldIn, isHeld, slotOf, slots } from "./moves.js";
import { layOn, pick, picked, putDown, setPicked } from "./picks.js";
import { cardIn, face, pileAt } from "./places.js";

const TAP_WITHIN = 8;
// How far from a pile's middle a card still drops on it, in widths of that pile.
const REACH = 1.3;

const presses = new Map();

const drags = () => [...presses.values()].filter((press) => press.carried);

function paint() {
  const carried = drags().flatMap((drag) => drag.codes);
  for (const slot of slots) slot.toggleAttribute("data-carried", carried.includes(heldIn(slot)));
  for (const pile of [0, 1]) pileAt(pile).toggleAttribute("data-aimed", drags().some((drag) => drag.pile === pile));
}

export function pressCard(slot, { pointerId, clientX, clientY }) {
  const code = heldIn(slot);
  if (drags().some((drag) => drag.codes.includes(code))) return;
  if (code) presses.set(pointerId, { code, slot, x: clientX, y: clientY, wasPicked: picked().includes(code) });
  pick(slot);
}

function lift(press) {
  const others = [...presses.values()].filter((other) => other !== press).map((other) => other.code);
  const withRun = picked().includes(press.code) && !picked().some((code) => others.includes(code));
  press.codes = withRun ? picked() : [press.code];
  press.home = press.slot.getBoundingClientRect();
  press.carried = Object.assign(document.createElement("div"), { className: "in-flight speed-carried", inert: true });
  press.carried.style.setProperty("--card-width", `${press.home.width}px`);
  press.carried.append(...press.codes.map(face));
  document.body.append(press.carried);
  setPicked(picked().filter((code) => !press.codes.includes(code)));
}

function pileNear(x, y) {
  const [left, right] = [0, 1].map((pile) => {
    const box = pileAt(pile).getBoundingClientRect();
    return Math.hypot(x - box.left - box.width / 2, y - box.top - box.height / 2) / box.width;
  });
  return Math.min(left, right) > REACH ? undefined : Number(right < left);
}

function isOver({ left, right, top, bottom }, { clientX, clientY }) {
  return clientX >= left && clientX <= right && clientY >= top && clientY <= bottom;
}

function release(pointerId, pile) {
  const { carried, codes, code: dragged } = presses.get(pointerId);
  presses.delete(pointerId);
  if (!carried) return;
  const places = [...carried.children].map((card) => card.getBoundingClientRect());
  carried.remove();
  paint();
  const placeOf = (code) => places[codes.indexOf(code)] ?? slotOf(code);
  const laid = pile === undefined ? [] : layOn(pile, codes, dragged, placeOf);
  for (const code of codes.filter((code) => !laid.includes(code))) {
    fly(cardIn(slotOf(code)), placeOf(code), slotOf(code), { hide: cardIn(slotOf(code)) });
  }
}

/** For a second finger on a pile. False if nothing is being dragged. */
export function dropOn(pile) {
  const [pointerId] = [...presses].find(([, press]) => press.carried) ?? [];
  if (pointerId !== undefined) release(pointerId, pile);
  return pointerId !== undefined;
}

addEventListener("pointermove", (event) => {
  const press = presses.get(event.pointerId);
  if (!press) return;
  const [across, down] = [event.clientX - press.x, event.clientY - press.y];
  if (!press.carried && (Math.hypot(across, down) < TAP_WITHIN || !isHeld(press.code))) return;
  if (!press.carried) lift(press);
  press.carried.style.translate = `${press.home.left + across}px ${press.home.top + down}px`;
  const inHand = isOver(press.slot.parentElement.getBoundingClientRect(), event);
  press.pile = inHand ? undefined : pileNear(event.clientX, event.clientY);
  paint();
});

addEventListener("pointerup", (event) => {
  const press = presses.get(event.pointerId);
  if (!press) return;
  release(event.pointerId, press.pile);
  // A hurried tap slides a little, and is a tap all the same.
  if (press.carried && isOver(press.home, event)) setPicked(press.codes.filter(isHeld));
  if (press.wasPicked && (!press.carried || isOver(press.home, event))) putDown(press.code);
});

addEventListener("pointercancel", ({ pointerId }) => presses.has(pointerId) && release(pointerId));

// The clock, or another tab, may play a card from under a finger.
listen("changed", () => {
  for (const [pointerId, { codes }] of presses) if (codes && !codes.every(isHeld)) release(pointerId);
});
