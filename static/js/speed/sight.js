// Which top card the player was aiming at. It is not always the one on show: a hand that is already moving
// cannot stop for a card that landed a blink ago. Naming the older top makes that a beaten play, not a misplay,
// and costs nothing, because a play that fits the pile as it is now stands either way.

import { topOf } from "./places.js";

const BLINK = 300;
const REMEMBERED = 8;

// For each pile, the tops since the player last laid a card there, oldest first.
const seen = [[], []];
const withdrawnAt = [-Infinity, -Infinity];

export function noteTops() {
  seen.forEach((tops, pile) => {
    const code = topOf(pile)?.dataset.card;
    if (code && code !== tops.at(-1)?.code) seen[pile] = [...tops, { code, at: performance.now() }].slice(-REMEMBERED);
  });
}

/** Players need no time to take in a card of their own. */
export function noteOwn(pile) {
  seen[pile] = seen[pile].slice(-1);
}

export function noteWithdrawn(pile) {
  withdrawnAt[pile] = performance.now();
  noteOwn(pile);
}

/** Nothing, if the aim was the player's own card that has just slid back. */
export function aimedAt(pile, pickedAt) {
  const blinkAgo = performance.now() - BLINK;
  if (withdrawnAt[pile] > blinkAgo) return undefined;
  const tops = seen[pile];
  const takenIn = Math.max(tops.findLastIndex(({ at }) => at <= blinkAgo), 0);
  const coveredMeanwhile = takenIn > 0 && takenIn === tops.length - 1 && tops[takenIn].at > pickedAt - BLINK;
  return tops[coveredMeanwhile ? takenIn - 1 : takenIn]?.code;
}
