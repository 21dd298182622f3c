// The projector: its own socket, and which match it shows. The server lists those being played, the leaders' first.

import "./live.js";
import { connect } from "../socket.js";

const QUIET_FOR = 15000;
// How long a table keeps the screen in each phase, while there is another to show. One that is being played keeps it.
const PATIENCE = { ended: 4000, waiting: 8000, paused: 8000, unloaded: 8000 };

const page = document.getElementById("tournament");
const stage = page.querySelector(".stage");
const offline = document.getElementById("offline");

connect(
  document.getElementById("projector-socket"),
  `/projector/socket/?${new URLSearchParams({ follow: page.dataset.follow })}`,
  {
    open: () => (offline.hidden = true),
    lost: () => (offline.hidden = false),
    control: ({ type, name }) => type === "nudge" && htmx.trigger(document.body, `pushed:${name}`),
  },
  QUIET_FOR,
);

let frame = null;
let seen = {};

function showNext(addresses) {
  const next = addresses[(addresses.indexOf(frame?.src) + 1) % addresses.length];
  // A new element, since a frame that navigates adds to the browser's history.
  frame?.remove();
  frame = next ? Object.assign(document.createElement("iframe"), { src: next, title: "A match", inert: true }) : null;
  if (frame) stage.append(frame);
  seen = {};
}

setInterval(() => {
  const addresses = [...stage.querySelectorAll("#matches_region a")].map((link) => link.href);
  if (!page.querySelector('[data-state="running"]')) return showNext([]);
  if (!frame) return showNext(addresses);
  const table = frame.contentDocument?.querySelector('#table:not([data-connection="refused"])');
  const phase = table?.querySelector("[data-phase]").dataset.phase ?? "unloaded";
  if (phase !== seen.phase) seen = { phase, since: performance.now() };
  const hasAnother = addresses.some((address) => address !== frame.src) || phase === "unloaded";
  if (hasAnother && offline.hidden && performance.now() - seen.since > PATIENCE[phase]) showNext(addresses);
}, 500);

const fullScreen = document.getElementById("full-screen");
fullScreen.hidden = !document.fullscreenEnabled;
fullScreen.addEventListener("click", () => document.documentElement.requestFullscreen());

// Nobody touches this computer for an hour. A browser gives the lock back whenever the page is hidden.
const stayAwake = () => document.hidden || navigator.wakeLock?.request().catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
