// Changing a page that somebody is using, without moving what they are about to press.

const CONTROLS = "main :is(a, button, li.table-row)";
// Nobody sees a button, and presses it on purpose, in less.
const REACTION_MS = 400;

/** The control under a finger or the mouse. On a touch screen, :hover only says what was touched last. */
export function aimedAt() {
  const state = matchMedia("(hover: hover)").matches ? ":is(:hover, :active)" : ":active";
  return document.querySelector(CONTROLS + state);
}

function focusInSight() {
  const focused = document.querySelector(`${CONTROLS}:focus-visible`);
  const box = focused?.getBoundingClientRect();
  return box && box.bottom > 0 && box.top < innerHeight ? focused : null;
}

/** Call it before a change, and its result after: that scrolls the control in use back to where it was. */
export function holdStill() {
  const held = aimedAt() ?? focusInSight();
  const before = held?.getBoundingClientRect().top;
  return () => held?.isConnected && scrollBy(0, held.getBoundingClientRect().top - before);
}

/** For a moment the element takes no press. */
export function arrive(element) {
  element.toggleAttribute("data-arriving", true);
  setTimeout(() => element.removeAttribute("data-arriving"), REACTION_MS);
}
