"""The arithmetic of ratings. docs/ratings.md explains the numbers."""

from typing import NamedTuple

from openskill.models import PlackettLuce

from games.accounts.models import Player
from games.ratings.models import START_RATING, START_UNCERTAINTY, Outcome, Standing

# With this beta a gap between settled ratings means about what it does in chess. Tau keeps them from freezing.
# The default gamma damps what is learnt from a crowd of rivals, and would keep a duellist provisional for too long.
_MODEL = PlackettLuce(mu=START_RATING, sigma=START_UNCERTAINTY, beta=110, tau=10, gamma=lambda *_: 1.0)
_PLACES: dict[str, list[float]] = {Outcome.WIN: [1, 2], Outcome.LOSS: [2, 1], Outcome.DRAW: [1, 1]}


class Shift(NamedTuple):
    points: int
    uncertainty: float


def rating_of(player: Player, game_name: str) -> int:
    """The starting rating for anybody who has played no rated match."""
    rating = Standing.objects.filter(player=player, game=game_name).values_list("rating", flat=True).first()
    return START_RATING if rating is None else rating


def shifts(first: Standing, second: Standing, outcome: str) -> list[Shift]:
    """What a match does to each of the two. The outcome is the first one's."""
    teams = [[_MODEL.rating(standing.rating, standing.uncertainty)] for standing in (first, second)]
    rated = _MODEL.rate(teams, ranks=list(_PLACES[outcome]))
    return [
        Shift(round(after.mu - before.rating), after.sigma - before.uncertainty)
        for before, (after,) in zip((first, second), rated, strict=True)
    ]
