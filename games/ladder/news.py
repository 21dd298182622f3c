"""What one win over a built-in bot meant, measured against the wins before it."""

from typing import NamedTuple

from games.accounts.models import Player
from games.ladder import progress
from games.matches.models import Match
from games.rules import GAMES


class News(NamedTuple):
    level: int
    next_level: int | None
    """None at the top."""
    is_first_win: bool
    varied: bool
    ms: int | None
    best_before_ms: int | None
    """At this level and with the same variations."""

    @property
    def is_best(self) -> bool:
        return self.ms is not None and (self.best_before_ms is None or self.ms < self.best_before_ms)

    @property
    def seconds_gained(self) -> float:
        return round((self.best_before_ms - self.ms) / 1000, 1) if self.ms and self.best_before_ms else 0

    @property
    def best_before_seconds(self) -> float | None:
        return None if self.best_before_ms is None else self.best_before_ms / 1000


def news_of(match: Match, player: Player) -> News | None:
    """None unless the match is a win of theirs that counts on the ladder."""
    game = GAMES[match.game]
    wins = progress.wins(player, game)
    win = wins.filter(match=match).first()
    level = win and match.seats.exclude(level=None).values_list("level", flat=True).first()
    if not win or not level:
        return None
    before = progress.bests(wins.filter(pk__lt=win.pk), game)
    variations = progress.variations_in(match.options, game)
    return News(
        level=level,
        next_level=level + 1 if level + 1 in game.levels else None,
        is_first_win=level not in before,
        varied=bool(variations),
        ms=win.winning_ms,
        best_before_ms=before.get(level, {}).get(variations),
    )
