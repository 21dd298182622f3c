"""Nothing here goes with an account: it holds no name, and opponents' histories need it."""

from collections.abc import Iterable
from typing import Any

from games.accounts.models import Player
from games.ratings.models import RatingChange


def standings(player: Player) -> Iterable[Any]:
    return player.standings.order_by("game").values(
        "game", "rating", "uncertainty", "provisional", "rated_matches", "wins", "losses", "draws"
    )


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
