"""The same fairness on real sockets: a proxy delays each player, and they race for one pile."""

import asyncio
import statistics
from functools import partial

from tests.bench.load.fairness import FAR, NEAR

RACES = 20
REACTION, QUICKER_BY = 0.3, 0.03
# With this seed, both plays fit the left pile and neither fits the other.
SEED = 5
PLAYS = [{"type": "play", "pile": 0, "cards": [card], "onto": "KH"} for card in ("QH", "AH")]


async def delaying_proxy(port, round_trip):
    """A server on loopback that passes everything on to that port, half the round trip late in each direction."""

    async def pipe(reader, writer):
        later = partial(asyncio.get_running_loop().call_later, round_trip / 2000)
        while data := await reader.read(65536):
            later(writer.write, data)
        later(writer.close)

    async def connect(reader, writer):
        onward_reader, onward_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(pipe(reader, onward_writer), pipe(onward_reader, writer), return_exceptions=True)

    return await asyncio.start_server(connect, "127.0.0.1", 0)


async def react(player, seconds):
    while not player.playing:  # noqa: ASYNC110
        await asyncio.sleep(0.001)
    player.shown = asyncio.get_running_loop().create_future()
    await asyncio.sleep(seconds)
    await player.send(PLAYS[player.seat])
    await player.shown


async def quicker_one_wins(site, match, ports, quicker, start_after):
    await asyncio.sleep(start_after)
    players = await site.sit(match, ports)
    await site.say_ready(players)
    await asyncio.gather(*(react(player, REACTION - QUICKER_BY * (player.seat == quicker)) for player in players))
    for player in players:
        await player.close()
    return players[0].tops[0] == PLAYS[quicker]["cards"][0]


async def measure(site):
    proxies = [await delaying_proxy(site.servers[0].port, round_trip) for round_trip in (NEAR, FAR)]
    ports = [proxy.sockets[0].getsockname()[1] for proxy in proxies]
    matches = site.prepare(2 * RACES, SEED)
    async with asyncio.timeout(120):
        won = await asyncio.gather(*(quicker_one_wins(site, m, ports, n % 2, n / 4) for n, m in enumerate(matches)))
    await asyncio.sleep(0.5)
    pings = [
        event for match_id, _ in matches for event in site.servers[0].events(match_id) if event["type"] == "pinged"
    ]
    near, far = (statistics.median(ping["ms"] for ping in pings if ping["seat"] == seat) for seat in (0, 1))
    return {
        "proxy_near_ping_ms": near,
        "proxy_far_ping_ms": far,
        "proxy_near_wins_when_quicker": sum(won[0::2]) / RACES,
        "proxy_far_wins_when_quicker": sum(won[1::2]) / RACES,
    }
