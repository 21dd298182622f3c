"""Django would start a thread for each request, and connect to SQLite in it: a fifth of what a page costs."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from asgiref.sync import ThreadSensitiveContext

from cardgames import database


class RequestThreads:
    """Keeps as many threads as have been needed at once, which the lanes bound."""

    def __init__(self) -> None:
        self._free: list[ThreadPoolExecutor] = []

    @asynccontextmanager
    async def borrow(self) -> AsyncIterator[None]:
        thread = self._free.pop() if self._free else ThreadPoolExecutor(1, "request", database.stay_connected)
        try:
            # Django's own, inside this one, does nothing.
            async with ThreadSensitiveContext(executor=thread):
                yield
        finally:
            self._free.append(thread)

    async def wait_until_idle(self) -> None:
        """A cancelled request runs on in its thread, which needs the loop: without it the process would never exit."""
        await asyncio.gather(*(asyncio.wrap_future(thread.submit(lambda: None)) for thread in self._free))
