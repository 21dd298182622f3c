"""No migration sees the rows that `loaddata` brings, so a dump from before levels had numbers gets them here."""

from importlib import import_module
from typing import Any

from django.db.models.signals import pre_save
from django.dispatch import receiver

from games.matches.models import Seat

NUMBERS = import_module("games.matches.migrations.0005_number_earlier_levels").NUMBERS


@receiver(pre_save, sender=Seat)
def number_level(instance: Seat, raw: bool, **kwargs: Any) -> None:
    # A dump lists matches before their seats.
    if raw and instance.is_bot and instance.player_id is None and not (instance.level or instance.match.imported):
        instance.level = NUMBERS.get(instance.match.game, {}).get(instance.label)
