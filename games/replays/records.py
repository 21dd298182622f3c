"""Stored matches to records, and back."""

from collections.abc import Iterator
from datetime import datetime

import msgspec
from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.utils import timezone

from games.engine.events import Ended
from games.engine.record import Contestant, Fairness, Record, origin_from
from games.matches import log
from games.matches.models import Match, Seat
from games.replays.models import ImportedName

BATCH = 25


def with_seats(matches: QuerySet[Match]) -> QuerySet[Match]:
    return matches.prefetch_related(Prefetch("seats", Seat.objects.select_related("player")))


def record_of(match: Match) -> Record:
    """It holds every card and the seed, so it is only for a match with `has_replay`."""
    game = match.rulebook
    first, second = (Contestant(seat.recorded_name, seat.is_bot) for seat in match.seats.all())
    return Record(
        id=match.id,
        game=game,
        rated=match.rated,
        options=game.options(match.options),
        players=(first, second),
        created_at=match.created_at,
        fairness=Fairness(match.commitment, match.seed) if match.commitment else None,
        origin=origin_from(match.origin),
        tournament=match.tournament,
        entries=tuple(log.read(match.id, game)),
    )


def played_by(player_id: int) -> Iterator[list[Record]]:
    """Oldest first, a few at a time. No cursor stays open between batches, so a slow download holds nothing."""
    seats = Seat.objects.filter(player=player_id, match__has_replay=True).order_by("pk")
    after = 0
    while batch := list(seats.filter(pk__gt=after).values_list("pk", "match")[:BATCH]):
        matches = with_seats(Match.objects.all()).in_bulk([match_id for _, match_id in batch])
        yield [record_of(matches[match_id]) for _, match_id in batch]
        after = batch[-1][0]


@transaction.atomic
def store(record: Record, *, imported: bool, listed: bool, private_until: datetime | None = None) -> Match:
    """A verified record as a finished, casual match with a new ID. Nobody sat at it, so nothing follows from it.

    Its tournament is left out: anybody can write one of this site's into a file.
    """
    ended = record.entries[-1].event
    assert isinstance(ended, Ended)
    match = Match.objects.create(
        game=record.game.name,
        rules=record.game.version,
        options=dict(record.options),
        correspondence="correspondence" in record.options,
        seed=record.fairness.seed if record.fairness else "",
        # A seed shows that the deal was its own, whatever else the file says.
        origin=None if record.fairness else msgspec.to_builtins(record.origin),
        created_at=record.created_at,
        listed=listed,
        private_until=private_until,
        imported=imported,
        status=Match.Status.ENDED,
        # The archive is in this order, and a date in a file could keep a match on top of it for ever.
        ended_at=timezone.now(),
        winner=ended.winner,
        reason=ended.reason,
        has_replay=True,
    )
    levels = {} if imported else {name: level for level, name in record.game.levels.items()}
    Seat.objects.bulk_create(
        Seat(match=match, number=number, label=player.name, level=levels.get(player.name), is_bot=player.bot)
        for number, player in enumerate(record.players)
    )
    if imported:
        ImportedName.objects.bulk_create(
            ImportedName(match=match, number=number, key=ImportedName.key_of(player.name))
            for number, player in enumerate(record.players)
        )
    log.insert(log.rows(match.id, record.entries))
    return match
