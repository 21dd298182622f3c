"""A queue that lets one request in at a time, and in which addresses take turns."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

Ticket = asyncio.Future[bool]


class FairQueue:
    """A request that has run for `head_start` seconds holds up the next no longer, while fewer than `at_once` run."""

    def __init__(self, *, at_once: int, head_start: float, length: int, an_address: int) -> None:
        self.at_once, self.head_start, self.length, self.an_address = at_once, head_start, length, an_address
        self.waiting = self.refused = 0
        # The address whose turn is next comes first. A line is a dict, so that a ticket can leave from its middle.
        self._lines: dict[str, dict[Ticket, None]] = {}
        self._running: set[Ticket] = set()
        self._ahead: tuple[Ticket, asyncio.TimerHandle] | None = None
        self._closed = False

    @contextmanager
    def place(self, address: str) -> Iterator[Ticket]:
        """The ticket becomes True when its turn comes, or False if it is refused. The turn ends with the block."""
        ticket: Ticket = asyncio.get_running_loop().create_future()
        if self._closed or self.waiting >= self.length or len(self._lines.get(address, ())) >= self.an_address:
            self.refused += 1
            ticket.set_result(False)
        else:
            self._lines.setdefault(address, {})[ticket] = None
            self.waiting += 1
            self._admit()
        try:
            yield ticket
        finally:
            self._leave(address, ticket)

    def close(self) -> None:
        """Refuse all who wait, and all who come."""
        self._closed = True
        while self._lines:
            self._next().set_result(False)

    def _leave(self, address: str, ticket: Ticket) -> None:
        if ticket in (line := self._lines.get(address, {})):
            del line[ticket]
            self.waiting -= 1
            if not line:
                del self._lines[address]
        self._running.discard(ticket)
        self._end_head_start() if self._ahead and self._ahead[0] is ticket else self._admit()

    def _end_head_start(self) -> None:
        if self._ahead:
            self._ahead[1].cancel()
        self._ahead = None
        self._admit()

    def _admit(self) -> None:
        while self._lines and not self._ahead and len(self._running) < self.at_once:
            ticket = self._next()
            self._running.add(ticket)
            if self.head_start:
                self._ahead = ticket, ticket.get_loop().call_later(self.head_start, self._end_head_start)
            ticket.set_result(True)

    def _next(self) -> Ticket:
        address = next(iter(self._lines))
        line = self._lines.pop(address)
        del line[ticket := next(iter(line))]
        if line:
            self._lines[address] = line
        self.waiting -= 1
        return ticket


async def admitted(ticket: Ticket, *give_up: asyncio.Future[Any]) -> bool:
    """Never await a ticket itself: cancelling the task would cancel it while the queue still holds it."""
    if not ticket.done():
        await asyncio.wait([ticket, *give_up], return_when=asyncio.FIRST_COMPLETED)
    return ticket.done() and ticket.result()
