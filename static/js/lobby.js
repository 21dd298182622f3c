// The lobby's live lists. Rows are merged rather than replaced, so a change never costs a click or the focus,
// and a row that has gone keeps its place while somebody may be aiming at its neighbour.

import { aimedAt, arrive, holdStill } from "./steady.js";

const LINGER_MS = 2000;

const leaving = new WeakMap();

function merge(region, fresh) {
  const list = region.querySelector("ul");
  const rows = new Map([...fresh.querySelectorAll("li")].map((row) => [row.dataset.match, row]));
  for (const row of list.children) {
    const update = rows.get(row.dataset.match);
    rows.delete(row.dataset.match);
    markGone(row, !update);
    const [words, newWords] = [row.firstElementChild, update?.firstElementChild];
    if (update && !words.isEqualNode(newWords)) words.replaceWith(newWords);
  }
  list.append(...rows.values());
  rows.forEach(arrive);
  region.querySelector(".more").hidden = fresh.querySelector(".more").hidden;
}

function markGone(row, gone) {
  if (gone === row.hasAttribute("data-gone")) return;
  row.toggleAttribute("data-gone", gone);
  row.lastElementChild.ariaDisabled = gone;
  clearTimeout(leaving.get(row));
  if (gone) leaving.set(row, setTimeout(remove, LINGER_MS, row));
}

function remove(row) {
  const aim = aimedAt();
  const below = aim && !aim.closest("[data-gone]") && aim.getBoundingClientRect().top > row.getBoundingClientRect().top;
  if (below) return leaving.set(row, setTimeout(remove, LINGER_MS, row));
  if (row.contains(document.activeElement)) {
    // Not the next row's button, which the next key press would set off.
    // The last row takes its list's heading with it.
    const section = row.matches(".live-lists li:only-child") ? row.closest("#people, .page") : row.closest("section");
    const heading = section.querySelector("h1, h2");
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
  }
  const restore = holdStill();
  row.remove();
  restore();
}

document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  const { target, fragment } = detail;
  if (!target.matches("[data-rows]")) return;
  detail.shouldSwap = false;
  const restore = holdStill();
  merge(target, fragment);
  restore();
});

document.addEventListener("click", (event) => event.target.closest("[data-gone]") && event.preventDefault());

// Only a timed match can be rated, or played by correspondence.
for (const form of document.querySelectorAll(".terms-form")) {
  const { timed, rated, correspondence } = form.elements;
  const follow = (changed) => {
    if (correspondence?.checked && changed === correspondence) timed.checked = true;
    if (correspondence && !timed.checked) correspondence.checked = false;
    if (rated) rated.disabled = !timed.checked;
  };
  form.addEventListener("change", ({ target }) => follow(target));
  follow();
}

document.addEventListener("click", ({ target }) => {
  const option = document.getElementById(target.closest("[data-switches-on]")?.dataset.switchesOn);
  if (!option) return;
  option.checked = true;
  option.dispatchEvent(new Event("change", { bubbles: true }));
});

const waiting = document.querySelector("[data-waited]");
if (waiting) {
  const since = Date.now() - waiting.dataset.waited * 1000;
  const tick = () => {
    const seconds = Math.floor((Date.now() - since) / 1000);
    document.getElementById("waited").textContent = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
    if (seconds >= Number(waiting.dataset.offerAfter)) document.getElementById("bot-offer").hidden = false;
  };
  tick();
  setInterval(tick, 500);
}
