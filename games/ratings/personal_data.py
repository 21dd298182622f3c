"""Nothing here goes with an account: it holds no name, and opponents' histories need it."""

from collections.abc import Iterable
from typing import Any

from django.dispatch import receiver

from games.accounts.models import Player
from games.accounts.signals import data_wanted
from games.ratings.models import RatingChange


@receiver(data_wanted)
def standings(player: Player, **_: Any) -> tuple[str, Iterable[Any]]:
    fields = ("game", "rating", "uncertainty", "provisional", "rated_matches", "wins", "losses", "draws")
    return "ratings", player.standings.order_by("game").values(*fields)


@receiver(data_wanted)
def changes(player: Player, **_: Any) -> tuple[str, Iterable[Any]]:
    ledger = RatingChange.objects.filter(standing__player=player).select_related("standing").order_by("id")
    return "rating_changes", (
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
