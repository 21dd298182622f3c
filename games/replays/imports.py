"""A player's own imports: each record is kept once, until they remove it."""

import json
from datetime import UTC, datetime, time, timedelta
from hashlib import sha256

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.accounts.models import Player
from games.engine.codec import entry_to_dict
from games.engine.openings import DailyOrigin
from games.engine.record import Record
from games.matches.models import Match
from games.replays.models import Upload
from games.replays.records import store


def uploaded_by(player: Player) -> QuerySet[Match]:
    return Match.objects.filter(upload__player=player, has_replay=True)


def keep(record: Record, player: Player) -> tuple[Match, bool]:
    """The player's import of this record, and whether it is new. One that a moderator took down stays down."""
    digest = _digest(record)
    # The second filter lets the database use the constraint's index.
    earlier = player.uploads.filter(digest=digest).exclude(digest="").select_related("match")
    if known := earlier.first():
        return known.match, False
    try:
        # A transaction for each record, since one for a whole file would lock out the matches being played.
        with transaction.atomic():
            # Unlisted: anybody can write any names and any result into a file.
            match = store(record, imported=True, listed=False, private_until=_private_until(record))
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
