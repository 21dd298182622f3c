// The chat beside a table. htmx swaps the lines in; this scrolls, counts and keeps keys apart.

import { toast } from "./site.js";

const MOST_LINES = 300;

const [chat, log, lines, shown] = ["chat", "chat-log", "chat-lines", "chat-shown"].map((id) => document.getElementById(id));
const field = chat.querySelector("#chat-form input");
const idsIn = (parent) => [...parent.children].map((line) => line.id);

const read = new Set(idsIn(lines));
let inView = false;
let atBottom = true;

function refresh() {
  if (atBottom) log.scrollTop = log.scrollHeight;
  if (inView) for (const id of idsIn(lines)) read.add(id);
  const unread = [...lines.querySelectorAll(".chat-line:not(.mine)")].filter((line) => !read.has(line.id)).length;
  for (const badge of document.querySelectorAll("[data-chat-unread]")) badge.textContent = (shown.checked && unread) || "";
}

log.addEventListener("scroll", () => (atBottom = log.scrollHeight - log.scrollTop - log.clientHeight < 30));
new ResizeObserver(refresh).observe(log);
new IntersectionObserver((changes) => {
  inView = changes.at(-1).isIntersecting;
  refresh();
}).observe(log);
new MutationObserver(() => {
  // A line can come both by the socket and in a fetched log.
  const seen = new Set();
  for (const line of [...lines.children]) seen.has(line.id) ? line.remove() : seen.add(line.id);
  while (lines.children.length > MOST_LINES) lines.firstElementChild.remove();
  refresh();
}).observe(lines, { childList: true });

// A log that is on its way may be older than what the socket has just changed.
lines.addEventListener("htmx:oobBeforeSwap", () => lines.matches(".htmx-request") && htmx.trigger(lines, "stale"));
// Swapping in the same lines would have a screen reader say them all again.
lines.addEventListener("htmx:beforeSwap", ({ target, detail }) => {
  if (target !== lines) return;
  const fetched = new DOMParser().parseFromString(detail.serverResponse, "text/html").body;
  if (idsIn(fetched).join() === idsIn(lines).join()) detail.shouldSwap = false;
});

shown.addEventListener("change", refresh);
addEventListener("storage", refresh);

chat.addEventListener("htmx:beforeSend", ({ target }) => (atBottom ||= Boolean(target.closest(".chat-entry"))));

lines.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  const name = target.dataset.blocks;
  if (name && detail.xhr.status === 204) toast(`You have blocked ${name}. Undo it under Blocked players, in your menu.`);
});

// Keys typed here are not for the game, and a quick phrase must not take the keyboard from it.
field?.addEventListener("keydown", (event) => {
  event.stopPropagation();
  if (event.key === "Escape") field.blur();
});
chat.querySelector(".chat-phrases")?.addEventListener("mousedown", (event) => event.preventDefault());
