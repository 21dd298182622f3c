// Challenges and filled tables, on any page. A new one makes a sound; a hidden one stays hidden in this tab.

import { play } from "./sound.js";

const PASSING_MS = 7000;

const box = document.getElementById("challenges");

function recall(key, value) {
  try {
    if (value) sessionStorage.setItem(`notice:${key}`, value);
    return sessionStorage.getItem(`notice:${key}`);
  } catch {
    return null;
  }
}

box.addEventListener("htmx:afterSwap", () => {
  for (const toast of box.querySelectorAll("[data-notice]")) {
    const known = recall(toast.dataset.notice);
    toast.hidden = known === "hidden";
    if ("passing" in toast.dataset) setTimeout(() => toast.remove(), PASSING_MS);
    else if (!known) play("turn");
    if (!known) recall(toast.dataset.notice, "seen");
  }
});

box.addEventListener("click", ({ target }) => {
  const toast = target.closest("[data-hides]")?.closest("[data-notice]");
  if (!toast) return;
  toast.hidden = true;
  recall(toast.dataset.notice, "hidden");
});

// A button that is replaced between press and release gets no click, so news of tables waits for the release.
let pressed = null;
let postponed = false;
addEventListener("pointerdown", ({ target }) => (pressed = target.closest("a, button")));
for (const release of ["pointerup", "pointercancel"]) {
  addEventListener(release, () => {
    if (postponed) htmx.trigger(document.body, "pushed:tables");
    [pressed, postponed] = [null, false];
  });
}
addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.target.matches("[hx-trigger*='pushed:tables']") || !detail.target.contains(pressed)) return;
  detail.shouldSwap = false;
  postponed = true;
});
