"""How far a player has climbed. It is read from their results, so earlier matches count and a void takes one back."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import Min, QuerySet

from games.accounts.models import Player
from games.engine.game import LEVELS, AnyGame
from games.ratings.models import Outcome, Result

Variations = frozenset[str]
STANDARD: Variations = frozenset()
# For each level that was beaten, the best milliseconds under each set of variations. Only a race has a time.
Bests = dict[int, dict[Variations, int]]


class Rung(NamedTuple):
    level: int
    name: str
    """Empty if the level has only its number."""
    beaten: bool
    best_seconds: float | None
    varied: bool
    """Whether that time was set with variations, as they have none under the standard rules."""


class Climb(NamedTuple):
    game: AnyGame
    rungs: list[Rung]

    @property
    def beaten(self) -> list[int]:
        return [rung.level for rung in self.rungs if rung.beaten]

    @property
    def next_level(self) -> int:
        """The one above the highest that they have beaten, or the top one again."""
        return min(max(self.beaten, default=0) + 1, self.rungs[-1].level)

    @property
    def at_the_top(self) -> bool:
        return self.rungs[-1].beaten

    @property
    def has_varied_times(self) -> bool:
        return any(rung.varied for rung in self.rungs)


def next_level(player: Player | None, game: AnyGame) -> int:
    return climb_of(player, game).next_level


def climb_of(player: Player | None, game: AnyGame) -> Climb:
    found = bests(wins(player, game), game) if player else {}
    rungs = []
    for level, name in game.levels.items():
        times = found.get(level, {})
        best = times.get(STANDARD, min(times.values(), default=None))
        seconds = None if best is None else best / 1000
        varied = bool(times) and STANDARD not in times
        rungs.append(Rung(level, name if name in LEVELS else "", level in found, seconds, varied))
    return Climb(game, rungs)


def wins(player: Player, game: AnyGame) -> QuerySet[Result]:
    """Over built-in bots, from a deal of the match's own."""
    return player.results.filter(opponent=None, game=game.name, outcome=Outcome.WIN, match__origin__isnull=True)


def bests(results: QuerySet[Result], game: AnyGame) -> Bests:
    # The seat has the level: a result has only the bot's name, which may since have passed to another.
    of_bots = results.filter(match__seats__level__isnull=False)
    found: Bests = {}
    for level, options, ms in of_bots.values_list("match__seats__level", "match__options").annotate(Min("winning_ms")):
        times, variations = found.setdefault(level, {}), variations_in(options, game)
        if ms is not None:
            times[variations] = min(ms, times.get(variations, ms))
    return found


def variations_in(options: Mapping[str, bool], game: AnyGame) -> Variations:
    """Those that change how long a win takes. The clock moves only for somebody who is far from a best time."""
    return frozenset(name for name, usual in game.defaults.items() if options.get(name, usual) != usual) - {"timed"}
