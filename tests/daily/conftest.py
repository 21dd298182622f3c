from datetime import UTC, datetime

import pytest
from django.utils import timezone

from games.rules import puzzles
from tests.support.daily import stored_puzzle


@pytest.fixture(autouse=True)
def _no_search(monkeypatch):
    monkeypatch.setattr(puzzles, "find_puzzle", stored_puzzle)


@pytest.fixture(autouse=True)
def set_time(monkeypatch):
    """`set_time(day, hour, ...)` in March 2026, so that no test meets the real midnight. At first it is the 10th."""

    def set_time(day, *time):
        monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 3, day, *time or [12], tzinfo=UTC))

    # An event that a view adds counts from the match's creation by the real clock, which is then far ahead.
    monkeypatch.setattr(
        "games.lifecycle.operations.time", type("Clock", (), {"time": lambda: timezone.now().timestamp()})
    )
    set_time(10)
    return set_time
