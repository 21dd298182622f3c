"""One round of pairing: who is free, whom the format puts together, and their matches."""

import time
from collections.abc import Callable, Collection

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games.accounts.models import Block, lock_players
from games.lifecycle.start import start_match
from games.lobby import playing
from games.matches import seating
from games.push import presence
from games.push.consumers import player_topic
from games.rules import GAMES
from games.tournaments import entries, notifications
from games.tournaments.formats.base import Candidate, Field
from games.tournaments.models import Entrant, Pairing, Tournament

# A large start is spread over a few rounds, so that it holds up no other tournament.
MATCHES_A_ROUND = 40


def pair_up(tournament: Tournament, before_each: Callable[[], None] = lambda: None) -> None:
    """Any number of processes may do this at once. Each match has a transaction of its own, so moves go between."""
    free = {entrant.pk: entrant for entrant in _free(tournament).select_related("player")}
    if len(free) < 2:
        return
    for first, second in tournament.rules.pair(field_of(tournament, free.values()))[:MATCHES_A_ROUND]:
        before_each()
        began = time.monotonic()
        try:
            _seat(tournament, free[first], free[second])
        except seating.CannotSit:
            # One of them is at their limit of matches, and must not hold up the other.
            for player in (free[first].player, free[second].player):
                if not seating.may_sit(player):
                    entries.pause(tournament, player)
        _let_others_write(time.monotonic() - began)


def _let_others_write(held_for: float) -> None:
    """SQLite keeps no queue. A writer tries again after about half the time that it has waited, and 0.1 s at most."""
    if connection.vendor == "sqlite":
        time.sleep(min(held_for / 2, 0.1))


def field_of(tournament: Tournament, free: Collection[Entrant]) -> Field:
    now, by_player = timezone.now(), {entrant.player_id: entrant.pk for entrant in free}
    people = {entrant.player_id for entrant in free if not entrant.player.is_bot}
    away = {player_id for player_id in people if not presence.members(player_topic(player_id))}
    away |= {found.player_id for found in playing.among(people - away) if not found.against_built_in_bot}
    blocks = Block.pairs_with(by_player)
    fixtures = tournament.pairings.filter(match=None, first_points=None).order_by("pk").values_list("first", "second")
    return Field(
        free=[
            Candidate(
                entrant.pk,
                entrant.points,
                entrant.wins,
                waited=(now - entrant.since).total_seconds(),
                last_opponent=entrant.last_opponent_id,
                is_here=entrant.player_id not in away,
            )
            for entrant in free
        ],
        busy=tournament.entrants.filter(status=Entrant.Status.ACTIVE).count() - len(free),
        blocks={frozenset(by_player[one] for one in block) for block in blocks if by_player.keys() >= set(block)},
        fixtures=list(fixtures) if tournament.rules.fixtures else (),
    )


def _free(tournament: Tournament) -> QuerySet[Entrant]:
    """A program may play in several tournaments at once. A person has one match at a time."""
    elsewhere = Entrant.objects.filter(player=OuterRef("player"), match__isnull=False).exclude(player__kind="bot")
    ready = tournament.entrants.filter(status=Entrant.Status.ACTIVE, match=None, since__lte=timezone.now())
    return ready.exclude(Exists(elsewhere)).order_by("pk")


@transaction.atomic
def _seat(tournament: Tournament, first: Entrant, second: Entrant) -> None:
    """Unless anything has happened to either since they were read."""
    tournament.lock()
    lock_players(first.player_id, second.player_id)
    still_free = _free(tournament).filter(pk__in=(first.pk, second.pk)).values_list("pk", "since")
    if not tournament.is_pairing or dict(still_free) != {first.pk: first.since, second.pk: second.since}:
        return
    match = start_match(
        GAMES[tournament.game],
        tournament.options,
        first.player,
        second.player,
        listed=tournament.listed,
        rated=tournament.rated,
        tournament=tournament.pk,
        has_chat=tournament.has_chat and second.player_id not in Block.estranged_from(first.player_id),
    )
    if not Pairing.objects.filter(first=first, second=second, match=None, first_points=None).update(match=match):
        tournament.pairings.create(first=first, second=second, match=match)
    for entrant, other in sorted(((first, second), (second, first)), key=lambda both: both[0].pk):
        Entrant.objects.filter(pk=entrant.pk).update(match=match, last_opponent=other)
    notifications.tell_players(first.player_id, second.player_id)
