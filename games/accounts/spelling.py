"""When two names count as the same. Players' rows store the results, so a change here needs a migration."""

import re
import unicodedata

from confusable_homoglyphs.confusables import confusables_data

SHAPE_LENGTH = 150

# The table wraps every right-to-left character in direction marks.
_TWINS: dict[str, list[str]] = {
    key.strip("\u200e"): [twin["c"].strip("\u200e") for twin in twins] for key, twins in confusables_data.items()
}
# Thai, Lao and Armenian letters in everyday use, which Unicode's compatibility form would take apart.
_ALL_BUT_WHOLE_LETTERS = re.compile("[^\u0e33\u0eb3\u0edc\u0edd\u0587]+")
# Joiners and variation selectors only say how their neighbours are drawn.
_INVISIBLE = re.compile("[\u200c\u200d\u180b-\u180f\U000e0100-\U000e01ef]")
# Keyboards differ in which they type. The last two are Hebrew's.
_APOSTROPHES = str.maketrans({"\u2018": "'", "\u2019": "'", "\u05f3": "'", "\u05f4": "''"})
# Latin, Greek and Cyrillic accents, the optional vowels of Hebrew and Arabic, and the stroke that stretches Arabic.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670]")
# Case is ignored and a capital I looks like an l, so a small i must count as one too.
_ALIKE = str.maketrans("i10-\u05be\u02bb\u02bc", "llo__''")
_DIRECTIONS = {"R": "R", "AL": "R", "L": "L", "EN": "L", "AN": "L"}


def tidy(name: str) -> str:
    """As it is stored and shown."""
    return _ALL_BUT_WHOLE_LETTERS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), name).strip()


def folded(name: str) -> str:
    """The same for a name in any case, and from any keyboard."""
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", name)).strip().translate(_APOSTROPHES).casefold()


def shape(name: str) -> str:
    """The same for names that look alike, going by Unicode's table of confusable characters."""
    return shapes(name)[0]


def shapes(name: str) -> list[str]:
    """Its shape when it stands alone, and then any other: a name that mixes directions depends on the line it is in."""
    bare = (_bare(_INVISIBLE.sub("", name)) or name).strip().translate(_APOSTROPHES)
    leftward = [kind != "L" for kind in map(unicodedata.bidirectional, bare) if kind in ("L", "R", "AL")]
    # A name alone takes the direction of its first letter.
    orders = [_reverse_runs(bare, "L")[::-1] if line else _reverse_runs(bare, "R") for line in dict.fromkeys(leftward)]
    return list(dict.fromkeys(map(_outline, orders or [bare])))


def _bare(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


def _directions(text: str) -> str:
    return "".join(_DIRECTIONS.get(unicodedata.bidirectional(character), "-") for character in text)


def _reverse_runs(text: str, direction: str) -> str:
    """All that a name needs of the bidirectional algorithm, to be read from the left as the eye sees it."""
    characters = list(text)
    for run in re.finditer(f"{direction}(?:-*{direction})*", _directions(text)):
        characters[run.start() : run.end()] = text[run.start() : run.end()][::-1]
    return "".join(characters)


def _outline(text: str) -> str:
    outline = "".join(map(_twin, text)).casefold().translate(_ALIKE)
    return outline.replace("rn", "m").replace("vv", "w")[:SHAPE_LENGTH]


def _twin(character: str) -> str:
    """The one that stands for all the characters that look like this."""
    if character.isascii() or not (twins := _TWINS.get(character)):
        return character
    if character.lower() != character.upper():
        # Capitals and small letters have different twins, so any but Latin ones would part a name's cases.
        return next(filter(_is_latin, twins), character)
    # The table lists a group under one member, and that member under each of the others. A pair has no such centre.
    centre = max(character, twins[0], key=lambda member: (len(_TWINS[member]), len(member), member))
    return next(filter(_is_latin, map(_bare, (centre, *_TWINS[centre]))), _bare(centre))


def _is_latin(text: str) -> bool:
    return text.isascii() and text.isalnum()
