"""What one player, or a visitor, has done today."""

from datetime import date
from typing import NamedTuple

from games.accounts.models import Player
from games.daily import streaks, tries
from games.daily.models import Answer, FirstTry
from games.daily.ranking import Place, Ranking
from games.matches.models import Match


class Progress(NamedTuple):
    day: date
    unfinished: Match | None = None
    first_try: FirstTry | None = None
    """Only once it has counted."""
    place: Place | None = None
    answer: Answer | None = None
    """To the day's puzzle."""
    streak: int = 0


def progress_of(player: Player | None, day: date, *, ranked: bool = True) -> Progress:
    # The front page asks, and these two queries spare most players seven.
    if not (player and _has_taken_part(player)):
        return Progress(day)
    first = tries.first_try(player, day)
    first = first if first and first.counted else None
    return Progress(
        day,
        tries.unfinished(player, day),
        first,
        Ranking(day).place_of(first) if first and ranked else None,
        player.puzzle_answers.filter(puzzle__date=day).first(),
        streaks.streak(player, day),
    )


def _has_taken_part(player: Player) -> bool:
    return player.first_tries.exists() or player.puzzle_answers.exists()
