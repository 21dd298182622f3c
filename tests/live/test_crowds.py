"""A crowd at one table costs the others little."""

import asyncio

from games.live import pacer
from games.live.consumers import TableConsumer
from games.push import topics
from games.rules.speed.moves import Play
from tests.support.bots import until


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
