// Keeps everything around the board in step with it: the address, the controls, the move list and the graphs.

import { after, before, countWhile } from "./replay.js";

// Safari refuses more than 100 changes of address in 10 seconds.
const ADDRESS_EVERY = 150;

const all = (selector) => document.querySelectorAll(selector);
const byId = (id) => document.getElementById(id);
export const scrubber = byId("scrub").elements.time;

let addressTimer, addressedAt = -Infinity;

export const JUMPS = {
  first: () => 1,
  turn_back: ({ replay, step }) => before(replay.turns, step),
  back: ({ replay, step }) => before(replay.stops, step),
  next: ({ replay, step }) => after(replay.stops, step),
  turn_next: ({ replay, step }) => after(replay.turns, step),
  last: ({ replay }) => replay.last,
};

export const address = (step, view, pace = 1) => `?step=${step}&view=${view}${pace === 1 ? "" : `&pace=${pace}`}`;

export function mark(renderer, view) {
  const { replay, step, pace } = renderer;
  for (const link of all("[data-jump]")) {
    const to = JUMPS[link.dataset.jump](renderer);
    link.href = address(to, view, pace);
    link.ariaDisabled = to === step ? "true" : null;
  }
  for (const link of all("[data-view]")) choose(link, address(step, link.dataset.view, pace), link.dataset.view === view);
  for (const link of all("[data-pace]")) choose(link, address(step, view, +link.dataset.pace), +link.dataset.pace === pace);
  Object.assign(byId("play"), { ariaLabel: renderer.playing ? "Pause" : "Play", href: `${address(step, view, pace)}&play=1` });
  scrubber.ariaValueText = `Step ${step} of ${replay.last}`;
  byId("moment").value = new URL(address(step, view), location);
  byId("play-from").href = `../from/${step}/${view === "all" ? "" : `?seat=${view}`}`;
  for (const list of all("[data-follows]")) follow(list, step);
  markTime(renderer);

  clearTimeout(addressTimer);
  const rewrite = () => {
    addressedAt = performance.now();
    history.replaceState(null, "", address(step, view, pace));
  };
  const wait = addressedAt + ADDRESS_EVERY - performance.now();
  if (wait > 0) addressTimer = setTimeout(rewrite, wait);
  else rewrite();
}

export function markTime({ replay, time, matchTime }) {
  scrubber.value = time;
  for (const line of all(".playhead")) line.setAttribute("transform", `translate(${scrubber.value})`);
  const seconds = Math.floor(Math.max(matchTime - replay.frame(replay.deal).at, 0) / 1000);
  const minutes = Math.floor(seconds / 60);
  const rest = (count) => String(count % 60).padStart(2, "0");
  byId("elapsed").textContent = minutes < 60 ? `${minutes}:${rest(seconds)}` : `${Math.floor(minutes / 60)}h ${rest(minutes)}m`;
}

function choose(link, href, chosen) {
  Object.assign(link, { href, ariaCurrent: chosen ? "true" : null });
}

export function follow(list, step) {
  const rows = list.children;
  const row = rows[countWhile(rows, ({ dataset }) => dataset.seq <= step) - 1];
  list.querySelector(":scope > [aria-current]")?.removeAttribute("aria-current");
  if (!row) return;
  row.ariaCurrent = "step";
  // Not scrollIntoView, which would move the page as well. A row that is in full view stays under the pointer.
  const top = row.offsetTop - list.scrollTop;
  if (top < 0 || top + row.offsetHeight > list.clientHeight) list.scrollTop = row.offsetTop - list.clientHeight / 3;
}
