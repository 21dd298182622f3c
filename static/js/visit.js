// At a correspondence table: tells the server when the table is in view, and shows what happened while it was not.

import { listen } from "./board.js";
import { newestToken } from "./forms.js";

// The server mails nobody who is looking at the table.
const STILL_HERE_MS = 4 * 60_000;
const RETRY_MS = 5000;
const ANSWER_WITHIN_MS = 10_000;

const bar = document.getElementById("visit");
const story = document.getElementById("story");
const panel = bar.querySelector("details");

// Whether the table has been in view, and connected, ever since the server last told its news.
let watching = false;
let queue = Promise.resolve();
let timer;

async function send(watched) {
  const reply = await fetch(bar.dataset.url, {
    method: "POST",
    headers: { "X-CSRFToken": newestToken() },
    body: new URLSearchParams(watched ? { watched } : {}),
    keepalive: true,
    signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
  });
  if (reply.status >= 400 && reply.status < 500) return; // Logged out, and the table's socket reloads the page.
  const news = await reply.json();
  bar.dataset.waiting = news.waiting;
  if (news.until <= Number(story.dataset.untilSeq)) return;
  story.dataset.untilSeq = news.until;
  panel.open = true;
  story.innerHTML = news.story;
}

// One at a time, or a report of watching could overtake the request for the news, and wipe it out.
function report() {
  clearTimeout(timer);
  if (document.hidden) return (watching = false);
  const watched = watching;
  watching = true;
  timer = setTimeout(arrive, STILL_HERE_MS);
  queue = queue
    .then(() => send(watched && watching))
    .catch(() => {
      watching = false;
      clearTimeout(timer);
      timer = setTimeout(report, RETRY_MS);
    });
}

function arrive() {
  watching = false;
  report();
}

listen("changed", ({ cues, jumped }) => (jumped ? arrive() : cues.length && report()));
document.addEventListener("visibilitychange", arrive);
// This script may have come later than the table's first frame.
if (document.getElementById("table").dataset.connection === "open") arrive();

panel.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-folds]")) return;
  panel.open = false;
  panel.querySelector("summary").focus();
});
