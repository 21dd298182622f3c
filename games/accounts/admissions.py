"""What is kept of how a player came in: for their data.json, and to go with their account."""

from collections.abc import Iterable
from typing import Any

from games.accounts.models import Player, Pupil


def invitation(player: Player) -> Iterable[Any]:
    """Without its note, which may name other people."""
    return player.invitations_used.values("id", "created_at")


def sheet(player: Player) -> Iterable[Any]:
    return ({"title": pupil.sheet.title, "name": pupil.name} for pupil in Pupil.objects.filter(player=player))


def login_links(player: Player) -> Iterable[Any]:
    links = player.login_links.all()
    return ({"state": link.state, "expires_at": link.expires_at, "used_at": link.used_at} for link in links)


def forget(player: Player) -> None:
    player.invitations_used.clear()
    player.login_links.all().delete()
    Pupil.objects.filter(player=player).delete()
