// Challenges and filled tables, on any page. A new one makes a sound; a hidden one stays hidden in this tab.

import { toast } from "./site.js";
import { play } from "./sound.js";

const PASSING_MS = 7000;

const box = document.getElementById("challenges");

// For a browser that blocks storage.
const onThisPage = new Map();

// A notice about correspondence may stand for days, so it is hidden once for every tab and visit.
function recall({ dataset }, value) {
  const key = dataset.notice;
  if (value) onThisPage.set(key, value);
  try {
    const storage = "lasting" in dataset ? localStorage : sessionStorage;
    if (value) storage.setItem(`notice:${key}`, value);
    return storage.getItem(`notice:${key}`);
  } catch {
    return onThisPage.get(key);
  }
}

// A table speaks for its own ending and for its rematch, unless notices have been waiting for that ending.
box.addEventListener("htmx:confirm", (event) => {
  const about = event.detail.triggeringEvent?.detail?.about;
  if (!about || box.matches(".htmx-request, :has([data-withheld])")) return;
  const { at } = box.dataset;
  if (!about.noticed || about.after === at || (about.match === at && about.status === "ended")) event.preventDefault();
});

box.addEventListener("htmx:afterSwap", () => {
  let anyNew = false;
  for (const notice of box.querySelectorAll("[data-notice]")) {
    const known = recall(notice);
    notice.hidden = known === "hidden";
    if ("passing" in notice.dataset) setTimeout(() => notice.remove(), PASSING_MS);
    else anyNew ||= !known;
    if (!known) recall(notice, "seen");
  }
  if (anyNew) play("turn");
});

box.addEventListener("click", ({ target }) => {
  const notice = target.closest("[data-hides]")?.closest("[data-notice]");
  if (!notice) return;
  notice.hidden = true;
  recall(notice, "hidden");
});

// By the second half of a double click, the next notice may have moved under the pointer.
box.addEventListener("click", (event) => event.detail > 1 && event.target.closest("[hx-post]") && event.stopPropagation(), true);

// An Accept that fails, or needs a second thought, must not take a player away from the match they are in.
addEventListener("lobby:refused", ({ detail }) => {
  document.querySelector(".still-playing")?.close();
  toast(detail.why, "error");
});
addEventListener("htmx:load", ({ target }) => {
  if (!target.matches?.(".still-playing")) return;
  if (document.querySelector(".still-playing[open]")) return target.remove();
  target.addEventListener("close", () => target.remove());
  // A game's keys must not play cards behind it.
  target.addEventListener("keydown", (event) => event.stopPropagation());
  target.showModal();
});

// A button that is replaced between press and release gets no click, so a refresh waits for the release.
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
