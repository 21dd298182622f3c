"""How many sockets may be open, and how many may be opening."""

import asyncio
from contextlib import ExitStack
from functools import partial
from typing import Any

from cardgames.fair_queue import FairQueue, admitted
from cardgames.proxies import client_address
from cardgames.quotas import Quota
from games.push.connection import EXTENSION, Close
from games.push.consumers import COUNT_AS_ANONYMOUS


class SocketLimits:
    def __init__(self, application: Any) -> None:
        self.application = application
        # A guest's account costs nothing, so a limit for each account is not enough.
        self.sockets = Quota(in_all=12_000, an_address=3000)
        self.anonymous = Quota(in_all=4000, an_address=600)
        # Handshakes read the database on the thread that also loads tables, and must not bury those reads.
        self.handshakes = FairQueue(at_once=32, head_start=0, length=6000, an_address=2000)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        address, connect, calls = client_address(scope), await receive(), 0

        async def receive_in_order() -> Any:
            nonlocal calls
            calls += 1
            if calls == 1:
                return connect
            if calls == 2:
                # The consumer asks for more once it has read all that opening takes.
                turn.close()
                return await following
            return await receive()

        with ExitStack() as held, ExitStack() as turn:
            if not self.sockets.hold(held, address):
                return await _try_again_later(scope, send)
            following = asyncio.ensure_future(receive())
            held.callback(following.cancel)
            if not await admitted(turn.enter_context(self.handshakes.place(address)), following):
                return None if following.done() else await _try_again_later(scope, send)
            scope = scope | {COUNT_AS_ANONYMOUS: partial(self.anonymous.hold, held, address)}
            await self.application(scope, receive_in_order, send)
        return None


async def _try_again_later(scope: Any, send: Any) -> None:
    """Accepted first, since a refused handshake has no close code, and tells a program that its token is bad."""
    await send({"type": "websocket.accept"})
    shift = 0 if EXTENSION in (scope.get("extensions") or {}) else 3000
    await send({"type": "websocket.close", "code": Close.TRY_AGAIN_LATER + shift})
