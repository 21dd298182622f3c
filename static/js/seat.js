// The table's socket: sends moves, and turns what comes back into the events of board.js.

import { announce, setTimeSource } from "./board.js";
import { connect } from "./socket.js";

const table = document.getElementById("table");
const { match, commitment, seat } = table.dataset;

let moves = 0;
let fresh = true;
let unanswered = false;
let pressedEarly = null;
let ownNonce = null;
let unaskedReady = null;
let offset = Number(table.dataset.now) - performance.now();
setTimeSource(() => performance.now() + offset);

const handled = new WeakSet();
const unhandled = (selector) =>
  [...document.querySelectorAll(selector)].filter((element) => !handled.has(element) && handled.add(element));

const address = table.dataset.socket ?? `/matches/${match}/socket/`;
const socket = connect(document.getElementById("table-socket"), address, {
  open() {
    fresh = true;
  },
  lost(code, final) {
    table.dataset.connection = final ? "refused" : "lost";
    announce("offline", { code, final });
    if (unanswered || pressedEarly) announce("unsent", { certainly: !unanswered });
    [unanswered, pressedEarly] = [false, null];
  },
  control(message) {
    // The server times this, to check its pings.
    if (message.type === "echo") return socket.send(message);
    offset = message.now - performance.now();
    announce("quiet", { calledOffAt: message.called_off_at });
  },
  before: () => announce("before"),
  after() {
    const [refusal] = unhandled("#refusal > [data-error]");
    if (refusal) {
      const { id, error, lateBy } = refusal.dataset;
      // Another tab was quicker, or the table is paused. The player did nothing that needs an answer.
      if (Number(id) === unaskedReady) return refusal.remove();
      unanswered = false;
      return announce("refused", { id: Number(id), error, lateBy: lateBy && Number(lateBy) });
    }
    const jumped = fresh;
    fresh = false;
    const cues = unhandled("#cues > *");
    if (cues.some(({ dataset }) => dataset.seat === seat || dataset.cue === "ended")) unanswered = false;
    announce("changed", { cues, jumped });
    if (jumped) {
      table.dataset.connection = "open";
      announce("online");
      if (pressedEarly) send(pressedEarly);
      pressedEarly = null;
    }
    sayReadyToBot();
  },
});

/** Returns the move's id, which a refusal echoes, or null if it was dropped for want of a connection. */
export function sendQuietly(move) {
  moves += 1;
  return !fresh && socket.send({ ...move, id: moves }) ? moves : null;
}

/** The same, and tells the player if the move is dropped, or if the connection is lost before its answer. */
export function send(move) {
  const id = sendQuietly(move);
  announce(id === null ? "unsent" : "sent", { certainly: true });
  unanswered ||= id !== null;
  return id;
}

const receiptKey = `receipt:${match}`;

// The commitment is stored before the nonce exists, so the replay can show that the deal was not chosen.
function nonce() {
  const random = () =>
    Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (!commitment) return "";
  try {
    const receipt = JSON.parse(localStorage.getItem(receiptKey)) ?? { commitment, seat: Number(seat) };
    localStorage.setItem(receiptKey, JSON.stringify(receipt));
    receipt.nonce ??= random();
    localStorage.setItem(receiptKey, JSON.stringify(receipt));
    return (ownNonce = receipt.nonce);
  } catch {
    return random();
  }
}

// Two tabs may each make a nonce before either sees the other's, and the server takes whichever comes first.
addEventListener("storage", ({ key }) => {
  const receipt = key === receiptKey && ownNonce !== null && JSON.parse(localStorage.getItem(key));
  if (!receipt || [receipt.nonce, ...(receipt.others ?? [])].includes(ownNonce)) return;
  localStorage.setItem(key, JSON.stringify({ ...receipt, others: [...(receipt.others ?? []), ownNonce] }));
});

// The server draws the mark afresh after a reconnect or a pause, and each mark is answered once.
function sayReadyToBot() {
  if (fresh || document.hidden || !unhandled("[data-says-ready]").length) return;
  unaskedReady = sendQuietly({ type: "ready", nonce: nonce() });
}
document.addEventListener("visibilitychange", sayReadyToBot);

if ("pressedReady" in table.dataset) pressedEarly = { type: "ready", nonce: nonce() };

document.addEventListener("click", (event) => {
  const type = event.target.closest("[data-move]")?.dataset.move;
  if (!type) return;
  const move = type === "ready" ? { type, nonce: nonce() } : { type };
  if (table.dataset.connection === "opening") pressedEarly = move;
  else send(move);
});
