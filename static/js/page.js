// The socket that every page has. A fragment refreshes itself with hx-trigger="pushed:NAME from:body".
// A region that many pages share is sent as HTML instead, which htmx swaps in.
// "pushed:connected" fires on every connection, the first too, since anything may have been missed before it.

import { connect } from "./socket.js";
import { play } from "./sound.js";

const QUIET_FOR = 15000;
const CHIME_LASTS = 400;

// Firefox and Safari allow the next page no sound until it is pressed, so this one calls a player who is elsewhere.
function goTo(url) {
  if (!document.hidden) return location.assign(url);
  play("turn");
  setTimeout(() => location.assign(url), CHIME_LASTS);
}

document.addEventListener("htmx:beforeOnLoad", (event) => {
  const url = document.hidden && event.detail.xhr.getResponseHeader("HX-Redirect");
  if (!url) return;
  event.preventDefault();
  goTo(url);
});

const followed = new Set([...document.querySelectorAll("[data-follow]")].map((element) => element.dataset.follow));
const query = new URLSearchParams([...followed].map((topic) => ["follow", topic]));

// For a page on which somebody waits to be called.
function showOffline(offline) {
  for (const notice of document.querySelectorAll("[data-when-offline]")) notice.hidden = !offline;
}

connect(
  document.getElementById("page-socket"),
  `/socket/?${query}`,
  {
    open: () => showOffline(false),
    lost: () => showOffline(true),
    control(message) {
      if (message.type === "nudge") htmx.trigger(document.body, `pushed:${message.name}`);
      if (message.type === "go" && message.url !== location.pathname) goTo(message.url);
    },
  },
  QUIET_FOR,
);
