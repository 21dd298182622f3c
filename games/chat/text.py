"""What is kept of a typed line. Templates escape it; this takes out what escaping leaves in."""

import unicodedata

MARKS_A_LETTER = 3
# Emoji and several scripts need these two. Other invisible characters can turn the text round, or hide some.
_JOINERS = "\u200c\u200d"
# Unicode counts these as letters or symbols, but they print as nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"


def clean(typed: str) -> str:
    """One line, with no control characters and no towers of accents. Empty if nothing could be seen."""
    kept, marks = [], 0
    for letter in unicodedata.normalize("NFC", typed):
        category = unicodedata.category(letter)
        if letter.isspace() or letter in _BLANKS:
            kept.append(" ")
        elif category.startswith("M") or letter in _JOINERS:
            marks += 1
            if marks <= MARKS_A_LETTER and kept and kept[-1] != " ":
                kept.append(letter)
        elif category not in ("Cc", "Cf", "Cs"):
            kept.append(letter)
            marks = 0
    return " ".join("".join(kept).split())
