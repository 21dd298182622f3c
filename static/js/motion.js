// Short animations. Each returns a promise that settles when it is over, at once under reduced motion.

const reduced = matchMedia("(prefers-reduced-motion: reduce)");
const EASE_OUT = "cubic-bezier(.2, .7, .3, 1)";

export const still = () => reduced.matches || document.hidden;

export async function animate(element, frames, options) {
  if (!element || still()) return;
  await element.animate(frames, options).finished.catch(() => {}); // Rejected when cancelled.
}

// Flies a copy of `card` between two elements or rects. A copy, because the next swap may remove the card.
// `hide` is an element to keep invisible meanwhile, usually the card that has already arrived.
export async function fly(card, from, to, { duration = 180, delay = 0, hide } = {}) {
  if (!card || !from || !to || still()) return;
  const [start, end] = [from, to].map((place) => place.getBoundingClientRect?.() ?? place);
  if (!start.width || !end.width) return;
  const copy = Object.assign(document.createElement("div"), { className: "in-flight", inert: true });
  copy.append(card.cloneNode(true));
  copy.firstChild.removeAttribute("id");
  copy.style.setProperty("--card-width", `${end.width}px`);
  copy.style.setProperty("--card-height", `${end.height}px`);
  copy.style.transformOrigin = "0 0";
  document.body.append(copy);
  const at = ({ left, top, width }) => ({ transform: `translate(${left}px, ${top}px) scale(${width / end.width})` });
  animate(hide, { opacity: [0, 0] }, duration + delay);
  await animate(copy, [at(start), at(end)], { duration, delay, easing: EASE_OUT, fill: "both" });
  copy.remove();
}

export function flip(card, { duration = 220, delay = 0 } = {}) {
  const transform = ["perspective(40rem) rotateY(90deg)", "perspective(40rem) rotateY(0)"];
  return animate(card, { transform }, { duration, delay, easing: EASE_OUT, fill: "backwards" });
}

export function shake(element) {
  return animate(element, { translate: ["0", "-6px", "6px", "-4px", "3px", "0"] }, 280);
}

export function pop(element) {
  return animate(element, { scale: [1, 1.15, 1] }, { duration: 240, easing: EASE_OUT });
}
