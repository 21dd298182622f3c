"""A day's first-try wins, quickest first. It is counted afresh each time, so a void or a suspension shows at once."""

from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from games.accounts.models import Player
from games.daily import tries
from games.daily.models import FirstTry


class Place(NamedTuple):
    number: int
    """Equal times share one."""
    first_try: FirstTry


class Ranking:
    def __init__(self, day: date) -> None:
        self.day = day
        tries.settle(FirstTry.objects.filter(deal=day))

    def top(self, count: int) -> list[Place]:
        best = list(self._wins().select_related("player", "match").order_by("winning_ms", "pk")[:count])
        times = [each.winning_ms for each in best]
        return [Place(times.index(each.winning_ms) + 1, each) for each in best]

    def size(self) -> int:
        return self._wins().count()

    def place_of(self, first_try: FirstTry) -> Place | None:
        """For a guest, the place that it would have."""
        if first_try.winning_ms is None or first_try.match.voided or first_try.player.is_suspended:
            return None
        return Place(self._wins().filter(winning_ms__lt=first_try.winning_ms).count() + 1, first_try)

    def _wins(self) -> QuerySet[FirstTry]:
        wins = FirstTry.objects.filter(deal=self.day, winning_ms__isnull=False, match__voided=False)
        people = wins.filter(player__kind=Player.Kind.PERSON, player__is_active=True)
        return people.exclude(player__suspended_until__gt=timezone.now())
