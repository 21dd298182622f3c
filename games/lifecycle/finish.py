"""The one way in which a match ends."""

import logging
from collections.abc import Sequence

from django.db import transaction
from django.db.models import prefetch_related_objects
from django.utils import timezone

from games import hooks
from games.engine.events import ABANDONED, Ended, Entry
from games.lifecycle import followups
from games.matches import blame, log, waits
from games.matches.models import Match
from games.ratings import results

logger = logging.getLogger(__name__)


@transaction.atomic
def finish_match(match_id: str, entries: Sequence[Entry]) -> None:
    """Store the last entries, and all that stands or falls with them. Raises IntegrityError if others came first."""
    ended = entries[-1].event
    assert isinstance(ended, Ended)
    log.insert(log.rows(match_id, entries))

    match = Match.objects.get(pk=match_id)
    match.status, match.ended_at, match.wake_at = Match.Status.ENDED, timezone.now(), None
    match.winner, match.reason = ended.winner, ended.reason
    # Only these two can come before the deal. Every table waits for an ending, so it asks no more than it must.
    match.has_replay = ended.reason not in results.UNDECIDED or match.events.filter(type="dealt").exists()
    match.save(update_fields=["status", "ended_at", "wake_at", "winner", "reason", "has_replay"])
    if match.correspondence:
        waits.note(match)

    if ended == ABANDONED and not match.has_replay and not match.tournament:
        at_fault = blame.aborted_by(match.blank_state(), log.read(match_id, match.rulebook))
        if match.seats.filter(number__in=at_fault).update(aborted=True):
            followups.schedule(match, "cooldown", "aborting")
    prefetch_related_objects([match], "seats")
    if match.has_replay:
        results.count(match)
        if not all(seat.is_bot for seat in match.seats.all()):
            # Cards that may be known say nothing about cheating.
            followups.schedule(match, *(() if match.origin else ("samples",)), "review")
    if match.tournament:
        hooks.call(hooks.TOURNAMENT_MATCH_ENDING, match)

    # Robust, or a fault in a page's refresh would pass for a failed write.
    transaction.on_commit(lambda: _announce(match), robust=True)


def _announce(match: Match) -> None:
    logger.info("Match %s ended: %s, winner %s", match.id, match.reason, match.winner)
    if match.has_replay:
        results.refresh_pages(match)
    hooks.call(hooks.MATCH_ENDED, match)
