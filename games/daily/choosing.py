"""What a worker process does to choose a day's deal. It imports no Django."""

from collections.abc import Sequence
from itertools import count
from statistics import fmean
from typing import Any

from games.engine import codec, shuffle
from games.engine.cards import deck
from games.engine.simulate import seed_of, simulate
from games.rules import GAMES

GAME = GAMES["speed"]
# The levels that stand in for ordinary players and for quick ones.
ORDINARY, QUICK = (4, 5), (8, 9, 10)
# On some deals everybody is soon stuck and waits for the bot, so that luck would decide the ranking.
QUICK_SHARE_OF_TIME = 0.55


def choose_deal(secret: str, level: int) -> dict[str, Any]:
    """The first shuffle that ordinary players win against this level, and quick ones in much less time."""
    for number in count():
        key = f"{secret}:{number}"
        slow = _winning_time(key, ORDINARY, level)
        if slow and (quick := _winning_time(key, QUICK, level)) and quick <= QUICK_SHARE_OF_TIME * slow:
            return shuffled_deal(key)
    raise AssertionError


def shuffled_deal(key: str) -> dict[str, Any]:
    """Its `dealt` event. A simulation with this key has the same."""
    cards = shuffle.shuffled(seed_of(key), ("", ""), 0, deck(GAME.defaults["jokers"]))
    return codec.event_to_dict(GAME.rules.deal(GAME.defaults, cards))


def _winning_time(key: str, players: Sequence[int], level: int) -> float | None:
    """The mean, or None unless they all win."""
    times = []
    for player in players:
        *_, (_, end) = simulate(GAME, levels=(GAME.levels[player], GAME.levels[level]), key=key).steps()
        if not end.result or end.result.winner != 0:
            return None
        times.append(end.played_ms)
    return fmean(times)
