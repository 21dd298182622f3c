"""Runs every tournament by the clock. It keeps nothing in memory, so any process may do any round."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta

from channels.db import database_sync_to_async
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F, Q
from django.utils import timezone

from games.engine import clocks
from games.lifecycle import operations
from games.matches.models import Match
from games.tournaments import notifications, rounds, scoring, services
from games.tournaments.models import Entrant, Pairing, Tournament
from games.tournaments.refusals import Refused

logger = logging.getLogger(__name__)

State = Tournament.State

EVERY = 1.0
# A tournament that no process has looked at for longer was held up by an outage.
OUTAGE = timedelta(seconds=3)
LONGEST_PAUSE = timedelta(minutes=5)
# How long a round robin waits past its start time for its third player, and any tournament for its Start button.
LATEST_START = timedelta(minutes=15)
NEVER_STARTED = timedelta(days=30)


async def tick() -> None:
    # A write may wait seconds for its turn, so not on the thread that every socket's reads share.
    await database_sync_to_async(run_all, thread_sensitive=False)()


def run_all() -> None:
    now = timezone.now()
    due = Q(starts_at__lte=now) | Q(starts_at=None, created_at__lte=now - NEVER_STARTED)
    for tournament in Tournament.objects.filter(Q(state=State.RUNNING) | Q(due, state=State.OPEN)):
        try:
            run(tournament)
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            logger.exception("Tournament %s failed", tournament.pk)


def run(tournament: Tournament) -> None:
    with transaction.atomic():
        tournament.lock()
        now = timezone.now()
        if tournament.state == State.OPEN:
            _start_if_due(tournament, now)
        elif tournament.state == State.RUNNING:
            _make_up_for_outage(tournament, now)
            _end_if_due(tournament, now)
    if tournament.is_pairing:
        rounds.pair_up(tournament, before_each=_note_service)


def _note_service() -> None:
    """A long round is no outage, for its own tournament or for those that wait their turn. It hides no real one."""
    now = timezone.now()
    served = Tournament.objects.filter(state=State.RUNNING, ticked_at__range=(now - OUTAGE, now - OUTAGE / 6))
    # One at a time, since two processes could lock several in different orders.
    for pk in list(served.values_list("pk", flat=True)):
        served.filter(pk=pk).update(ticked_at=now)


def _start_if_due(tournament: Tournament, now: datetime) -> None:
    if tournament.starts_at and tournament.starts_at <= now:
        if (tournament.repeats or tournament.first_start) and now - tournament.starts_at > LATEST_START:
            # The site was down at its usual hour, and nobody is waiting for it now.
            return services.end(tournament)
        with suppress(Refused):
            return services.start(tournament)
        # Counted from when it was first found short, since nobody can join during an outage.
        tournament.ticked_at = tournament.ticked_at or now
        tournament.save(update_fields=["ticked_at"])
        if now - tournament.ticked_at >= LATEST_START:
            services.end(tournament)
    elif not tournament.starts_at and now - tournament.created_at >= NEVER_STARTED:
        services.end(tournament)
    return None


def _make_up_for_outage(tournament: Tournament, now: datetime) -> None:
    """A system clock that is set, either way, is made up for too."""
    last, tournament.ticked_at = tournament.ticked_at or now, now
    gap = now - last
    if abs(gap) > OUTAGE:
        tournament.entrants.filter(match=None, since__lte=last + scoring.REST).update(since=F("since") + gap)
        if tournament.ends_at and not tournament.closing:
            tournament.ends_at += gap
        notifications.tell_everybody(tournament)
    if gap > OUTAGE:
        _pause_the_undealt(tournament)
    tournament.save(update_fields=["ticked_at", "ends_at"])


def _pause_the_undealt(tournament: Tournament) -> None:
    """A table sees an outage only by an overdue clock. One that took all but the last of a minute would forfeit."""
    undealt = Match.objects.filter(pk__in=tournament.entrants.values("match")).exclude(events__type="dealt")
    for match in undealt.order_by("pk"):
        operations.act(match, lambda state: clocks.pause(state) if state.paused_at is None else [])


def _end_if_due(tournament: Tournament, now: datetime) -> None:
    if tournament.rules.fixtures and not tournament.closing:
        _withdraw_the_long_paused(tournament, now)
        scoring.forfeit_fixtures(tournament)
        if not tournament.pairings.filter(first_points=None).exists():
            services.close(tournament, State.FINISHED)
    elif tournament.ends_at and tournament.ends_at <= now:
        services.end(tournament)
    if tournament.closing and not tournament.entrants.exclude(match=None).exists():
        services.close(tournament, State.FINISHED)


def _withdraw_the_long_paused(tournament: Tournament, now: datetime) -> None:
    for entrant in tournament.entrants.filter(status=Entrant.Status.PAUSED, match=None, since__lte=now - LONGEST_PAUSE):
        if Pairing.of(entrant.pk).filter(first_points=None).exists():
            entrant.status = Entrant.Status.WITHDRAWN
            entrant.save(update_fields=["status"])
