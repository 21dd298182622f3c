// Taking a player to another page.

import { play } from "./sound.js";

const CHIME_LASTS = 400;

// Firefox and Safari allow the next page no sound until it is pressed, so this one calls a player who is elsewhere.
export function goTo(url) {
  if (!document.hidden) return location.assign(url);
  play("turn");
  setTimeout(() => location.assign(url), CHIME_LASTS);
}
