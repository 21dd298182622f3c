"""Playing the day's deal: the first try, which counts, and practice."""

from datetime import date, timedelta

from django.db import transaction
from django.db.models import QuerySet

from games.accounts.models import Player, lock_players
from games.daily import days, deals
from games.daily.choosing import GAME
from games.daily.models import Deal, FirstTry
from games.lifecycle.start import start_match
from games.matches import seating
from games.matches.models import Match
from games.ratings.results import winning_ms

# As against any built-in bot, no clock moves for the player. Dawdling costs time in the ranking anyway.
OPTIONS = {"timed": False}


def play(player: Player) -> Match:
    """A new match, or the one that is unfinished: a second at once could scout for the first. Raises CannotSit."""
    return _sit_down(player, deals.deal_of(days.today()))


@transaction.atomic
def _sit_down(player: Player, deal: Deal) -> Match:
    lock_players(player.pk)
    if match := unfinished(player, deal.date):
        return match
    first = first_try(player, deal.date)
    opening, midnight = deals.opening_of(deal), days.end_of(deal.date)
    match = start_match(GAME, OPTIONS, player, deal.level, listed=False, opening=opening, private_until=midnight)
    if not (first and first.counted):
        FirstTry.objects.update_or_create(player=player, deal=deal, defaults={"match": match, "counted": None})
    return match


def unfinished(player: Player, day: date) -> Match | None:
    running = seating.live_at(player, Match.Status.RUNNING)
    return next((match for match in running if match.origin == {"kind": "daily", "date": day.isoformat()}), None)


def first_try(player: Player, day: date) -> FirstTry | None:
    tries = player.first_tries.filter(deal=day)
    settle(tries)
    return tries.select_related("match", "player").first()


def settle(tries: QuerySet[FirstTry]) -> None:
    """Notes how these ended. Every reader calls it first: a follow-up would come too late for the result panel."""
    for each in tries.filter(counted=None, match__status=Match.Status.ENDED).select_related("match"):
        match = each.match
        dealt_at = match.events.filter(type="dealt").values_list("at", flat=True).first()
        # From midnight, anybody may read the cards in a replay.
        counted = dealt_at is not None and match.created_at + timedelta(milliseconds=dealt_at) < days.end_of(
            each.deal_id
        )
        time = winning_ms(match) if counted and match.winner == match.host_seat else None
        FirstTry.objects.filter(match=match).update(counted=counted, winning_ms=time)
