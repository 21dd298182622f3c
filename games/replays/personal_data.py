"""This app's part in "download your data" and in deleting an account."""

from collections.abc import Iterable
from typing import Any

from django.dispatch import receiver

from games.accounts.models import Player
from games.accounts.signals import account_deleting, data_wanted
from games.engine.record import to_dict
from games.matches.models import Match, Seat
from games.replays.models import ImportedName
from games.replays.records import played_by


@receiver(data_wanted)
def matches(player: Player, **_: object) -> tuple[str, Iterable[dict[str, Any]]]:
    return "matches", (to_dict(record) for batch in played_by(player.pk) for record in batch)


@receiver(data_wanted)
def uploads(player: Player, **_: object) -> tuple[str, Iterable[Any]]:
    return "uploads", player.uploads.order_by("created_at").values("match", "created_at", "removed_at")


@receiver(account_deleting)
def withdraw_uploads(player: Player, **_: object) -> None:
    """What a player uploaded is theirs alone, and its names are likely to be their own and their friends'."""
    Seat.objects.filter(match__upload__player=player).update(label="Deleted player")
    ImportedName.objects.filter(match__upload__player=player).delete()
    # A digest covers the names, so a guess at them could be checked against it.
    player.uploads.update(digest="")
    Match.objects.filter(upload__player=player).update(has_replay=False)
