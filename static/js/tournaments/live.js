// A tournament's live regions. They are merged rather than replaced, so a change costs no focus, scroll position or
// screen reader's place, and they wait while somebody is about to press something.

import { renameTitle } from "../title.js";

// How long after a touch, or the mouse's last move over a control, the page stays as it is.
const STILL_FOR = 1200;
// A pointer that never rests must not freeze the standings.
const WAIT_AT_MOST = 6000;

const page = document.getElementById("tournament");
const waiting = new Map();
let waitingSince = 0;
let aimedUntil = 0;
let pressed = false;

const keyOf = (node) => node.id || node.getAttribute?.("href") || node.nodeName;

function merge(shown, fresh) {
  const unused = [...shown.childNodes];
  const wanted = [...fresh.childNodes].map((node) => {
    const index = unused.findIndex((old) => old.nodeName === node.nodeName && keyOf(old) === keyOf(node));
    return index < 0 ? node : update(unused.splice(index, 1)[0], node);
  });
  for (const node of unused) node.remove();
  wanted.forEach((node, index) => shown.childNodes[index] === node || shown.insertBefore(node, shown.childNodes[index]));
}

function update(old, fresh) {
  if (old.isEqualNode(fresh)) return old;
  if (old.nodeType !== Node.ELEMENT_NODE) return Object.assign(old, { data: fresh.data });
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  merge(old, fresh);
  return old;
}

function markOwnRow() {
  const row = page.dataset.ownRow && document.getElementById(page.dataset.ownRow);
  if (row) row.setAttribute("aria-current", "true");
  if (row) document.getElementById("find-own").hidden = false;
}

function show() {
  const now = performance.now();
  if (!waiting.size || pressed || (now < aimedUntil && now < waitingSince + WAIT_AT_MOST)) return;
  const focused = document.activeElement;
  const focusedRegion = focused.closest("[data-live]");
  for (const [region, fresh] of waiting) {
    merge(region, fresh);
    htmx.process(region);
    htmx.trigger(region, "htmx:load", { elt: region });
  }
  waiting.clear();
  // A row that moves loses the focus, and a button that has gone leaves it on its region.
  if (focusedRegion && document.activeElement !== focused) {
    focusedRegion.tabIndex = -1;
    (focused.isConnected ? focused : focusedRegion).focus({ preventScroll: true });
  }
  markOwnRow();
  renameTitle(`${page.querySelector("[data-name]").textContent} · ${document.documentElement.dataset.siteName}`);
}

document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  if (!detail.target.matches("[data-live]")) return;
  detail.shouldSwap = false;
  const fresh = detail.fragment.querySelector(`#${detail.target.id}`) ?? detail.fragment;
  if (fresh.querySelector("[data-gone]")) return location.reload();
  if (!waiting.size) waitingSince = performance.now();
  waiting.set(detail.target, fresh.cloneNode(true));
  queueMicrotask(show);
});
setInterval(show, 200);

const aim = () => (aimedUntil = performance.now() + STILL_FOR);
const release = () => pressed && ((pressed = false), aim());
page.addEventListener("pointerdown", ({ target }) => (pressed = Boolean(target.closest("a, button"))));
page.addEventListener("pointermove", ({ target }) => target.closest("[data-live] :is(a, button)") && aim());
for (const type of ["pointerup", "pointercancel", "contextmenu", "blur"]) addEventListener(type, release);

document.getElementById("find-own")?.addEventListener("click", (event) => {
  const row = document.getElementById(page.dataset.ownRow);
  if (!row) return;
  event.preventDefault();
  row.tabIndex = -1;
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "center" });
});

markOwnRow();
