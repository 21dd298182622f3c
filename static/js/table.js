// Everything at a live table but the board: the panels, the tab's title and their sounds.

import "./seat.js";
import "./aftermath.js";
import "./countdown.js";
import "./warnings.js";
import { listen } from "./board.js";
import { play } from "./sound.js";
import { leadTitle } from "./title.js";

// Long enough for a board's own ending to be seen before the result takes some of its room.
const ENDING_MS = 1700;
const LATE_TAPS_MS = 700;
const WITHOUT_ENDING = ["resigned", "timeout", "abandoned", "stopped"];

const table = document.getElementById("table");
const find = (selector) => table.querySelector(selector);
const call = find(".table-call");
const seat = table.dataset.seat;
const seated = seat !== undefined;
const races = "races" in table.dataset;

const say = (text) => (find("#table-news").textContent = text);

function focusUnlessBusy(element) {
  if (!document.activeElement.closest("#beside, dialog, .menu")) element?.focus({ preventScroll: true });
}

function isMyMove(phase) {
  if (!seated || phase === "paused" || phase === "ended") return false;
  if (phase === "waiting") return Boolean(find("[data-move=ready]"));
  // A clock runs, if only the half-hour one, for whoever alone holds the match up.
  const [mine, theirs] = [seat, 1 - seat].map((number) => Boolean(find(`#clock-${number} [data-until]`)));
  return races || mine || (phase === "setup" && !theirs);
}

function look() {
  const { phase } = find("[data-phase]").dataset;
  return {
    phase,
    myMove: isMyMove(phase),
    filled: Boolean(find("[data-phase][data-seated]")),
    warned: Boolean(find(`#clock-${seat} [data-last-warning]`)),
    away: Boolean(find(`#seat-${1 - seat} [data-away]`)),
  };
}

function finish() {
  const { result, outcome } = find("[data-result]").dataset;
  find("#resigning")?.close();
  call.hidden = true;
  const reveal = () => {
    call.hidden = false;
    // Its buttons appear where the hand was, and a player may still be racing when the opponent resigns.
    if (races && WITHOUT_ENDING.includes(result)) call.animate({ pointerEvents: ["none", "none"] }, LATE_TAPS_MS);
    focusUnlessBusy(find("[data-result]"));
    play(outcome);
  };
  if (document.hidden || WITHOUT_ENDING.includes(result)) reveal();
  else setTimeout(reveal, ENDING_MS);
}

function showTitle() {
  const offline = ["lost", "refused"].includes(table.dataset.connection);
  const lead = seen.phase === "waiting" ? "● Ready?" : "● Your move";
  leadTitle("page", offline ? "Offline" : seen.myMove ? lead : "");
}

function arrange() {
  find(".board-area").inert = seen.phase === "waiting";
  if (seated) find("#resign").hidden = seen.phase === "ended" || !seen.filled;
  showTitle();
}

let seen = look();
arrange();

listen("changed", ({ jumped }) => {
  const before = seen;
  seen = look();
  arrange();
  if (seen.filled && !before.filled) htmx.trigger(table, "filled");
  const myMoveNow = seen.myMove && !before.myMove;
  if (seen.phase === "waiting" && (myMoveNow || jumped)) focusUnlessBusy(find("[data-move=ready]"));
  if (myMoveNow && (!races || seen.phase === "waiting")) play("turn");
  if (seen.phase === "ended") return before.phase === "ended" || finish();
  if (seen.away !== before.away) say(seen.away ? "Your opponent is not connected." : "Your opponent is connected.");
  if (seen.warned && !before.warned) say("Last warning: move before the clock runs out, or you lose.");
});

table.addEventListener("countdown", ({ target, detail }) => {
  if (detail.left === 3 && target.closest(`#clock-${seat}`)) play("warn");
});

listen("offline", showTitle);
listen("online", showTitle);

document.addEventListener("upgrade:reload", (event) => {
  const inPlay = ["setup", "countdown", "playing"].includes(seen.phase);
  if (seated && inPlay && table.dataset.connection === "open") event.preventDefault();
});

// Left to itself, a browser takes a quick drag for a flick, and swallows the next tap as the touch that stops it.
find(".board-area").addEventListener(
  "touchmove",
  (event) => {
    const dragged = event.target.closest("button");
    if (event.cancelable && dragged && getComputedStyle(dragged).touchAction === "none") event.preventDefault();
  },
  { passive: false },
);
