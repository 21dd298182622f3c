// On every page of an entrant: takes them to their match, and keeps the screen on while they wait for it.

import { play } from "../sound.js";
import { leadTitle } from "../title.js";
import { mayMove, moveTo, recall } from "./moving.js";

const LOOK_EVERY = 400;
const ASK_EVERY = 3000;
// For a match's ending to be seen, before the next one takes its place.
const RESULT_SHOWN_FOR = 5000;

const box = document.getElementById("tournament-call");
const table = document.querySelector("#table[data-seat]");
const ask = () => htmx.trigger(document.body, "pushed:entry");

// Whoever has been at a table and left it, as by Back, is told of it but not taken there again.
if (table) recall(`visited:${table.dataset.match}`, "yes");

let answeredAt = -Infinity;
let playingAt = -Infinity;
let announced = null;

function look() {
  const now = performance.now();
  if (table && !table.querySelector("[data-result]")) playingAt = now;
  const call = box.querySelector("[data-called]");
  if (!call) return;
  const { called, isThere } = call.dataset;
  const isWanted = isThere === undefined && !recall(`visited:${called}`);
  if (isWanted && announced !== called) return announce(called);
  // What was true before the phone slept may be so no longer.
  if (now - answeredAt > ASK_EVERY) return document.hidden || box.matches(".htmx-request") || askAgain(now);
  if (isWanted && now - playingAt > RESULT_SHOWN_FOR && mayMove()) moveTo(call.querySelector("a").pathname);
}

let askedAt = -Infinity;
function askAgain(now) {
  if (now - askedAt < ASK_EVERY) return;
  askedAt = now;
  htmx.trigger(box, "stale");
}

// Here and not at the table, which some browsers allow no sound until it is pressed.
function announce(called) {
  announced = called;
  play("turn");
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
}

box.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (!detail.successful) return;
  answeredAt = performance.now();
  if (!table) leadTitle("page", box.querySelector("[data-called]:not([data-is-there])") ? "● Your match" : "");
});
setInterval(look, LOOK_EVERY);

// The browser lets go of the lock whenever the page is hidden, and may refuse it, as on a low battery.
let lock = null;
async function keepAwake() {
  const wanted = !document.hidden && document.querySelector("[data-keeps-awake]");
  if (wanted) return void (lock ??= navigator.wakeLock?.request("screen").catch(() => void (lock = null)));
  const held = lock;
  lock = null;
  (await held)?.release();
}
keepAwake();
// Safari wants a press first.
for (const type of ["htmx:afterSettle", "visibilitychange", "click"]) document.addEventListener(type, keepAwake);

// A socket that died in the meantime takes a while to notice.
document.addEventListener("visibilitychange", () => (document.hidden ? (answeredAt = -Infinity) : ask()));
addEventListener("online", ask);
