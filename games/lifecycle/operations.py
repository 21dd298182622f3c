"""Adding to a match's log from a view or a command, and the ways to end a match from there."""

import time
from collections.abc import Callable, Sequence

from django.db import IntegrityError, transaction

from games.accounts.models import Player
from games.engine import referee
from games.engine.events import ABANDONED, STOPPED, Ended, Entry, Event
from games.engine.state import MatchState, stamp
from games.lifecycle.finish import finish_match
from games.matches import log, seating, waits
from games.matches.models import Match
from games.matches.terms import terms_of
from games.push import topics

_ATTEMPTS = 20


def append(match_id: str, entries: Sequence[Entry]) -> None:
    """Raises IntegrityError if somebody else has appended first. The caller's transaction survives that."""
    if isinstance(entries[-1].event, Ended):
        finish_match(match_id, entries)
    else:
        with transaction.atomic():
            log.insert(log.rows(match_id, entries))
            if match := Match.objects.filter(pk=match_id, correspondence=True).first():
                waits.note(match)


def act(match: Match, decide: Callable[[MatchState], Sequence[Event]]) -> bool:
    """Append what is decided, and tell the table. False if the match has ended or nothing was decided."""
    attempts = _ATTEMPTS
    while True:
        state = log.current_state(match)
        now = round((time.time() - match.created_at.timestamp()) * 1000)
        entries = [] if state.result else stamp(state, decide(state), now)
        if not entries:
            return False
        try:
            append(match.id, entries)
        except IntegrityError:
            if not (attempts := attempts - 1):
                raise
        else:
            topics.publish(log.topic(match.id), log.as_message(entries))
            return True


def stop(match: Match) -> bool:
    return act(match, lambda state: [STOPPED])


def resign(match: Match, player_id: int) -> bool:
    seat = terms_of(match).seat_of(player_id)
    return seat is not None and act(match, lambda state: referee.resignation(state, seat))


def cancel(match: Match) -> bool:
    """False if somebody sat down first."""
    return act(match, lambda state: [] if state.seated else [ABANDONED])


def cancel_between(one: Player, other: Player) -> None:
    """Every challenge and rematch offer from either to the other. The caller has locked both."""
    for match in (*seating.reserved_offers(one, other), *seating.reserved_offers(other, one)):
        cancel(match)


def leave_every_table(*players: Player) -> None:
    """Resigns what has been dealt. The rest, and challenges to the players, are abandoned through nobody's fault."""
    unfinished = (Match.Status.OPEN, Match.Status.RUNNING)
    leavers = {match.pk: player for player in players for match in seating.sitting_at(player, *unfinished)}
    # In one order, so that two such transactions cannot deadlock.
    for match in Match.objects.filter(pk__in=leavers).order_by("pk"):
        # In a tournament that would cost the opponent their points.
        if match.tournament or not act(match, lambda state: [ABANDONED] if state.board is None else []):
            resign(match, leavers[match.pk].pk)
    for player in players:
        for match in Match.objects.filter(invited=player, status=Match.Status.OPEN):
            cancel(match)
