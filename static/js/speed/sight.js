// Which top card the player was aiming at. It is not always the one on show: a hand that is already moving
// cannot stop for a card that landed a blink ago. Naming the older top makes that a beaten play, not a misplay.

import { topOf } from "./places.js";

const BLINK = 400;
const REMEMBERED = 8;

// For each pile, the tops since the player last laid a card there, oldest first, and when each was covered.
const seen = [[], []];
const withdrawnAt = [-Infinity, -Infinity];

export function noteTops() {
  seen.forEach((tops, pile) => {
    const code = topOf(pile)?.dataset.card;
    if (!code || code === tops.at(-1)?.code) return;
    if (tops.length) tops.at(-1).until = performance.now();
    seen[pile] = [...tops, { code, until: Infinity }].slice(-REMEMBERED);
  });
}

export function forgetCovered(pile) {
  seen[pile] = seen[pile].slice(-1);
}

export function noteWithdrawn(pile) {
  withdrawnAt[pile] = performance.now();
}

/** The newest top since the pick that the card goes with. Nothing, if the aim was a card that has just slid back. */
export function aimedAt(pile, pickedAt, goesWith) {
  const aim = seen[pile].findLast(({ code, until }) => until > pickedAt - BLINK && goesWith(code));
  if (!aim && withdrawnAt[pile] > performance.now() - BLINK) return undefined;
  return (aim ?? seen[pile].at(-1))?.code;
}
