import asyncio

from cardgames.socket_limits import SocketLimits
from tests.support.sockets import Socket


async def test_anonymous_sockets_are_limited_and_players_still_come_in(runtime, connect, ada):
    limits = runtime.socket_limits
    limits.anonymous.an_address = 1
    first = await connect("/socket/")
    await first.until("connected")
    assert await (await connect("/socket/")).closed() == 4008
    assert await (await connect("/projector/socket/", ada)).closed() == 4008
    await (await connect("/socket/", ada)).until("connected")
    limits.anonymous.an_address = limits.anonymous.held
    await first.disconnect(timeout=20)
    await (await connect("/socket/")).until("connected")


async def test_past_the_limit_on_all_sockets_a_client_is_told_to_try_again(runtime, connect, ada, bob):
    runtime.socket_limits.sockets.an_address = 1
    first = await connect("/socket/", ada)
    assert await (await connect("/socket/", bob)).closed() == 1013
    await first.disconnect(timeout=20)
    await (await connect("/socket/", bob)).until("connected")


async def test_few_handshakes_run_at_once_and_an_open_socket_holds_no_turn(monkeypatch):
    begun, may_open = asyncio.Queue(), asyncio.Semaphore(0)

    async def consumer(scope, receive, send):
        await receive()
        begun.put_nowait(scope["path"])
        await may_open.acquire()
        await receive()

    limits = SocketLimits(consumer)
    limits.handshakes.at_once, limits.handshakes.length = 2, 2
    monkeypatch.setattr("cardgames.asgi.application", limits)
    sockets = [Socket(f"/{number}", []) for number in range(5)]
    for socket in sockets:
        await socket.send_input({"type": "websocket.connect"})
    assert await sockets[4].closed() == 1013
    assert [begun.get_nowait() for _ in range(begun.qsize())] == ["/0", "/1"]
    await sockets[2].disconnect(timeout=20)
    may_open.release()
    assert await asyncio.wait_for(begun.get(), 20) == "/3"
    for _ in range(2):
        may_open.release()
    for socket in (*sockets[:2], sockets[3]):
        await socket.disconnect(timeout=20)
    assert limits.sockets.held == 0
