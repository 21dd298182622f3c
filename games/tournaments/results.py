"""Each entrant's results, as pages show them."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from games.tournaments import points
from games.tournaments.models import Pairing


class Mark(NamedTuple):
    """One pairing, from one entrant's side."""

    opponent_id: int
    points: int | None
    """None while it is being played."""
    outcome: Literal["playing", "won", "drawn", "lost", "undecided", "voided"]
    forfeited: bool
    link: str
    """To the replay, or to the table while it is being played. Empty if there is neither."""


def of(entrant_ids: Collection[int]) -> dict[int, list[Mark]]:
    """By entrant, in the order of their pairings, in one query. A fixture that has not begun is left out."""
    found: dict[int, list[Mark]] = {one: [] for one in entrant_ids}
    begun = Pairing.of(*entrant_ids).exclude(match=None, first_points=None).order_by("pk")
    columns = ("first", "second", "first_points", "second_points", "forfeited", "match")
    for row in begun.values_list(*columns, "match__has_replay", "match__voided"):
        first, second, first_points, second_points, forfeited, match_id, has_replay, voided = row
        link = f"/matches/{match_id}/" if first_points is None else f"/matches/{match_id}/replay/" if has_replay else ""
        sides = (first, second, first_points, second_points), (second, first, second_points, first_points)
        for one, other, got, given in sides:
            if one in found:
                found[one].append(Mark(other, got, "voided" if voided else _outcome(got, given), forfeited, link))
    return found


def _outcome(got: int | None, given: int | None) -> Literal["playing", "won", "drawn", "lost", "undecided"]:
    if got is None:
        return "playing"
    if got == given:
        return "drawn" if got == points.DRAW else "undecided"
    return "won" if got == points.WIN else "lost"
