"""When a recurring tournament comes round again."""

from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

STEPS = {"daily": timedelta(days=1), "weekly": timedelta(weeks=1)}


def next_start(first: datetime, repeats: str, time_zone: str, after: datetime) -> datetime:
    """Counted from the first of the series, so an hour that the clocks skip moves one occurrence and not the rest."""
    step = STEPS[repeats]
    # Adding to a time in a zone keeps what the clock on the wall says.
    start = first.astimezone(_zone(time_zone)) + step * max((after - first) // step - 1, 1)
    while start.astimezone(UTC) <= after:
        start += step
    return start.astimezone(UTC)


def _zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError):
        # The database may have moved to a machine that knows fewer zones.
        return UTC
