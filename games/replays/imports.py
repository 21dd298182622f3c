"""A player's own imports: each record is kept once, until they remove it."""

import json
from datetime import UTC, datetime, time, timedelta
from functools import partial
from hashlib import sha256
from io import BytesIO
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from msgspec.structs import replace

from games.accounts.models import Player
from games.engine.codec import entry_to_dict
from games.engine.openings import DailyOrigin
from games.engine.reading import read
from games.engine.record import Fault, Record
from games.matches import log
from games.matches.models import Match
from games.pool import lanes
from games.replays.models import Upload
from games.replays.records import store
from games.rules import find_game

# Bytes. A usual record, however it is laid out.
SHORT_FILE = 25_000


class Prepared(NamedTuple):
    """A verified record, with all the work on its log done."""

    record: Record
    """With only its last entry."""
    digest: str
    rows: list[log.Row]


class Refused(NamedTuple):
    fault: str
    number: int
    """Of the record."""
    alone: bool
    """Whether the file has no other."""


def uploaded_by(player: Player) -> QuerySet[Match]:
    return Match.objects.filter(upload__player=player, has_replay=True)


def prepare(record: Record) -> Prepared:
    return Prepared(replace(record, entries=record.entries[-1:]), _digest(record), log.rows("", record.entries))


def check(file: bytes) -> list[Prepared] | Refused:
    """Every record in the file, verified. A large file goes to the worker."""
    job = partial(_check, file)
    return job() if len(file) <= SHORT_FILE else lanes.current.get().replays.submit(job).result()


def _check(file: bytes) -> list[Prepared] | Refused:
    records: list[Prepared] = []
    outcomes = read(BytesIO(file), find_game)
    for outcome in outcomes:
        if isinstance(outcome, Fault):
            return Refused(str(outcome), len(records) + 1, alone=not records and next(outcomes, None) is None)
        records.append(prepare(outcome))
    return records


def keep(prepared: Prepared, player: Player) -> tuple[Match, bool]:
    """The player's import of this record, and whether it is new. One that a moderator took down stays down."""
    record, digest, rows = prepared
    # The second filter lets the database use the constraint's index.
    earlier = player.uploads.filter(digest=digest).exclude(digest="").select_related("match")
    if known := earlier.first():
        return known.match, False
    try:
        # A transaction for each record, since one for a whole file would lock out the matches being played.
        with transaction.atomic():
            # Unlisted: anybody can write any names and any result into a file.
            match = store(record, imported=True, listed=False, private_until=_private_until(record), rows=rows)
            Upload.objects.create(match=match, player=player, digest=digest)
    except IntegrityError:
        return earlier.get().match, False
    return match, True


@transaction.atomic
def remove(matches: QuerySet[Match]) -> None:
    """The rows stay, as a report may be about them. Without its digest, a record can be imported afresh."""
    Upload.objects.filter(match__in=matches).update(removed_at=timezone.now(), digest="")
    matches.update(has_replay=False)


def _private_until(record: Record) -> datetime | None:
    """A copy of today's deal must not give a friend the link that its match withholds."""
    today = timezone.now().astimezone(UTC).date()
    return datetime.combine(today + timedelta(days=1), time(), UTC) if record.origin == DailyOrigin(today) else None


def _digest(record: Record) -> str:
    """Of all that an import keeps, so not of `id`, `rated` or `tournament`. Stored digests depend on it as it is."""
    kept = [
        record.game.name,
        record.game.version,
        dict(record.options),
        record.fairness.seed if record.fairness else "",
        record.created_at.timestamp(),
        [[player.name, player.bot] for player in record.players],
        [entry_to_dict(entry) for entry in record.entries],
    ]
    return sha256(json.dumps(kept, sort_keys=True).encode()).hexdigest()
