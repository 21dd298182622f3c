// Mouse, touch and keyboard. Pointers act on going down: it is quicker, and a second finger makes no click.

import { isTyping, keyOf } from "../keys.js";
import { sendQuietly } from "../seat.js";
import { yell } from "./calls.js";
import { dropOn, pressCard } from "./drags.js";
import { draw } from "./moves.js";
import { layOn, picked, setPicked, toggle } from "./picks.js";

const ALSO = { ArrowLeft: "KeyJ", ArrowRight: "KeyK", 1: "KeyA", 2: "KeyS", 3: "KeyD", 4: "KeyF", 5: "KeyG" };

const board = document.getElementById("speed");
const controls = new Map([...board.querySelectorAll("[data-key]")].map((control) => [control.dataset.key, control]));

const inPlay = () => !document.querySelector("[data-phase=waiting], [data-phase=ended]");

function use(control) {
  if (control.matches(".speed-slot")) return toggle(control);
  if (control.matches(".speed-reserve")) return draw();
  const pile = Number(control.dataset.pile);
  return (!picked().length && dropOn(pile)) || layOn(pile);
}

board.addEventListener("pointerdown", (event) => {
  if (event.button || !inPlay()) return;
  const control = event.target.closest("[data-key]");
  // The focus stays off the buttons, where Space would press them instead of drawing.
  event.preventDefault();
  board.focus({ preventScroll: true });
  if (control?.matches(".speed-slot")) pressCard(control, event);
  else if (control) use(control);
  else if (event.isPrimary && event.pointerType === "mouse") setPicked([]);
});

board.addEventListener("click", ({ target, detail, pointerType }) => {
  const control = target.closest("[data-key]");
  if (control && !detail && !pointerType && inPlay()) use(control);
  if (target.closest("[data-yell]")) {
    yell();
    sendQuietly({ type: "cheer" });
  }
});

board.addEventListener("contextmenu", (event) => {
  if (!inPlay()) return;
  event.preventDefault();
  if (event.pointerType === "mouse") setPicked([]);
});

// Keys go by their place on the keyboard, so on another layout they have other letters.
function relabel(code, letter) {
  if (code.startsWith("Key") && letter?.length === 1) controls.get(code).querySelector("kbd").textContent = letter;
}
navigator.keyboard?.getLayoutMap().then((layout) => controls.forEach((_, code) => relabel(code, layout.get(code))), () => {});

document.addEventListener("keydown", (event) => {
  const { code, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !inPlay()) return;
  if (isTyping(event) || document.querySelector("dialog[open], .menu[open]")) return;
  if (code === "Escape") return setPicked([]);
  const control = controls.get(code) ?? controls.get(ALSO[keyOf(event)]);
  if (!control || (code === "Space" && target.closest("button, summary, [type=checkbox]"))) return;
  event.preventDefault();
  if (event.repeat) return;
  board.focus({ preventScroll: true });
  board.dataset.keys = "";
  if (controls.has(code)) relabel(code, event.key);
  use(control);
});
