"""Points and places. Pure: it knows no game and no database."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

WIN, DRAW, LOSS = 2, 1, 0


class Score(NamedTuple):
    points: int = 0
    wins: int = 0
    played: int = 0


def award(winner: int | None, *, drawn: bool = False) -> tuple[int, int]:
    """By seat. A match with no winner that was not drawn gives nothing."""
    if winner is None:
        return (DRAW, DRAW) if drawn else (LOSS, LOSS)
    return (WIN, LOSS) if winner == 0 else (LOSS, WIN)


def total(awards: Iterable[int]) -> Score:
    """Of all that one entrant was awarded. A forfeit counts like a match that was played."""
    got = list(awards)
    return Score(sum(got), got.count(WIN), len(got))


def places(scores: Mapping[int, Score]) -> dict[int, int]:
    """Each entrant's place, the first first. Equal entrants share one, and keep the order in which they came."""
    ranked = sorted(scores, key=lambda one: (-scores[one].points, -scores[one].wins))
    shared: dict[tuple[int, int], int] = {}
    return {one: shared.setdefault(scores[one][:2], place) for place, one in enumerate(ranked, 1)}
