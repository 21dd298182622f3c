// The places that the player can press, and what the server last put in them.

export const board = document.querySelector(".dash");

export const places = [...board.querySelectorAll("button.place")];
export const kindOf = (spot) => ["slot", "held", "target", "pile"].find((kind) => spot.classList.contains(kind));

const ofKind = (kind) => places.filter((spot) => kindOf(spot) === kind);
export const [slots, hand, [target], [pile]] = ["slot", "held", "target", "pile"].map(ofKind);

export const button = (name) => board.querySelector(`[data-does="${name}"]`);
export const slotNumber = (spot) => slots.indexOf(spot) + 1;
export const tokenIn = (spot) => spot.querySelector(".truth > .token");
export const cardIn = (spot) => tokenIn(spot)?.querySelector(".card").dataset.card ?? null;
export const nameIn = (spot) => tokenIn(spot)?.querySelector(".card").getAttribute("aria-label");
