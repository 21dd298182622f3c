"""Programs ask again and again whether they have a match, so they are answered in turn.

Django gives each request a thread. Two hundred of those crowd out the one that is pairing the programs, which therefore
go on asking.
"""

import asyncio
from contextlib import AsyncExitStack
from typing import Any
from weakref import WeakKeyDictionary


class PollsInTurn:
    def __init__(self, application: Any) -> None:
        self.application = application
        self._turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        async with AsyncExitStack() as turn:

            async def end_turn_and_send(message: Any) -> None:
                # A client that is slow to read must hold up nobody.
                await turn.aclose()
                await send(message)

            if _is_poll(scope):
                await turn.enter_async_context(self._turns.setdefault(asyncio.get_running_loop(), asyncio.Lock()))
            await self.application(scope, receive, end_turn_and_send)


def _is_poll(scope: Any) -> bool:
    """One with a body is none, since its sender decides how long that takes to arrive."""
    if scope["method"] != "GET" or not scope["path"].startswith("/api/"):
        return False
    headers = dict(scope["headers"])
    return headers.get(b"content-length", b"0") == b"0" and b"transfer-encoding" not in headers
