"""The only two ways in which a rating moves. Both take a locked standing, which the caller then saves."""

from games.ratings.models import PROVISIONAL_ABOVE, START_UNCERTAINTY, RatingChange, Result, Standing
from games.ratings.skill import Shift

# Refunds of uncertainty are added to a later figure than they were taken from, so they need a floor.
LEAST_UNCERTAINTY = 30.0


def enter(standing: Standing, result: Result, shift: Shift) -> RatingChange:
    """A walkover gets a row that changes nothing: a rating that settled on such wins would take a place."""
    return _move(standing, result, Shift(0, 0) if result.is_walkover else shift, is_refund=False, restores=0)


def reverse(standing: Standing, result: Result) -> RatingChange | None:
    """Undoes the match's latest change: a refund, or the end of one. Matches played since are not worked out again."""
    latest = standing.changes.filter(match=result.match_id).order_by("id").last()
    if latest is None:
        return None
    shift = Shift(-latest.points, -latest.uncertainty_change)
    return _move(standing, result, shift, is_refund=not latest.is_refund, restores=latest.restores + latest.is_refund)


def _move(standing: Standing, result: Result, shift: Shift, *, is_refund: bool, restores: int) -> RatingChange:
    uncertainty = min(max(standing.uncertainty + shift.uncertainty, LEAST_UNCERTAINTY), START_UNCERTAINTY)
    change = RatingChange.objects.create(
        standing=standing,
        match_id=result.match_id,
        is_refund=is_refund,
        restores=restores,
        points=shift.points,
        uncertainty_change=uncertainty - standing.uncertainty,
        rating=standing.rating + shift.points,
        provisional=uncertainty > PROVISIONAL_ABOVE,
    )
    standing.rating, standing.uncertainty, standing.provisional = change.rating, uncertainty, change.provisional
    if not result.is_walkover:
        standing.rated_matches += -1 if is_refund else 1
    return change
