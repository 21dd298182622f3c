// At a player's own table, loaded while its match is on: the seconds left to say ready, and the way back afterwards.

import { listen } from "../board.js";
import { mayMove, moveTo } from "./moving.js";

const RETURN_AFTER_S = 5;

const table = document.getElementById("table");

function copyDeadline() {
  const clock = table.querySelector(".player-bar [data-until]");
  if (!clock || !table.querySelector("[data-phase=waiting]")) return;
  for (const copy of table.querySelectorAll("[data-ready-by]")) copy.dataset.until = clock.dataset.until;
}
copyDeadline();
listen("changed", copyDeadline);

let left = RETURN_AFTER_S;
let stays = false;

function show() {
  const note = table.querySelector("[data-returning]");
  if (!note) return;
  note.hidden = stays;
  note.querySelector("[data-seconds]").textContent = left;
}

setInterval(() => {
  const way = table.querySelector(".table-call:not([hidden]) #to-tournament");
  // Somebody who has scrolled down to the chat is not looking at the result.
  if (!way || stays || table.dataset.connection !== "open" || scrollY > innerHeight / 2 || !mayMove()) return;
  left = Math.max(left - 1, 0);
  show();
  if (!left) moveTo(way.pathname);
}, 1000);

table.addEventListener("htmx:afterSwap", show);
table.addEventListener("click", ({ target }) => {
  if (!target.closest("#aftermath :is(a, button)")) return;
  stays = true;
  show();
  if (target.closest("[data-returning]")) table.querySelector("#to-tournament").focus();
});
