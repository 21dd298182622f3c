// Motion and sound for whatever happens on the board, at a live table and in a replay alike.

import { listen } from "../board.js";
import { flip, fly, shake } from "../motion.js";
import { play } from "../sound.js";
import { followCall, yell } from "./calls.js";
import { cardIn, codeIn, find, flash, land, lockOf, pileAt, seatAt, showBeaten, slotsOf, topOf } from "./places.js";

const BOTH = [0, 1];

let before;

function remember(slot) {
  const coming = slot.querySelector(".speed-coming:not([hidden])");
  return {
    slot,
    filled: Boolean(cardIn(slot)),
    code: codeIn(slot),
    // The controls have already moved these cards.
    laid: "laid" in slot.dataset,
    coming: coming && { at: coming.getBoundingClientRect(), arrived: !coming.getAnimations().length },
  };
}

function turnUp(sound, from) {
  play(sound);
  for (const pile of BOTH) land(pile, [codeIn(pileAt(pile))], [from(pile)], before.tops[pile], 220);
}

function go() {
  play("go");
  flash(find(".speed-go"), 500);
}

const SHOWS = {
  dealt() {
    play("shuffle");
    for (const seat of BOTH) {
      slotsOf(seat).forEach((slot, index) =>
        fly(cardIn(slot), pileAt(seat), slot, { duration: 240, delay: index * 60, hide: cardIn(slot) }),
      );
    }
  },
  started() {
    go();
    for (const place of [...BOTH.map(pileAt), ...BOTH.flatMap(slotsOf)]) {
      if (codeIn(place)) flip(cardIn(place), { duration: 150 });
    }
  },
  restarted: go,
  played({ seat, pile, cards }) {
    const codes = cards.split(" ");
    const hand = before.hands[seat].filter(({ filled }) => filled);
    const sources = codes.map((code, index) => hand.find((held) => held.code === code) ?? hand.at(-1 - index));
    if (sources.every((source) => source?.laid)) return;
    play("card");
    land(pile, codes, sources.map((source) => source?.slot), before.tops[pile]);
  },
  drew({ seat }) {
    const reserve = seatAt(seat).querySelector(".speed-reserve .speed-stack, .speed-reserve .card");
    const fresh = before.hands[seat].filter(({ slot, filled, code }) => cardIn(slot) && (!filled || code !== codeIn(slot)));
    if (fresh.some(({ slot, coming }) => codeIn(slot) && !coming)) play("draw");
    for (const { slot, coming } of fresh) {
      if (coming?.arrived) flip(cardIn(slot), { duration: 110 });
      else fly(cardIn(slot), coming?.at ?? reserve, slot, { duration: 130, hide: cardIn(slot) });
    }
  },
  flipped: () => turnUp("flip", (pile) => find(`#side-${pile} :is(.speed-stack, .card)`)),
  reshuffled: () => turnUp("shuffle", (pile) => pileAt(1 - pile)),
  beaten({ pile, ms }) {
    play("beaten");
    showBeaten(pile, ms);
  },
  misplayed({ seat, ms }) {
    play("refused");
    flash(lockOf(seat), Number(ms));
    shake(lockOf(seat));
  },
  cheered: yell,
  hinted: () => play("turn"),
  ended: ({ reason }) => reason === "out_of_cards" && yell(),
};

listen("before", () => {
  before = { tops: BOTH.map((pile) => topOf(pile)?.dataset.card), hands: BOTH.map((seat) => slotsOf(seat).map(remember)) };
});

listen("changed", ({ cues, jumped }) => {
  followCall();
  if (jumped) return document.querySelectorAll(".speed-under").forEach((under) => under.replaceChildren());
  for (const { dataset } of cues) SHOWS[dataset.cue]?.(dataset);
});
