"""`@name` in a moderator's reason is stored as that player's key, so that the name goes with the account."""

import re
import unicodedata
from itertools import takewhile

from games.accounts import guest_names
from games.accounts.models import Player
from games.accounts.orthography import PUNCTUATION
from games.accounts.spelling import folded

# Unicode keeps these two for a program's own use. Typed text is cleaned of them, so nobody can forge a key.
_KEY = re.compile("\ufff9([0-9]+)\ufffb")
_TYPED = re.compile(rf"(?<![\w@])@((?i:{guest_names.PATTERN})\b|[^\s@]+)")


def key(player_id: int) -> str:
    return f"\ufff9{player_id}\ufffb"


def to_keys(typed: str) -> str:
    """Whatever is nobody's name stays as it was typed."""
    wanted = {folded(name) for word in _TYPED.findall(typed) for name in _names_in(word)}
    ids = dict(Player.objects.filter(folded_name__in=wanted).values_list("folded_name", "pk"))

    def keyed(found: re.Match[str]) -> str:
        name = next((name for name in _names_in(found[1]) if folded(name) in ids), None)
        return key(ids[folded(name)]) + found[1].removeprefix(name) if name else found[0]

    return _TYPED.sub(keyed, typed)


def to_names(stored: str) -> str:
    players = Player.objects.exclude(kind=Player.Kind.DELETED).in_bulk([int(pk) for pk in _KEY.findall(stored)])

    def named(found: re.Match[str]) -> str:
        player = players.get(int(found[1]))
        return f"@{player.name}" if player else Player(kind=Player.Kind.DELETED).name

    return _KEY.sub(named, stored)


def _names_in(word: str) -> list[str]:
    """What the word may begin with, longest first. An apostrophe is part of O'Brien, and not of ada in "ada's"."""
    whole = "".join(takewhile(_can_be_in_a_name, word))
    return [whole, *(whole[:end] for end in reversed(range(len(whole))) if whole[end] in f" {PUNCTUATION}")]


def _can_be_in_a_name(character: str) -> bool:
    return character in f" _-{PUNCTUATION}" or unicodedata.category(character)[0] in "LMNC"
