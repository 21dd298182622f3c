"""A player's latest seats. Only so many are looked through, however many they have had."""

from django.db.models import QuerySet

from games.accounts.models import Player
from games.engine.game import AnyGame, Options
from games.matches.models import Seat

SEATS_FOR_OPTIONS = 50


def seats(player: Player, game: AnyGame, among: int) -> QuerySet[Seat]:
    """In matches of this game that had a deal of their own, the latest first."""
    latest = player.seats.order_by("-pk").values("pk")[:among]
    return Seat.objects.filter(pk__in=latest, match__game=game.name, match__origin__isnull=True).order_by("-pk")


def practice_options(player: Player | None, game: AnyGame) -> Options:
    """Those of their last match against a built-in bot, or else the standard rules with no clock."""
    if player:
        against_bots = seats(player, game, SEATS_FOR_OPTIONS).filter(match__seats__level__isnull=False)
        if chosen := against_bots.values_list("match__options", flat=True).first():
            return game.options(chosen)
    return game.options({"timed": False})
