// A seated player's side of the board. Every action is "pick two places": a task says what that means just now.
//
// A task has open(place), pick(place), join(from, to), joins(from, to), escape(), `buttons` and look(). It only keeps
// state, and `paint` draws what look() returns. An action returns the name of its sound, or false if it was dropped.

import { listen } from "../board.js";
import { shake } from "../motion.js";
import { play } from "../sound.js";
import { followKeys, keepTabStops } from "./keys.js";
import { board, button, places } from "./own.js";
import { glide, survey } from "./places.js";
import { followPointer } from "./pointer.js";

const WAITING = { open: () => false, buttons: {}, look: () => ({}) };

let tasks;
let task = WAITING;
let taskKey;

const enabled = (name) => button(name)?.getAttribute("aria-disabled") !== "true";

function paint() {
  const { trials = new Map(), picked, offers = new Map(), previewed = [], says = [], names = {}, buttons } = task.look();
  for (const spot of places) {
    const trial = spot.querySelector(".trial");
    const token = trials.get(spot)?.cloneNode(true);
    token?.removeAttribute("hidden");
    // Left alone if it is the same, so that a card in flight is not drawn twice.
    if (!token?.isEqualNode(trial.firstChild)) trial.replaceChildren(token ?? "");
    spot.toggleAttribute("data-trial", trials.has(spot));
    spot.toggleAttribute("data-previewed", previewed.includes(spot));
    spot.setAttribute("aria-disabled", !task.open(spot));
    spot.setAttribute("aria-pressed", spot === picked);
    if (offers.has(spot)) spot.dataset.offer = offers.get(spot);
    else delete spot.dataset.offer;
  }
  for (const name of board.querySelectorAll("[data-names]")) {
    const text = String(names[name.dataset.names] ?? "");
    if (name.textContent !== text) name.textContent = text;
  }
  for (const line of board.querySelectorAll("[data-when]")) line.hidden = !says.includes(line.dataset.when);

  const racing = board.querySelector("[data-stage=racing]");
  const offered = buttons ?? (racing ? { draw: false, confirm: false } : {});
  const focused = document.activeElement;
  for (const control of board.querySelectorAll("[data-does]")) {
    control.hidden = !(control.dataset.does in offered);
    control.setAttribute("aria-disabled", !offered[control.dataset.does]);
  }
  keepTabStops(focused);
}

/** Makes a change to the task and shows it. `dropped` says where a dragged card was let go. */
function act(change, dropped) {
  const before = survey();
  if (dropped) before.set(dropped.code, { box: dropped.box });
  const outcome = change();
  paint();
  glide(before);
  // With a move previewed, Enter confirms it.
  if (enabled("confirm")) button("confirm").focus({ preventScroll: true });
  if (outcome === false) shake(board.querySelector(".words"));
  else play(outcome ?? "pick");
}

const input = {
  task: () => task,
  pick: (spot) => task.open(spot) && act(() => task.pick(spot)),
  pickAfresh: (spot) => act(() => task.escape() ?? task.pick(spot)),
  join: (from, to, dropped) => act(() => task.join(from, to), dropped),
  press(name, ...details) {
    if (task.buttons[name] && enabled(name)) act(() => task.buttons[name](...details));
  },
  escape: () => task.escape && act(task.escape),
};

function catchUp({ jumped }) {
  const choices = board.querySelector("[data-may]")?.dataset;
  const key = choices && `${choices.may} ${choices.turn}`;
  if (key !== taskKey || (jumped && choices?.may === "arrange")) {
    task.stop?.();
    task = choices ? tasks[choices.may](choices, paint) : WAITING;
    taskKey = key;
  }
  task.changed?.(jumped);
  paint();
}

/** `offered` makes a task for each thing that the server may ask of the player. */
export function takeControl(offered) {
  tasks = offered;
  followPointer(input);
  followKeys(input);
  listen("changed", catchUp);
  listen("refused", (refusal) => {
    task.refused?.(refusal);
    paint();
  });
  catchUp({});
}
