"""From what somebody is called to a name that a new account may have."""

import re
from collections.abc import Iterator
from itertools import count

from django.core.exceptions import ValidationError

from games.accounts import names
from games.accounts.models import Player
from games.accounts.orthography import is_well_spelled
from games.accounts.spelling import folded, shapes, tidy

TAKEN = ("taken", "lookalike", "held", "twice")


class Namer:
    """Hands out the names for one list: each is free, and none is like another."""

    def __init__(self) -> None:
        self._given: dict[str, str] = {}
        self._next_number: dict[str, int] = {}

    def claim(self, typed: str) -> str:
        """The name as it will be stored. Raises ValidationError."""
        name = tidy(typed)
        spellings = [folded(name), *shapes(name)]
        if twin := next((self._given[spelling] for spelling in spellings if spelling in self._given), None):
            raise ValidationError("That is too much like %(twin)s, higher up in this list.", "twice", {"twin": twin})
        name = Player.objects.check_name(name)
        self._given |= dict.fromkeys(spellings, name)
        return name

    def suggest(self, called: str, initial_only: bool) -> tuple[str, str]:
        """A name, or "" if it can make none, and the code of the refusal that made it differ from the obvious one."""
        why = ""
        for stem in _stems(called, initial_only):
            try:
                return self.claim(stem), why
            except ValidationError as refusal:
                if refusal.code in TAKEN and (numbered := self._number(stem)):
                    return numbered, refusal.code
                why = why or refusal.code or ""
        return "", why

    def _number(self, stem: str) -> str:
        # From 2, since 1 looks like an l.
        for number in count(self._next_number.get(folded(stem), 2)):
            self._next_number[folded(stem)] = number + 1
            try:
                return self.claim(f"{stem[: names.LONGEST - len(str(number))]}{number}")
            except ValidationError as refusal:
                if refusal.code not in TAKEN:
                    break
        return ""


def _stems(called: str, initial_only: bool) -> Iterator[str]:
    """Ever shorter: Ada_King_Lovelace, Ada_Lovelace, Ada_L, Ada."""
    words = list(filter(None, map(_spelled, re.sub(r"\(.*?\)", " ", tidy(called)).split())))
    if not words:
        return
    first, last = words[0], words[-1]
    if len(words) > 1:
        if not initial_only:
            yield "_".join(words)
            yield f"{first}_{last}"
        yield f"{first}_{last[0]}"
    yield first
    yield first[: names.LONGEST]


def _spelled(word: str) -> str:
    """Without the characters that a name may not have."""
    word = word.translate(str.maketrans("`\u2010\u2013", "'--"))[: 2 * names.LONGEST]
    if is_well_spelled(word):
        return word.rstrip("_-")
    kept = ""
    for character in word:
        kept += character if is_well_spelled(kept + character) else ""
    return kept.rstrip("_-")
