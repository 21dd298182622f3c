// Puts people first on the front page when others come online, and playing alone when they have gone.
// That moves every button, so it waits until the page is not in use. Meanwhile the call at the top tells the news.

import { aimedAt, arrive, holdStill } from "./steady.js";

// It also outlasts the gap between another player's pages, in which they seem to be gone.
const QUIET_MS = 8000;

const [alone, people, call] = ["alone", "people", "lobby-call"].map((id) => document.getElementById(id));
const hasCompany = () => call.querySelector("[data-company]") !== null;
const wanted = () => (hasCompany() ? [people, alone] : [alone, people]);
const hasFocus = (part) => part.contains(document.activeElement);

function inUse() {
  const scrolled = scrollY > document.querySelector(".site-header").offsetHeight;
  return scrolled || aimedAt() || [alone, people].some(hasFocus) || document.querySelector("dialog[open]");
}

let timer;
function wait() {
  clearTimeout(timer);
  const [first, second] = wanted();
  if (first.nextElementSibling !== second) timer = setTimeout(reorder, QUIET_MS);
}

function reorder() {
  if (!document.hidden && inUse()) return wait();
  const [first, second] = wanted();
  // An element that is moved loses the focus.
  if (hasFocus(first)) first.after(second);
  else second.before(first);
  [first, second].forEach(arrive);
}

let hadCompany = hasCompany();
new MutationObserver(() => {
  if (hadCompany !== hasCompany()) wait();
  hadCompany = hasCompany();
}).observe(call, { childList: true });

new IntersectionObserver((changes) => {
  call.closest(".call").toggleAttribute("data-past", !changes.at(-1).isIntersecting);
}).observe(people);

// The player's own matches are above everything else, and come and go as well.
const own = document.getElementById("own-matches");
own?.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.shouldSwap) own.addEventListener("htmx:afterSwap", holdStill(), { once: true });
});

for (const type of ["pointerdown", "pointermove", "keydown", "scroll", "visibilitychange"]) {
  document.addEventListener(type, wait, { passive: true });
}
