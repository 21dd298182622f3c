"""A crowd at one table costs the others little."""

import asyncio

from games.live import pacer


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
