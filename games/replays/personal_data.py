"""This app's part in "download your data" and in deleting an account."""

from collections.abc import Iterable
from typing import Any

import msgspec

from games.accounts.models import Player
from games.matches.models import Match, Seat
from games.replays.models import ImportedName
from games.replays.records import lines_played_by


def matches(player: Player) -> Iterable[msgspec.Raw]:
    return (msgspec.Raw(line) for batch in lines_played_by(player.pk) for line in batch.splitlines())


def uploads(player: Player) -> Iterable[Any]:
    return player.uploads.order_by("created_at").values("match", "created_at", "removed_at")


def withdraw_uploads(player: Player) -> None:
    """What a player uploaded is theirs alone, and its names are likely to be their own and their friends'."""
    Seat.objects.filter(match__upload__player=player).update(label="Deleted player")
    ImportedName.objects.filter(match__upload__player=player).delete()
    # A digest covers the names, so a guess at them could be checked against it.
    player.uploads.update(digest="")
    Match.objects.filter(upload__player=player).update(has_replay=False)
