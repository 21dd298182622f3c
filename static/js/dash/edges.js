// Taking an edge: pick two cards or the pile, see the board as it would be, and confirm.

import { cardIn, hand, kindOf, nameIn, pile, places, slotNumber, slots, target, tokenIn } from "./own.js";

/** The move that switches these two places, if there is one. */
function switching(one, other) {
  const [first, second] = [one, other].sort((a, b) => places.indexOf(a) - places.indexOf(b));
  if (first === second || !cardIn(first) || !cardIn(second)) return null;
  const card = cardIn(second);
  return {
    "slot slot": { kind: "in_strip", slots: [slotNumber(first), slotNumber(second)] },
    "slot held": { kind: "from_hand", slot: slotNumber(first), card },
    "target held": { kind: "target", card },
  }[`${kindOf(first)} ${kindOf(second)}`];
}

export function choosingEdge({ turn, matching }, send) {
  let picked = null;
  let chosen = null;
  let sentId = null;

  const open = (spot) => sentId === null && Boolean(tokenIn(spot));
  const joins = (from, to) => (from === pile ? kindOf(to) === "held" : Boolean(switching(from, to)));
  const escape = () => void (sentId === null && (picked = chosen = null));

  // The server lists every last card and Target that would match, so no rule is needed here.
  function wouldMatch([one, other]) {
    const after = (spot) => cardIn(spot === one ? other : spot === other ? one : spot);
    return matching.split(" ").includes(`${after(slots.at(-1))}:${after(target)}`);
  }

  function draw() {
    picked = null;
    chosen = { move: { kind: "draw" }, pair: [] };
  }

  function join(from, to) {
    escape();
    if (!to || !joins(from, to)) return undefined;
    if (from === pile) return draw();
    chosen = { move: switching(from, to), pair: [from, to] };
    return "card";
  }

  function pick(spot) {
    if (spot === pile) return chosen?.move.kind === "draw" ? escape() : draw();
    if (spot === picked || chosen?.pair.includes(spot)) return escape();
    if (picked && joins(picked, spot)) return join(picked, spot);
    chosen = null;
    picked = spot;
    return undefined;
  }

  function confirm() {
    sentId = send({ type: "edge", turn: Number(turn), ...chosen.move });
    return sentId === null ? false : "pick";
  }

  function preview({ move, pair }) {
    const [one, other] = pair;
    const trials = new Map(
      one ? [[one, tokenIn(other)], [other, tokenIn(one)]] : [[hand.find((spot) => !tokenIn(spot)), tokenIn(pile)]],
    );
    const held = pair.find((spot) => kindOf(spot) === "held");
    return {
      trials,
      previewed: [...trials.keys()],
      says: [move.kind, wouldMatch(pair) ? "would-match" : "would-miss"],
      names: { card: held && nameIn(held), slot: move.slot ?? move.slots?.[0], other: move.slots?.[1] },
      buttons: { cancel: sentId === null, confirm: sentId === null },
    };
  }

  function look() {
    if (chosen) return preview(chosen);
    if (!picked) return { says: ["choosing"], buttons: { draw: true, confirm: false } };
    const touchesTheFinish = (spot) => [picked, spot].some((end) => end === target || end === slots.at(-1));
    const offer = (spot) => [spot, touchesTheFinish(spot) && wouldMatch([picked, spot]) ? "match" : ""];
    return {
      picked,
      offers: new Map(places.filter((spot) => joins(picked, spot)).map(offer)),
      says: [`picked-${kindOf(picked)}`],
      buttons: { cancel: true, confirm: false },
    };
  }

  return {
    open, joins, join, pick, look, escape,
    buttons: { draw, confirm, cancel: escape },
    // If it is still this edge after a reconnect, the move never arrived. The player may confirm it again.
    changed: (jumped) => jumped && (sentId = null),
    refused: ({ id }) => id === sentId && (sentId = null),
  };
}
