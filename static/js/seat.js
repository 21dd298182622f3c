// The table's socket: sends moves, and turns what comes back into the events of board.js.

import { announce, setTimeSource } from "./board.js";
import { connect } from "./socket.js";

const table = document.getElementById("table");
const { match, commitment } = table.dataset;

let moves = 0;
let fresh = true;
let offset = Number(table.dataset.now) - performance.now();
setTimeSource(() => performance.now() + offset);

const handled = new WeakSet();
const unhandled = (selector) =>
  [...document.querySelectorAll(selector)].filter((element) => !handled.has(element) && handled.add(element));

const socket = connect(document.getElementById("table-socket"), `/matches/${match}/socket/`, {
  open() {
    fresh = true;
  },
  lost(code, final) {
    table.dataset.connection = final ? "refused" : "lost";
    announce("offline", { code, final });
  },
  control(message) {
    offset = message.now - performance.now();
  },
  before: () => announce("before"),
  after() {
    const [refusal] = unhandled("#refusal > [data-error]");
    if (refusal) {
      const { id, error, lateBy } = refusal.dataset;
      return announce("refused", { id: Number(id), error, lateBy: lateBy && Number(lateBy) });
    }
    const jumped = fresh;
    fresh = false;
    announce("changed", { cues: unhandled("#cues > *"), jumped });
    if (jumped) {
      table.dataset.connection = "open";
      announce("online");
    }
  },
});

/** Returns the move's id, which a refusal echoes, or null if it was dropped for want of a connection. */
export function send(move) {
  moves += 1;
  return !fresh && socket.send({ ...move, id: moves }) ? moves : null;
}

// The commitment is stored before the nonce exists, so the replay can show that the deal was not chosen.
function nonce() {
  const key = `receipt:${match}`;
  const random = () =>
    Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
  try {
    const receipt = JSON.parse(localStorage.getItem(key)) ?? { commitment, seat: Number(table.dataset.seat) };
    localStorage.setItem(key, JSON.stringify(receipt));
    receipt.nonce ??= random();
    localStorage.setItem(key, JSON.stringify(receipt));
    return receipt.nonce;
  } catch {
    return random();
  }
}

document.addEventListener("click", (event) => {
  const type = event.target.closest("[data-move]")?.dataset.move;
  if (type) send(type === "ready" ? { type, nonce: nonce() } : { type });
});
