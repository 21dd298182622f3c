"""Stored matches to records, and back."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial

import msgspec
from django.db import connection, transaction
from django.db.models import Prefetch, QuerySet
from django.utils import timezone

from games.engine.events import Ended
from games.engine.record import Contestant, Fairness, Record, origin_from
from games.matches import log
from games.matches.models import Event, Match, Seat
from games.pool import lanes
from games.replays.models import ImportedName
from games.replays.packed import Packed, is_short, json_lines

BATCH = 25
_JOINED = {
    "sqlite": "json_group_array(json_array(seq, at, type, json(data)))",
    "postgresql": "json_agg(json_build_array(seq, at, type, data))::text",
}


def with_seats(matches: QuerySet[Match]) -> QuerySet[Match]:
    return matches.prefetch_related(Prefetch("seats", Seat.objects.select_related("player")))


def heading_of(match: Match) -> Record:
    """The record without its entries."""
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
        entries=(),
    )


def pack(heading: Record) -> Packed:
    """It holds every card and the seed, so it is only for a match with `has_replay`."""
    return Packed(heading, *packed_log(heading.id))


def packed_log(match_id: str) -> tuple[int, str]:
    """The number of events, and all of them in one string. The database joins them, while the tables play on."""
    with connection.cursor() as cursor:
        query = f"SELECT count(*), {_JOINED[connection.vendor]} FROM {Event._meta.db_table} WHERE match_id = %s"
        cursor.execute(query, [match_id])
        events, text = cursor.fetchone()
    return events, text or "[]"


def lines_played_by(player_id: int) -> Iterator[bytes]:
    """Records, one a line, oldest first, a few at a time. No cursor stays open between batches."""
    seats = Seat.objects.filter(player=player_id, match__has_replay=True).order_by("pk")
    after = 0
    while batch := list(seats.filter(pk__gt=after).values_list("pk", "match")[:BATCH]):
        matches = with_seats(Match.objects.all()).in_bulk([match_id for _, match_id in batch])
        packed = [pack(heading_of(matches[match_id])) for _, match_id in batch]
        job = partial(json_lines, packed)
        yield job() if is_short(*packed) else lanes.current.get().replays.submit(job).result()
        after = batch[-1][0]


@transaction.atomic
def store(
    record: Record, *, imported: bool, listed: bool, private_until: datetime | None = None, rows: Sequence[log.Row] = ()
) -> Match:
    """A verified record as a finished, casual match with a new ID. Nobody sat at it, so nothing follows from it.

    Its tournament is left out: anybody can write one of this site's into a file. If its log comes as `rows`, of any
    match's ID, the record needs only its last entry.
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
    log.insert([(match.id, *row[1:]) for row in rows] or log.rows(match.id, record.entries))
    return match
