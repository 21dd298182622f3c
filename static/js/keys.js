// What a key press means, whatever the keyboard's layout.

const FIELDS = "input:not([readonly], [type=checkbox], [type=radio], [type=range]), textarea, select, [contenteditable]";

/** Whether the press belongs to a field. A link that was just copied keeps the focus, but takes no typing. */
export const isTyping = ({ target }) => Boolean(target.closest(FIELDS));

/**
 * A lower-case letter, a digit, or the key's name. A Latin letter goes by its label, so AZERTY's A is "a".
 * Other scripts' letters go by their place, and so does the top row, where AZERTY has digits only with Shift.
 */
export function keyOf({ key, code }) {
  const [, digit, letter] = /^(?:Digit(\d)|Key([A-Z]))$/.exec(code) ?? [];
  if (key === "?") return key;
  if (digit) return digit;
  if (/^[ -~]$/.test(key)) return key.toLowerCase();
  return letter?.toLowerCase() ?? key;
}
