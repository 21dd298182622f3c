"""A day counts for a player who has their first try at its deal, won or lost, or answers any puzzle on it."""

from datetime import date
from itertools import count

from games.accounts.models import Player
from games.daily import days, tries


def streak(player: Player, today: date) -> int:
    """Days in a row, up to today, or up to yesterday while today has yet to count."""
    tries.settle(player.first_tries.all())
    dealt = player.first_tries.filter(counted=True).values_list("deal", flat=True)
    played = {*dealt, *player.puzzle_answers.values_list("date", flat=True).distinct()}
    last = today if today in played else today - days.DAY
    return next(length for length in count() if last - length * days.DAY not in played)
