// Motion and sound, for players, spectators and replays alike. The cars drive themselves, in dash-race.css.

import { listen } from "../board.js";
import { animate, flip, fly, pop, shake } from "../motion.js";
import { play } from "../sound.js";
import { glide, place, shown, survey } from "./places.js";

const IMPACT = 700;

const all = (selector) => [...document.querySelectorAll(`.dash ${selector}`)];
const held = (seat) => all(`[data-hand="${seat}"] > .held`).filter(shown);

let before = new Map();
let impact;

// For cards that the viewer cannot read: `glide` has moved the others, or a preview has.
function carry(from, to, options) {
  const card = shown(to);
  if (!card || before.has(card.dataset.card)) return;
  fly(card, from, to, { duration: 420, hide: card.parentElement, ...options });
}

const SHOWS = {
  dealt() {
    play("shuffle");
    for (const seat of [0, 1]) held(seat).forEach((spot, n) => carry(place("pile"), spot, { duration: 260, delay: n * 25 }));
  },
  strip_set({ seat }) {
    play("card");
    for (let slot = 1; slot <= 10; slot += 1) {
      carry(held(seat).at(-1), place(`slot-${seat}-${slot}`), { duration: 240, delay: slot * 25 });
    }
  },
  started() {
    play("flip");
    flip(shown(place("target")), { duration: 450 });
  },
  revealed({ turn }) {
    play("flip");
    play("engine");
    for (const seat of [0, 1]) flip(shown(place(`slot-${seat}-${turn}`)), { duration: 320 });
    animate(all("#commentary")[0], { opacity: [0, 1] }, 250);
  },
  target_replaced() {
    play("draw");
    carry(place("pile"), place("target"), { delay: 300 });
  },
  edge_taken({ seat, kind, slots }) {
    const hand = held(seat).at(-1);
    play(kind === "draw" ? "draw" : "card");
    if (kind === "draw") return carry(place("pile"), hand);
    const [one = place("target"), other = hand] = slots.match(/\d+/g)?.map((slot) => place(`slot-${seat}-${slot}`)) ?? [];
    carry(other, one);
    carry(one, other);
  },
  ended({ reason }) {
    const entrance = { delay: IMPACT, duration: 260, easing: "ease-out", fill: "backwards" };
    animate(all(".banner")[0], { scale: [2.2, 1], opacity: [0, 1] }, entrance);
    if (reason === "brakes") impact = setTimeout(play, 300, "brakes");
    if (reason === "matched") impact = setTimeout(() => pop(place("target")), IMPACT);
    if (reason === "crash") impact = setTimeout(() => (play("crash"), shake(all(".track")[0])), IMPACT);
  },
};

listen("before", () => (before = survey()));
listen("changed", ({ cues, jumped }) => {
  if (jumped || cues.length) clearTimeout(impact);
  if (jumped) return;
  // After the other listeners, so that a preview which has come true is already gone.
  queueMicrotask(() => {
    glide(before);
    for (const { dataset } of cues) SHOWS[dataset.cue]?.(dataset);
  });
});
