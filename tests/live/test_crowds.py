"""A crowd at one table costs the others little."""

import asyncio

from channels.db import database_sync_to_async

from games.lifecycle.start import take_seat
from games.live import pacer
from games.live.consumers import TableConsumer
from games.push import topics
from games.rules.speed.moves import Play
from tests.support.bots import until
from tests.support.matches import make_match


async def test_a_crowd_gets_every_frame_in_order_and_the_loop_turns_in_between():
    crowd, sending, batches = [[] for _ in range(500)], pacer.Pacer(), []
    for frame in "abc":
        for spectator in crowd:
            sending.send(spectator.append, frame)
    while (sent := sum(map(len, crowd))) < 1500:
        await asyncio.sleep(0)
        batches.append(sum(map(len, crowd)) - sent)
    assert crowd == [["a", "b", "c"]] * 500
    assert max(batches) == 11
    sending.send(crowd[0].append, "d")
    await asyncio.sleep(0)
    assert crowd[0][-1] == "d"


async def test_a_crowd_that_comes_and_goes_is_counted_in_few_frames(begin, connect, ada, monkeypatch):
    monkeypatch.setattr(topics, "CROWD", 2)
    table, bottom, _ = await begin(seed=5)
    path, frames, push = f"/matches/{table.terms.id}/socket/", [], TableConsumer.push
    player = await connect(path, ada)
    crowd = [await connect(path) for _ in range(40)]
    bottom.send(Play(0, ("QH",), "KH"))
    for socket in (player, crowd[0], crowd[-1]):
        await socket.until("40 watching")
    await until(lambda: not topics.current.get()._changed)

    monkeypatch.setattr(topics, "WAIT_A_FOLLOWER", 3600)
    monkeypatch.setattr(TableConsumer, "push", lambda self, text: frames.append(text) or push(self, text))
    for socket in crowd[1:]:
        await socket.disconnect()
    assert sum('id="spectators"' in frame for frame in frames) <= 4
    await player.until("1 watching")


async def test_each_newcomer_costs_the_others_no_frame(begin, connect, monkeypatch):
    monkeypatch.setattr(topics, "CROWD", 2)
    monkeypatch.setattr(topics, "WAIT_A_FOLLOWER", 3600)
    table, *_ = await begin()
    frames, push = [], TableConsumer.push
    monkeypatch.setattr(TableConsumer, "push", lambda self, text: frames.append(text) or push(self, text))
    for _ in range(30):
        await (await connect(f"/matches/{table.terms.id}/socket/")).until("status")
    # One for each of them, and the first few were told of each other.
    assert sum('id="spectators"' in frame for frame in frames) == 30 + 1 + 2


async def test_newcomers_share_a_read_of_the_log_unless_it_began_before_they_came(begin, registry, monkeypatch):
    table, *_ = await begin()
    reads, read, may_read = [], registry.store.read, asyncio.Event()

    async def held_read(*arguments):
        reads.append(arguments)
        await may_read.wait()
        return await read(*arguments)

    monkeypatch.setattr(registry.store, "read", held_read)
    early = [asyncio.create_task(table.caught_up()) for _ in range(20)]
    await until(lambda: reads)
    late = [asyncio.create_task(table.caught_up()) for _ in range(20)]
    await asyncio.sleep(0)
    early.pop().cancel(), late.pop(0).cancel()
    may_read.set()
    await asyncio.gather(*early, *late)
    assert len(reads) == 2


async def test_only_a_seated_players_socket_goes_ahead_of_the_crowd(begin, connect, ada):
    table, *_ = await begin()
    sockets = [await connect(f"/matches/{table.terms.id}/socket/", viewer) for viewer in (ada, None)]
    for socket in sockets:
        await socket.until("status")
    assert [socket.is_urgent for socket in sockets] == [True, False]


async def test_a_viewer_who_leaves_while_a_frame_goes_round_costs_nobody_that_frame(connect, ada, bob):
    match = await database_sync_to_async(make_match)(ada)
    first_tab, joiner, second_tab = [await connect(f"/matches/{match.id}/socket/", one) for one in (ada, bob, ada)]
    for socket in (first_tab, joiner, second_tab):
        await socket.until("status")
    await database_sync_to_async(take_seat)(match, bob)
    for tab in (first_tab, second_tab):
        assert 'data-move="ready"' in await tab.until("data-seated")
