// The player's moves, from the press until the server's answer. Meanwhile the board shows them as made.

import { listen } from "../board.js";
import { animate, shake } from "../motion.js";
import { send } from "../seat.js";
import { play } from "../sound.js";
import { codeIn, face, find, flash, land, lockOf, pileAt, showBeaten, slotsOf, topOf, withdraw } from "./places.js";
import { aimedAt, forgetCovered, noteTops, noteWithdrawn } from "./sight.js";

const seat = document.getElementById("speed").dataset.near;
export const slots = slotsOf(seat);
const reserve = find("button.speed-reserve");

// In the order made. A play has pile, cards and onto, a draw has gaps, and either has an id once it is sent.
let waiting = [];

export const slotOf = (code) => slots.find((slot) => codeIn(slot) === code);
const isLaid = (code) => waiting.some(({ cards }) => cards?.includes(code));
const isComing = (slot) => waiting.some(({ gaps }) => gaps?.includes(slot));

/** The card in a slot, as the player sees it. */
export const heldIn = (slot) => (isLaid(codeIn(slot)) ? undefined : codeIn(slot));
export const isHeld = (code) => slots.some((slot) => heldIn(slot) === code);

// The server marks each card of the hand with the ranks it goes with. That tells what a press meant, and no more:
// whether a play stands is never decided here.
const marksOn = (code) => slotOf(code)?.querySelector("[data-neighbours]")?.dataset ?? {};
export const goesWith = (code, other) => marksOn(code).neighbours?.includes(other[0]);
export const allowsRuns = (code) => "runs" in marksOn(code);
export const goesOn = (code, pile) => goesWith(code, topOf(pile).dataset.card);

/** Whether the card goes with the top that the player was aiming at, which may be one that was just covered. */
export function suitsAim(code, pile, pickedAt) {
  const top = aimedAt(pile, pickedAt, (top) => goesWith(code, top));
  return Boolean(top && goesWith(code, top));
}

function paint() {
  for (const slot of slots) {
    slot.toggleAttribute("data-laid", isLaid(codeIn(slot)));
    slot.querySelector(".speed-coming").hidden = !isComing(slot) || Boolean(heldIn(slot));
  }
  for (const pile of [0, 1]) {
    const code = waiting.findLast((move) => move.pile === pile)?.cards.at(-1);
    const laid = pileAt(pile).querySelector(".speed-laid");
    if (laid.firstChild?.dataset.card !== code) laid.replaceChildren(...(code ? [face(code)] : []));
  }
  noteTops();
}

// A play on top of the player's own unanswered play waits for that answer: were the first beaten, the second
// would meet a pile it was never meant for, and be a misplay. A draw waits for the gaps that it is to fill.
function dispatch() {
  for (const [index, move] of waiting.entries()) {
    const blocked = waiting.slice(0, index).some((earlier) => (move.cards ? earlier.pile === move.pile : !earlier.id));
    if (move.id || blocked) continue;
    const { pile, cards, onto } = move;
    move.id = send(cards ? { type: "play", pile, cards, onto } : { type: "draw" });
    move.sentAt = performance.now();
    if (!move.id) return takeBack(waiting);
  }
}

function takeBack(moves) {
  waiting = waiting.filter((move) => !moves.includes(move));
  paint();
  for (const { pile, cards } of moves.filter((move) => move.cards)) {
    withdraw(pile, cards.map(slotOf).filter(Boolean));
    forgetCovered(pile);
  }
}

/** Lays cards of the hand on a pile, flying them from `places`. False if they have to stay where they are. */
export function lay(cards, pile, places, pickedAt) {
  const onto = aimedAt(pile, pickedAt, (top) => goesWith(cards[0], top));
  if (!onto || !lockOf(seat).hidden) {
    cards.forEach((code) => shake(slotOf(code)));
    return false;
  }
  land(pile, cards, places, topOf(pile).dataset.card, 100);
  play("card");
  // Plays that pile up behind a slow answer go as one batch, so that the wait is paid once.
  const last = waiting.findLast((move) => move.pile === pile);
  if (last && !last.id && allowsRuns(cards[0]) && goesWith(last.cards.at(-1), cards[0])) last.cards.push(...cards);
  else waiting.push({ pile, cards: [...cards], onto });
  paint();
  forgetCovered(pile);
  dispatch();
  return true;
}

export const leftToDraw = () =>
  reserve.querySelector("[data-size]").dataset.size - waiting.flatMap(({ gaps = [] }) => gaps).length;

export function draw() {
  const gaps = slots.filter((slot) => !heldIn(slot) && !isComing(slot)).slice(0, Math.max(leftToDraw(), 0));
  if (!gaps.length && waiting.some((move) => move.gaps)) return;
  waiting.push({ gaps });
  paint();
  dispatch();
  if (gaps.length) play("draw");
  const from = reserve.querySelector(".speed-stack").getBoundingClientRect();
  for (const slot of gaps) {
    const to = slot.getBoundingClientRect();
    const translate = [`${from.left - to.left}px ${from.top - to.top}px`, "0 0"];
    animate(slot.querySelector(".speed-coming"), { translate }, { duration: 130, easing: "ease-out" });
  }
}

listen("changed", ({ cues, jumped }) => {
  if (jumped) return takeBack(waiting);
  const drew = cues.some(({ dataset }) => dataset.cue === "drew" && dataset.seat === seat);
  const drawn = drew && waiting.find((move) => move.gaps && move.id);
  waiting = waiting.filter((move) => move !== drawn && (move.gaps || move.cards.every(slotOf)));
  paint();
  dispatch();
});

listen("refused", ({ id, error, lateBy }) => {
  const move = waiting.find((sent) => sent.id === id);
  if (!move) return;
  if (move.gaps) {
    takeBack([move]);
    return shake(reserve);
  }
  takeBack(waiting.filter((other) => other.pile === move.pile));
  if (error === "beaten") {
    showBeaten(move.pile, lateBy);
    noteWithdrawn(move.pile);
  }
  if (error === "misplay") {
    // The next play will take as long to arrive as this one did, so the lock runs from when this one left.
    const lock = lockOf(seat);
    flash(lock, parseFloat(lock.style.getPropertyValue("--lasts")) - (performance.now() - move.sentAt));
  }
  dispatch();
});

listen("offline", () => takeBack(waiting));
