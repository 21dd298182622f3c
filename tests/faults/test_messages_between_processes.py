"""The cluster, presence and the sweep, with the other processes played by hand."""

import time
from collections import Counter
from datetime import UTC, datetime

import msgspec
import pytest
from channels.db import database_sync_to_async as sync

from games.live.registry import RETRY_AFTER
from games.matches.models import Event, Match
from games.push import cluster, presence
from games.push.cluster import Cluster, Envelope
from games.push.messages import Changed, CloseSockets, Frame, Roster, RosterChange
from tests.support.matches import make_match


@pytest.fixture
def end():
    heard = []
    end = Cluster(lambda topic, message: heard.append(topic))
    end.heard, end.running = heard, True
    return end


def envelope(number, *topics, orders=None):
    return Envelope("other", [(topic, Changed()) for topic in topics], number, orders)


def test_a_message_arrives_with_its_type():
    sent = Envelope(
        "other", [("a", Frame("<p>", frozenset({1}))), ("b", Changed())], 1, {"k": ("c", CloseSockets(4001), 0.5)}
    )
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(sent), type=Envelope) == sent


def test_a_gap_in_the_numbers_is_announced(end):
    for number in (7, 8, 10):
        end.receive(envelope(number, f"topic {number}"))
    assert end.heard == ["topic 7", "topic 8", "topic 10", cluster.MISSED]


def test_a_repeated_order_is_obeyed_once_and_one_from_before_our_start_never(end):
    orders = {"a": ("new", CloseSockets(4001), 0), "b": ("old", CloseSockets(4001), 500)}
    for number, carried in enumerate([orders, None, orders, {}], 1):
        end.receive(envelope(number, orders=carried))
    assert end.heard == ["new"]


async def test_an_order_is_obeyed_after_the_system_clock_is_set_back(end, monkeypatch):
    async def send(envelopes):
        end.receive(envelopes[cluster.GROUP])

    other = Cluster(None)
    other.running = True
    monkeypatch.setattr(cluster, "_send", send)
    monkeypatch.setattr(time, "time", lambda real=time.time: real() - 120)
    other.send("suspended", CloseSockets(4003))
    await other.flush()
    assert end.heard == ["suspended"]


async def test_an_order_that_could_not_be_sent_goes_with_the_next(end, monkeypatch):
    sent = []

    async def send(envelopes):
        sent.append(envelopes[cluster.GROUP])
        raise ConnectionError

    monkeypatch.setattr(cluster, "_send", send)
    for topic in ("first", "second"):
        end.send(topic, CloseSockets(4001))
        await end.flush()
    assert [topic for topic, _, _ in sent[-1].orders.values()] == ["first", "second"]


@pytest.mark.parametrize(("cut_off", "left"), [(False, {}), (True, {"ada": 2})])
def test_a_silent_process_is_forgotten_unless_the_silence_is_ours(runtime, monkeypatch, cut_off, left):
    monkeypatch.setattr(Cluster, "is_down", cut_off)
    runtime.presence.receive(Roster("other", {"room": {"ada": 1}}, 1))
    runtime.presence.receive(RosterChange("other", "room", "ada", 2, 2))
    assert presence.members("room") == Counter(ada=2)
    monkeypatch.setattr(presence, "FORGET_AFTER", -1)
    runtime.presence.forget_silent_processes()
    assert presence.members("room") == left


async def test_a_match_that_cannot_be_loaded_does_not_stop_the_sweep(registry, ada):
    broken, *others = [await sync(make_match)(ada, "easy") for _ in range(4)]
    await Event.objects.acreate(match=broken, seq=2, at=0, type="played", data={})
    await registry.clock.advance(5_000)
    await registry.sweep()
    assert all(registry.tables[match.id].state.seated for match in others)
    await broken.arefresh_from_db()
    assert broken.wake_at.timestamp() * 1000 == pytest.approx(registry.clock.now() + RETRY_AFTER, abs=1)


async def test_a_process_keeps_putting_off_the_takeover_of_its_matches(registry, ada, monkeypatch):
    match = await sync(make_match)(ada, "easy")
    table = await registry.table(match.id)
    monkeypatch.setattr("games.live.registry.KEEP_WITHIN", 10**9)
    monkeypatch.setattr(cluster, "is_shared", lambda: True)
    for _ in range(10):
        await registry.sweep()
        await registry.clock.advance(2_000)
        now = datetime.fromtimestamp(registry.clock.now() / 1000, UTC)
        assert await Match.objects.filter(wake_at__gt=now).aexists()
    assert registry.tables == {match.id: table}
