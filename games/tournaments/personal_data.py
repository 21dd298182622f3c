"""This app's part in "download your data"."""

from collections.abc import Iterable
from typing import Any

from games.accounts.models import Player
from games.tournaments import standings

TERMS = ("game", "options", "format", "minutes", "listed", "rated", "has_chat", "admits_bots", "repeats", "time_zone")


def organised(player: Player) -> Iterable[Any]:
    """The name is in their own words, so they get it even if it was taken down."""
    fields = ("id", "name", *TERMS, "state", "created_at", "starts_at", "ends_at", "taken_down")
    return list(player.organised.order_by("created_at").values(*fields))


def entered(player: Player) -> Iterable[Any]:
    for entry in standings.with_places(player.entries.order_by("pk")):
        tournament = entry.tournament
        is_placed = entry.status != entry.Status.REMOVED and not tournament.taken_down
        yield {
            "id": tournament.id,
            "name": None if tournament.taken_down else tournament.name,
            "state": tournament.state,
            "starts_at": tournament.starts_at,
            "status": entry.status,
            **entry.score._asdict(),
            "place": entry.place if is_placed else None,
            "players": entry.players if is_placed else None,
        }
