"""Whom a correspondence match waits for, and until when. It is copied from the log, so that it can sleep unread."""

from datetime import datetime, timedelta

from django.utils import timezone

from games import hooks
from games.engine import clocks
from games.matches import log
from games.matches.models import Match
from games.push import pages
from games.push.consumers import player_topic


def note(match: Match) -> None:
    """Call it in the transaction that adds to the match's log."""
    state = log.current_state(match)
    running = clocks.running(state)
    wake_at = _earliest(match, running)
    awaited = []
    for seat in match.seats.all():
        due_at = _earliest(match, [clock for clock in running if seat.number in clock.seats])
        if seat.player_id is None:
            # A built-in bot moves only while its table is in memory.
            wake_at = timezone.now() if due_at else wake_at
        elif (seat.due_at, seat.corresponding) != (due_at, not state.result):
            seat.due_at, seat.corresponding = due_at, not state.result
            seat.save(update_fields=["due_at", "corresponding"])
            pages.nudge(player_topic(seat.player_id), "tables")
            awaited += [seat] if due_at else []
    Match.objects.filter(pk=match.pk).update(wake_at=wake_at)
    if awaited:
        hooks.call(hooks.SEATS_AWAITED, awaited)


def _earliest(match: Match, running: list[clocks.Clock]) -> datetime | None:
    return min((match.created_at + timedelta(milliseconds=clock.at) for clock in running), default=None)
