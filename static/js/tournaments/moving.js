// Moving a player between a tournament's page and its tables, without losing what they were doing.

const typedIn = new Set();
document.addEventListener("input", ({ target }) => typedIn.add(target));

// Not a replay's slider, a list's filter or a preference, which are nobody's work.
const isUnsent = (field) =>
  field.isConnected && field.value && (field.form?.method === "post" || field.matches("textarea, [type=file], #chat-form *"));

// Once the player has set off somewhere themselves, a second navigation would cancel theirs. A download leaves them here.
const LEAVING_TAKES = 5000;
let leftAt = -Infinity;
for (const type of ["beforeunload", "submit"]) {
  addEventListener(type, (event) => event.defaultPrevented || (leftAt = performance.now()));
}

export const mayMove = () =>
  !document.hidden &&
  navigator.onLine &&
  performance.now() - leftAt > LEAVING_TAKES &&
  !document.querySelector("dialog[open], #chat-outbox > li, body[data-posted]") &&
  ![...typedIn].some(isUnsent);

/** What this tab remembers from page to page. */
export function recall(key, value) {
  try {
    if (value) sessionStorage.setItem(`tournament:${key}`, value);
    return sessionStorage.getItem(`tournament:${key}`);
  } catch {
    return null;
  }
}

/** A page that a move led to is replaced by the next, so Back is one step however many matches were played. */
export function moveTo(path) {
  const replaces = recall("moved-to") === location.pathname;
  recall("moved-to", path);
  leftAt = performance.now();
  location[replaces ? "replace" : "assign"](path);
}
