"""When two names count as the same."""

import unicodedata

from confusable_homoglyphs.confusables import confusables_data

# Case is ignored and a capital I looks like an l, so a small i must count as one too.
_ASCII_LOOKALIKES = str.maketrans("i10-", "llo_")
_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def tidy(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip()


def folded(name: str) -> str:
    """The same for a name in any case."""
    return tidy(name).casefold()


def shape(name: str) -> str:
    """The same for names that look alike, going by Unicode's table of confusable characters."""
    bare = unicodedata.normalize("NFKD", tidy(name)).translate(_ACCENTS)
    latin = "".join(map(_latin_twin, bare)).casefold()
    return latin.translate(_ASCII_LOOKALIKES).replace("rn", "m").replace("vv", "w")


def _latin_twin(character: str) -> str:
    if character.isascii():
        return character
    twins: list[str] = [twin["c"] for twin in confusables_data.get(character, ())]
    return next((twin for twin in twins if twin.isascii() and twin.isalnum()), character)
