// The correspondence matches that want the player, on any page: the time left, the tab's title, and a phone's table.

import { leadTitle } from "./title.js";

const TICK_MS = 20_000;
const URGENT_MINUTES = 180;

const menu = document.getElementById("turns");
// The server's time, since a phone's may be wrong. Not `performance.now()`, which stands still while it sleeps.
const ahead = menu.dataset.now * 1000 - Date.now();

function show() {
  for (const element of document.querySelectorAll("[data-due]")) {
    const minutes = Math.max(0, Math.floor((element.dataset.due * 1000 - Date.now() - ahead) / 60_000));
    const text = minutes >= 60 ? `${Math.floor(minutes / 60)} h left` : `${minutes || "under 1"} min left`;
    if (element.textContent !== text) element.textContent = text;
    element.toggleAttribute("data-urgent", minutes < URGENT_MINUTES);
  }
  const { count = "", title } = menu.querySelector("[data-count]")?.dataset ?? {};
  const left = menu.querySelector("[data-due]")?.textContent;
  const home = document.querySelector(".way-home");
  leadTitle("turns", count && `(${count}) ${title}${home ? " elsewhere" : ""}${left ? `, ${left}` : ""}`);
  // On a phone a table has the whole screen, and the header is out of sight.
  if (home) home.dataset.turns = count;
}

show();
setInterval(show, TICK_MS);
for (const type of ["htmx:afterSwap", "htmx:oobAfterSwap", "visibilitychange"]) document.addEventListener(type, show);
