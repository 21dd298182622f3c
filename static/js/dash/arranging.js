// Laying the strip. Changes show at once and are saved as `arrange` moves, which is what the clock would lay.

import { send, sendQuietly } from "../seat.js";
import { cardIn, hand, kindOf, slotNumber, slots, tokenIn } from "./own.js";

// A player may save only so many arrangements, so changes in quick succession go as one.
const SAVE_EVERY = 400;

// It outlives the task, which a lost connection or a pause replaces, and is sent again when the next one starts.
let unsaved = null;
document.addEventListener("upgrade:reload", (event) => {
  if (unsaved && document.querySelector("[data-phase=setup], [data-phase=paused]")) event.preventDefault();
});

export function arranging({ suggestion, faces }, repaint) {
  let picked = null;
  let resting = null;
  let waiting = false;
  let saveId = null;
  let layId = null;
  let saving = true;

  const saved = () => slots.map(cardIn);
  const draft = () => unsaved ?? saved();
  const home = (card) => card && hand.find((spot) => cardIn(spot) === card);
  const freeSlot = (after = 0) => [...slots.slice(after), ...slots].find((spot) => !cardAt(spot));

  // Each of the fifteen has its own place in the hand, which is empty while the card is in the strip.
  function cardAt(spot) {
    if (kindOf(spot) === "slot") return draft()[slots.indexOf(spot)];
    return draft().includes(cardIn(spot)) ? null : cardIn(spot);
  }

  function save() {
    waiting = false;
    if (!saving) return;
    saveId = sendQuietly({ type: "arrange", cards: draft() });
    resting = setTimeout(() => {
      resting = null;
      if (waiting) save();
      changed();
      repaint();
    }, SAVE_EVERY);
  }

  function changed() {
    if (!waiting && String(unsaved) === String(saved())) unsaved = null;
  }

  function become(cards) {
    picked = null;
    unsaved = cards;
    if (resting) waiting = true;
    else save();
    return "card";
  }

  const open = (spot) => layId === null && ["slot", "held"].includes(kindOf(spot));
  const joins = (from, to) =>
    from !== to && open(to) && [from, to].some(slotNumber) && [from, to].some(cardAt);

  function join(from, to) {
    if (!to || !joins(from, to)) return void (picked = null);
    return become(slots.map((spot) => cardAt(spot === from ? to : spot === to ? from : spot)));
  }

  function pick(spot) {
    const first = picked;
    if (first === spot) return join(spot, kindOf(spot) === "held" && freeSlot());
    if (!first || !joins(first, spot)) return void (picked = cardAt(spot) || slotNumber(spot) ? spot : null);
    // Somebody who starts from an empty slot is filling them in order, so the next one is picked for them.
    const inOrder = !cardAt(first) && kindOf(spot) === "held";
    const outcome = join(first, spot);
    if (inOrder) picked = freeSlot(slotNumber(first));
    return outcome;
  }

  function lay() {
    flush();
    picked = null;
    layId = send({ type: "set_strip", cards: draft() });
    return layId === null ? false : "pick";
  }

  function flush() {
    clearTimeout(resting);
    resting = null;
    if (waiting) save();
  }

  function prompt() {
    if (picked) return kindOf(picked) === "held" && freeSlot() ? "placing" : cardAt(picked) ? "moving" : "filling";
    if (freeSlot()) return "arranging";
    return faces.split(" ").includes(draft().at(-1)) ? "full" : "faceless";
  }

  function look() {
    const idle = layId === null;
    const tokenAt = (spot) => cardAt(spot) && tokenIn(home(cardAt(spot)));
    return {
      trials: new Map([...slots, ...hand].map((spot) => [spot, tokenAt(spot)])),
      picked,
      offers: new Map(picked && cardAt(picked) ? slots.filter((spot) => !cardAt(spot)).map((spot) => [spot, ""]) : []),
      says: [prompt()],
      names: { slot: slotNumber(picked) },
      buttons: { clear: idle && draft().some(Boolean), suggest: idle, lay: idle && !freeSlot() },
    };
  }

  function refused({ id, error }) {
    if (id === layId) layId = null;
    if (id !== saveId) return;
    // Out of saves, the arrangement can still be finished here and laid.
    if (error === "too_fast") saving = false;
    else if (error === "illegal" && !waiting) unsaved = null;
  }

  const listening = new AbortController();
  const { signal } = listening;
  // iOS sends no beforeunload, and may end a hidden page without any event.
  for (const type of ["beforeunload", "pagehide", "visibilitychange"]) addEventListener(type, flush, { signal });
  if (unsaved) save();
  return {
    open, joins, join, pick, look, changed, refused,
    escape: () => void (picked = null),
    // Ten cards are a lot to place, so a slot's key takes the hand card in focus straight there.
    quick: (from, to) => !picked && kindOf(from) === "held" && cardAt(from) && joins(from, to),
    buttons: {
      lay,
      suggest: () => become(suggestion.split(" ")) && "shuffle",
      clear: () => become(slots.map(() => null)),
      empty: (spot) => (open(spot) ? become(slots.map((other) => (other === spot ? null : cardAt(other)))) : false),
    },
    stop() {
      clearTimeout(resting);
      listening.abort();
    },
  };
}
