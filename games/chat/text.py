"""What is kept of a typed line. Templates escape it; this takes out what escaping leaves in."""

import re
import unicodedata

MARKS_A_LETTER = 3
# Burmese, Tibetan and others write a syllable as one letter with many different marks of their own.
OWN_MARKS_A_LETTER = 8
# Emoji and several scripts need these, the last in Mongolian. Other invisible characters can turn the text round, or
# hide some.
_JOINERS = "\u200c\u200d\u180e"
# Unicode counts these as letters or symbols, but they print as nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"
# And these signs of Arabic and Syriac as invisible, but they print.
_SIGNS = "\u0600\u0601\u0602\u0603\u0604\u0605\u06dd\u070f\u0890\u0891\u08e2"
# The flag of a region, such as Scotland, is a black flag and the region's code in invisible tag characters.
_FLAG_OR_LETTER = re.compile(
    "\U0001f3f4[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,4}\U000e007f|.", re.DOTALL
)


def clean(typed: str) -> str:
    """One line, with no control characters and no towers of accents. Empty if nothing could be seen."""
    # Each is a letter with its marks, or a space.
    kept = [" "]
    for piece in _FLAG_OR_LETTER.findall(unicodedata.normalize("NFC", typed)):
        category = unicodedata.category(piece[0])
        if piece.isspace() or piece in _BLANKS:
            kept.append(" ")
        elif category.startswith("M") or piece in _JOINERS:
            if kept[-1] != " " and _has_room(kept[-1], piece):
                kept[-1] += piece
        elif category not in ("Cc", "Cf", "Cs") or piece in _SIGNS:
            kept.extend(piece)
    return " ".join("".join(kept).split())


def _has_room(marked: str, mark: str) -> bool:
    letter, marks = marked[0], marked[1:]
    is_own = unicodedata.category(letter) == "Lo" and (mark in _JOINERS or _script(mark) == _script(letter))
    return len(marks) < (OWN_MARKS_A_LETTER if is_own and mark not in marks else MARKS_A_LETTER)


def _script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]
