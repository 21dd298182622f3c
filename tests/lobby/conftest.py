from datetime import timedelta

import pytest
from django.utils import timezone

from games.lobby import hosts
from games.push import topics


@pytest.fixture
def present(runtime):
    """`present(room, member)` stands in for an open socket, and returns a way to close it."""

    def present(room, member="socket"):
        runtime.presence.enter(room, str(member))
        return lambda: runtime.presence.leave(room, str(member))

    return present


@pytest.fixture
def later(monkeypatch):
    """`later(minutes=6)` moves the clock on. With `stepped`, the system clock is set and no time passes."""

    def later(stepped=False, **span):
        now, monotonic = timezone.now, hosts.monotonic
        if not stepped:
            monkeypatch.setattr(hosts, "monotonic", lambda: monotonic() + timedelta(**span).total_seconds())
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**span))

    return later


@pytest.fixture
def told(monkeypatch):
    """What has been published, as (topic, frame)."""
    frames = []
    monkeypatch.setattr(topics, "publish", lambda topic, message: frames.append((topic, getattr(message, "text", ""))))
    return frames
