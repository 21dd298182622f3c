from collections.abc import Iterable
from typing import Any

from games.accounts.models import Player
from games.daily import tries


def first_tries(player: Player) -> Iterable[Any]:
    tries.settle(player.first_tries.all())
    counted = player.first_tries.filter(counted=True).order_by("deal")
    return ({"date": each.deal_id, "match": each.match_id, "winning_ms": each.winning_ms} for each in counted)


def answers(player: Player) -> Iterable[Any]:
    return player.puzzle_answers.order_by("pk").values("date", "puzzle", "edge", "right")


def forget(player: Player) -> None:
    player.first_tries.all().delete()
    player.puzzle_answers.all().delete()
