"""Which characters a name may have, and where: what any script needs, but nothing that hides or piles up."""

import re
import unicodedata

# Apostrophes, Hebrew's geresh, gershayim and hyphen, the middle dots of Catalan, Chinese and Japanese, Tibetan's tsheg.
PUNCTUATION = "'\u2018\u2019\u05f3\u05f4\u05be\u00b7\u30fb\u0f0b"
MARKS_OF_ANY_SCRIPT = 2
# Burmese and Tibetan syllables reach this.
MARKS_OF_THE_SAME_SCRIPT = 6

_JOINERS = "\u200c\u200d"
_VIRAMA = 9
_BLANK = re.compile("FILLER|VARIATION|JOINER|INHERENT")


def is_well_spelled(name: str) -> bool:
    visible = "".join(character for at, character in enumerate(name) if not _guides_drawing(name, at))
    kinds = "".join(map(_kind, visible))
    return bool(re.fullmatch("Lm*(Lm*|_|(?<=[Lm])p)*", kinds)) and all(
        _fit_together(visible[found.start() : found.end()]) for found in re.finditer("Lm+", kinds)
    )


def _kind(character: str) -> str:
    if character in "_-":
        return "_"
    if character in PUNCTUATION:
        return "p"
    category = unicodedata.category(character)
    if _BLANK.search(unicodedata.name(character, "")):
        return "?"
    if category[0] == "L" or category == "Nd" or character == "\u3007":  # The last is the Chinese zero.
        return "L"
    return "m" if category in ("Mn", "Mc") else "?"


def _fit_together(letter_and_marks: str) -> bool:
    marks = letter_and_marks[1:]
    one_script = len(set(map(_script, letter_and_marks))) == 1
    most = MARKS_OF_THE_SAME_SCRIPT if one_script and len(set(marks)) == len(marks) else MARKS_OF_ANY_SCRIPT
    return len(marks) <= most


def _guides_drawing(name: str, at: int) -> bool:
    """Whether this is an invisible character, in a place where its script gives it a job."""
    before, character, after = tuple(f" {name} "[at : at + 3])
    if character in _JOINERS:
        # Persian parts letters that would join, and the scripts of India choose a conjunct's form.
        beside_virama = before.isprintable() and _VIRAMA in map(unicodedata.combining, (before, after))
        return beside_virama or _script(before) == _script(after) in ("ARABIC", "SYRIAC", "MONGOLIAN")
    if "\u180b" <= character <= "\u180f":
        return before.isalpha() and _script(before) == "MONGOLIAN"
    # Japanese names choose between forms of a character.
    return "\U000e0100" <= character <= "\U000e01ef" and _script(before) == "CJK"


def _script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]
