// Mouse, pen and touch: a press picks a place, and a drag joins two.

import { board, places } from "./own.js";
import { shown } from "./places.js";

const DRAG_FROM = 10;
const NEAR_ENOUGH = 16;

function distance(spot, { clientX: x, clientY: y }) {
  const { left, right, top, bottom } = spot.getBoundingClientRect();
  return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
}

export function followPointer(input) {
  let press = null;
  let releasedAt = -Infinity;

  // The nearest place counts, so that a drop in the gap between two is not lost.
  function landing(event) {
    const [nearest] = places.toSorted((a, b) => distance(a, event) - distance(b, event));
    const task = input.task();
    return distance(nearest, event) <= NEAR_ENOUGH && task.joins?.(press.from, nearest) ? nearest : null;
  }

  function lift(card) {
    input.pickAfresh(press.from);
    const ghost = Object.assign(document.createElement("div"), { className: "in-flight dash-dragged", inert: true });
    ghost.append(card.cloneNode(true));
    ghost.style.setProperty("--card-width", `${press.box.width}px`);
    ghost.style.setProperty("--card-height", `${press.box.height}px`);
    document.body.append(ghost);
    press.from.dataset.dragged = "";
    return ghost;
  }

  function letGo() {
    press?.ghost?.remove();
    for (const spot of places) delete spot.dataset.dragged, delete spot.dataset.over;
    press = null;
  }

  board.addEventListener("pointerdown", (event) => {
    const from = event.target.closest("button.place");
    if (!from || event.button || !input.task().open(from)) return;
    letGo();
    const { pointerId: id, clientX: x, clientY: y } = event;
    press = { id, x, y, from, task: input.task(), box: from.getBoundingClientRect() };
  });

  addEventListener("pointermove", (event) => {
    if (event.pointerId !== press?.id) return;
    if (press.task !== input.task()) return letGo();
    const [dx, dy] = [event.clientX - press.x, event.clientY - press.y];
    const card = !("previewed" in press.from.dataset) && shown(press.from);
    if (!press.ghost && (!card || Math.hypot(dx, dy) < DRAG_FROM)) return;
    press.ghost ??= lift(card);
    press.ghost.style.translate = `${press.box.left + dx}px ${press.box.top + dy}px`;
    const over = landing(event);
    for (const spot of places) spot.toggleAttribute("data-over", spot === over);
  });

  addEventListener("pointerup", (event) => {
    if (event.pointerId !== press?.id) return;
    const { from, ghost, task } = press;
    const to = ghost && landing(event);
    const code = shown(from)?.dataset.card;
    const dropped = ghost && code && { code, box: ghost.getBoundingClientRect() };
    letGo();
    releasedAt = event.timeStamp;
    if (task !== input.task()) return;
    // A card that is put straight back stays picked.
    if (!ghost) input.pick(from);
    else if (distance(from, event)) input.join(from, to, dropped);
  });

  addEventListener("pointercancel", (event) => event.pointerId === press?.id && letGo());

  // A touch fires no click while another finger is down, or just after a flick.
  for (const control of board.querySelectorAll("[data-does]")) {
    let downBy = null;
    control.addEventListener("pointerdown", (event) => (downBy = event.button ? null : event.pointerId));
    control.addEventListener("pointerleave", () => (downBy = null));
    control.addEventListener("pointerup", (event) => {
      if (event.pointerId !== downBy || distance(control, event)) return;
      releasedAt = event.timeStamp;
      input.press(control.dataset.does);
    });
  }

  // Keyboards and screen readers click without a pointer.
  board.addEventListener("click", ({ target, detail, timeStamp }) => {
    if (detail && timeStamp - releasedAt < 500) return;
    const spot = target.closest("button.place");
    if (spot) input.pick(spot);
    else input.press(target.closest("[data-does]")?.dataset.does);
  });
}
