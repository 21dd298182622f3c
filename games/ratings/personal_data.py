"""Nothing here goes with an account: it holds no name, and opponents' histories need it."""

from collections.abc import Iterable
from typing import Any

from games.accounts.models import Player
from games.ratings.models import RatingChange, Standing


def standings(player: Player) -> Iterable[Any]:
    fields = ("game", "rating", "uncertainty", "provisional", "rated_matches", "wins", "losses", "draws")
    return Standing.objects.filter(player=player).order_by("game").values(*fields)


def changes(player: Player) -> Iterable[Any]:
    ledger = RatingChange.objects.filter(standing__player=player).select_related("standing").order_by("id")
    return (
        {
            "at": change.created_at.isoformat(),
            "game": change.standing.game,
            "match": change.match_id,
            "points": change.points,
            "rating": change.rating,
            "refund": change.is_refund,
        }
        for change in ledger.iterator()
    )
