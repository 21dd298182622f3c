// What a live table warns of: a refused move, a lost connection, a move that was not sent, and a long silence.

import { listen, now } from "./board.js";
import { animate } from "./motion.js";
import { play } from "./sound.js";

const OVER_LIMIT = 4008;
const REFUSAL_MS = 2500;
const UNSENT_MS = 6000;
const SILENCE_WARNING_MS = 60_000;

const table = document.getElementById("table");
const silence = table.querySelector("[data-silence]");

/** Shows the notices whose attribute has this value, and hides their fellows. */
function showOnly(attribute, value) {
  for (const notice of table.querySelectorAll(`[${attribute}]`)) notice.hidden = notice.getAttribute(attribute) !== value;
}

listen("refused", () => {
  const refusal = table.querySelector("#refusal > *");
  animate(refusal, { translate: ["0 0.4rem", "0"] }, 120);
  setTimeout(() => (refusal.hidden = true), REFUSAL_MS);
});

// It outlasts the outage, so that a player who looked away still learns of it.
let unsentTimer;
const forgetUnsent = () => showOnly("data-unsent", null);
listen("sent", forgetUnsent);
listen("unsent", ({ certainly }) => {
  clearTimeout(unsentTimer);
  showOnly("data-unsent", certainly ? "certainly" : "perhaps");
});
listen("offline", ({ code, final }) => {
  clearTimeout(unsentTimer);
  silence.hidden = true;
  showOnly("data-trouble", !final ? "lost" : code === OVER_LIMIT ? "full" : "closed");
});
listen("online", () => {
  showOnly("data-trouble", null);
  unsentTimer = setTimeout(forgetUnsent, UNSENT_MS);
});

listen("quiet", ({ calledOffAt }) => {
  const due = Boolean(calledOffAt) && calledOffAt - now() <= SILENCE_WARNING_MS;
  if (due) silence.querySelector("[data-until]").dataset.until = calledOffAt;
  if (due && silence.hidden) play("warn");
  silence.hidden = !due;
});
listen("changed", ({ cues }) => cues.length && (silence.hidden = true));
