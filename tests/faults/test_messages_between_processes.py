"""The bridge, presence and the sweep, with the other processes played by hand."""

import time
from collections import Counter
from datetime import UTC, datetime

import pytest
from channels.db import database_sync_to_async as sync

from games.live import hall as halls
from games.matches.models import Event, Match
from games.push import bridge, presence
from tests.support.matches import make_match


@pytest.fixture
async def end():
    heard = []
    end = bridge.Bridge(lambda topic, message: heard.append(topic))
    end.heard = heard
    return end


def envelope(number, *topics, orders=None):
    return {"from": "other", "number": number, "batch": [(topic, {}) for topic in topics], "orders": orders}


async def test_a_gap_in_the_numbers_is_announced(end):
    for number in (7, 8, 10):
        end.open(envelope(number, f"topic {number}"))
    assert end.heard == ["topic 7", "topic 8", "topic 10", bridge.MISSED]


async def test_a_repeated_order_is_obeyed_once_and_one_from_before_our_start_never(end):
    orders = {"a": (("new", {}), 0), "b": (("old", {}), 500)}
    for number, carried in enumerate([orders, None, orders, {}], 1):
        end.open(envelope(number, orders=carried))
    assert end.heard == ["new"]


async def test_an_order_is_obeyed_after_the_system_clock_is_set_back(end, monkeypatch):
    async def send(envelope):
        end.open(envelope | {"from": "other"})

    other = bridge.Bridge(None)
    monkeypatch.setattr(bridge, "_send", send)
    monkeypatch.setattr(time, "time", lambda real=time.time: real() - 120)
    other.post("suspended", {"close": 4003})
    await other.flush()
    assert end.heard == ["suspended"]


async def test_an_order_that_could_not_be_sent_goes_with_the_next(end, monkeypatch):
    sent = []

    async def send(envelope):
        sent.append(envelope)
        raise ConnectionError

    monkeypatch.setattr(bridge, "_send", send)
    for topic in ("first", "second"):
        end.post(topic, {"close": 4001})
        await end.flush()
    assert [topic for (topic, _), _ in sent[-1]["orders"].values()] == ["first", "second"]


@pytest.mark.parametrize(("cut_off", "left"), [(False, {}), (True, {"ada": 2})])
def test_a_silent_process_is_forgotten_unless_the_silence_is_ours(monkeypatch, cut_off, left):
    monkeypatch.setattr(presence, "_rosters", {bridge.PROCESS: {}})
    monkeypatch.setattr(presence, "_heard_at", {})
    monkeypatch.setattr(bridge, "is_down", lambda: cut_off)
    presence._hear({"process": "other", "roster": {"room": {"ada": 1}}})
    presence._hear({"process": "other", "room": "room", "member": "ada", "count": 2})
    assert presence.members("room") == Counter(ada=2)
    presence._heard_at["other"] -= presence.FORGET_AFTER + 1
    presence._forget_the_dead()
    assert presence.members("room") == left


async def test_a_match_that_cannot_be_loaded_does_not_stop_the_sweep(hall, ada):
    broken, *others = [await sync(make_match)(ada, "easy") for _ in range(4)]
    await Event.objects.acreate(match=broken, seq=2, at=0, type="played", data={})
    await hall.clock.advance(5_000)
    await hall.sweep()
    assert all(hall.tables[match.id].state.seated for match in others)
    await broken.arefresh_from_db()
    assert broken.wake_at.timestamp() * 1000 == pytest.approx(hall.clock.now() + halls.RETRY_AFTER, abs=1)


async def test_a_process_keeps_putting_off_the_takeover_of_its_matches(hall, ada, monkeypatch):
    match = await sync(make_match)(ada, "easy")
    table = await hall.table(match.id)
    monkeypatch.setattr(halls, "KEEP_WITHIN", 10**9)
    monkeypatch.setattr(bridge, "is_shared", lambda: True)
    monkeypatch.setattr(bridge, "send", lambda topic, message: None)
    for _ in range(10):
        await hall.sweep()
        await hall.clock.advance(2_000)
        now = datetime.fromtimestamp(hall.clock.now() / 1000, UTC)
        assert await Match.objects.filter(wake_at__gt=now).aexists()
    assert hall.tables == {match.id: table}
