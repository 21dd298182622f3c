// Marks the cards and the place that the coach speaks of.

import { listen } from "./board.js";

const board = document.querySelector(".board-area");

function point() {
  const { cards = "", then } = document.querySelector("#coach [data-lesson]")?.dataset ?? {};
  for (const marked of board.querySelectorAll("[data-coached]")) delete marked.dataset.coached;
  const wanted = [...cards.split(" ").filter(Boolean).map((card) => `[data-card="${card}"]`), ...(then ? [then] : [])];
  for (const selector of wanted) {
    for (const found of board.querySelectorAll(selector)) found.closest("button")?.setAttribute("data-coached", "");
  }
}

listen("changed", point);
point();
