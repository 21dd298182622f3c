// The keyboard. The strip and the hand are one tab stop each, and arrows move among the cards.

import { isTyping, keyOf } from "../keys.js";
import { board, hand, kindOf, pile, places, slots, target } from "./own.js";

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const BUTTON_KEYS = { s: "suggest", l: "lay", d: "draw" };

const inUse = (spot) => kindOf(spot) !== "held" || Boolean(spot.querySelector(".token"));
const tabStop = (group) => group.find((spot) => spot.tabIndex === 0 && inUse(spot)) ?? group[0];

function stopAt(group, stop) {
  for (const spot of group) spot.tabIndex = spot === stop ? 0 : -1;
}

let lastVisited = hand[0];

/** After a repaint: keeps the tab stops on places in use, and the focus on something that can be pressed. */
export function keepTabStops(focused) {
  for (const group of [slots, hand]) stopAt(group, tabStop(group));
  const spent = focused.matches("[data-does]:is([hidden], [aria-disabled=true])") || !inUse(focused);
  if (board.contains(focused) && spent) (inUse(lastVisited) ? lastVisited : hand[0]).focus({ preventScroll: true });
}

/** Where an arrow leads: along the alley to the Target, through the hand to the pile, or across from one to the other. */
function step(from, [down, right]) {
  const [alley, cards] = [[...slots, target], [...hand.filter(inUse), ...(inUse(hand.at(-1)) ? [] : [pile])]];
  const upright = slots[0].offsetTop > slots[1].offsetTop;
  const [along, across] = upright ? [-down, right] : [right, down];
  const next = (row, by) => row.at((row.indexOf(from) + by) % row.length);
  if (alley.includes(from)) return along ? next(alley, along) : tabStop(hand);
  if (!cards.includes(from)) return tabStop(across < 0 ? slots : hand);
  if (!upright) return along ? next(cards, along) : tabStop(slots);
  // Beside an upright alley the hand has several rows, and the strip is to the left of each.
  if (right) return right < 0 && from.offsetLeft === hand[0].offsetLeft && from !== pile ? tabStop(slots) : next(cards, right);
  const columns = hand.filter((spot) => spot.offsetTop === hand[0].offsetTop).length;
  if (from === pile) return down < 0 ? cards.at(-2) : from;
  return cards[cards.indexOf(from) + down * columns] ?? (down > 0 && cards.includes(pile) ? pile : from);
}

export function followKeys(input) {
  function pick(spot, focused) {
    if (input.task().quick?.(focused, spot)) return input.join(focused, spot);
    spot.focus();
    return input.pick(spot);
  }

  function obey(key, focused) {
    if (key in ARROWS) step(focused, ARROWS[key]).focus();
    else if (/^\d$/.test(key)) pick(slots.at(Number(key) - 1), focused);
    else if (key === "t") pick(target, focused);
    else if (key === "h") tabStop(hand).focus();
    else if (key in BUTTON_KEYS) input.press(BUTTON_KEYS[key]);
    else if (key === "Escape") input.escape();
    else if (key === "?") board.querySelector("[data-opens]").click();
    else if (["Backspace", "Delete"].includes(key) && slots.includes(focused)) input.press("empty", focused);
    else return false;
    return true;
  }

  document.addEventListener("keydown", (event) => {
    const [key, focused] = [keyOf(event), event.target];
    const elsewhere = isTyping(event) || document.querySelector("dialog[open]");
    if (elsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
    const onBoard = board.contains(focused);
    // An Enter that is held down would go on to confirm what it has only just picked.
    if (event.repeat && onBoard && key === "Enter") event.preventDefault();
    // Away from the board, arrows scroll the page as usual unless there is a move to make.
    const steering = onBoard || (focused.matches("body, main, .table-call *") && board.querySelector("[data-may]"));
    if (key in ARROWS ? !steering : event.repeat) return;
    if (obey(key, focused) && key !== "Escape") event.preventDefault();
  });

  board.addEventListener("focusin", ({ target: spot }) => {
    if (places.includes(spot)) lastVisited = spot;
    for (const group of [slots, hand]) if (group.includes(spot)) stopAt(group, spot);
  });
}
