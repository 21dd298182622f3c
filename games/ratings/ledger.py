"""The only two ways in which a rating moves. Both take a locked standing, which the caller then saves."""

from games.matches.models import Match
from games.ratings.models import PROVISIONAL_ABOVE, START_UNCERTAINTY, RatingChange, Standing
from games.ratings.skill import Shift

# Refunds of uncertainty are added to a later figure than they were taken from, so they need a floor.
LEAST_UNCERTAINTY = 30.0


def enter(standing: Standing, match: Match, shift: Shift) -> None:
    standing.rated_matches += 1
    _move(standing, match, shift, is_refund=False)


def refund(standing: Standing, match: Match) -> None:
    """Gives back what this match gave or took. Matches played since are not worked out again."""
    if change := standing.changes.filter(match=match, is_refund=False).first():
        standing.rated_matches -= 1
        _move(standing, match, Shift(-change.points, -change.uncertainty_change), is_refund=True)


def _move(standing: Standing, match: Match, shift: Shift, *, is_refund: bool) -> None:
    uncertainty = min(max(standing.uncertainty + shift.uncertainty, LEAST_UNCERTAINTY), START_UNCERTAINTY)
    RatingChange.objects.create(
        standing=standing,
        match=match,
        is_refund=is_refund,
        points=shift.points,
        uncertainty_change=uncertainty - standing.uncertainty,
        rating=standing.rating + shift.points,
        provisional=uncertainty > PROVISIONAL_ABOVE,
    )
    standing.rating += shift.points
    standing.uncertainty, standing.provisional = uncertainty, uncertainty > PROVISIONAL_ABOVE
