// The socket that every page has. A fragment refreshes itself with hx-trigger="pushed:NAME from:body".
// A region that many pages share is sent as HTML instead, which htmx swaps in.
// The first connection is sent what was published since the page was drawn, and then "pushed:current".
// Any other ends with "pushed:connected", since anything may have been missed before it.

import { goTo } from "./go.js";
import { connect, unlessLeaving } from "./socket.js";

const QUIET_FOR = 15000;

document.addEventListener("htmx:beforeOnLoad", (event) => {
  const url = document.hidden && event.detail.xhr.getResponseHeader("HX-Redirect");
  if (!url) return;
  event.preventDefault();
  goTo(url);
});

// A fragment that catches up when its tab comes back has no need to when the tab is hidden, or the page is left.
document.addEventListener("htmx:confirm", (event) => {
  if (document.hidden && event.detail.triggeringEvent?.type === "visibilitychange") event.preventDefault();
});

const socket = document.getElementById("page-socket");
const followed = new Set([...document.querySelectorAll("[data-follow]")].map((element) => element.dataset.follow));
const query = new URLSearchParams([...followed].map((topic) => ["follow", topic]));

// For a page on which somebody waits to be called.
function showOffline(offline) {
  socket.dataset.connection = offline ? "lost" : "open";
  for (const notice of document.querySelectorAll("[data-when-offline]")) notice.hidden = !offline;
}

connect(
  socket,
  `/socket/?${query}`,
  {
    open: () => showOffline(false),
    lost: () => showOffline(true),
    control(message) {
      if (message.type === "nudge") unlessLeaving(() => htmx.trigger(document.body, `pushed:${message.name}`, { about: message.about }));
      if (message.type === "go" && message.url !== location.pathname) goTo(message.url);
    },
  },
  QUIET_FOR,
);
