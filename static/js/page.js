// The socket that every page has. A fragment refreshes itself with hx-trigger="pushed:NAME from:body".
// "pushed:connected" fires on every connection, the first too, since anything may have been missed before it.

import { connect } from "./socket.js";

const QUIET_FOR = 15000;

const followed = new Set([...document.querySelectorAll("[data-follow]")].map((element) => element.dataset.follow));
const query = new URLSearchParams([...followed].map((topic) => ["follow", topic]));

connect(
  document.getElementById("page-socket"),
  `/socket/?${query}`,
  {
    control(message) {
      if (message.type === "nudge") htmx.trigger(document.body, `pushed:${message.name}`);
      if (message.type === "go" && message.url !== location.pathname) location.assign(message.url);
    },
  },
  QUIET_FOR,
);
