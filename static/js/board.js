// What a game's scripts hear, at a live table and in a replay alike. All are events on `document`:
//   board:before   regions are about to be swapped: measure now
//   board:changed  they have been. detail.cues are the new cue elements; detail.jumped means do not animate
//   board:refused  detail has id, error and lateBy (live only)
//   board:offline, board:online (live only)
//   board:sent     a move has left (live only)
//   board:unsent   a move was dropped, or with detail.certainly false, may have been (live only)
//   board:quiet    nothing has happened for a while. detail.calledOffAt is when that ends the match (live only)

let source = () => 0;

/** Milliseconds since the match was created, which is how regions give their times. */
export const now = () => source();

export function setTimeSource(read) {
  source = read;
}

export function announce(name, detail = {}) {
  document.dispatchEvent(new CustomEvent(`board:${name}`, { detail }));
}

export function listen(name, listener) {
  document.addEventListener(`board:${name}`, (event) => listener(event.detail));
}
