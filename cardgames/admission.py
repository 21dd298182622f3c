"""Requests wait here for their turn with Django.

Django starts a thread for each request, without a cap, and every busy thread makes a move wait for the interpreter.
A turn covers only Django's work: the body is read before it, and the answer is sent after it.
"""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from typing import Any

from django.conf import settings
from django.http import HttpResponse

from cardgames import error_pages, static_files
from cardgames.fair_queue import admitted
from cardgames.proxies import client_address
from cardgames.quotas import MIB, Body, Quota
from cardgames.request_lanes import lane_of, new_lanes
from cardgames.request_threads import RequestThreads
from games.api.calls import error
from games.pool import waits

# What a request costs besides its body, so that those without one are bounded too.
OVERHEAD = 16 * 1024
# For a server that passes a body on as it comes. `serve` asks for a least rate before this.
BODY_WITHIN = 600.0
# A health check commits a row, and on SQLite no move is stored meanwhile.
BETWEEN_CHECKS = 0.1
RETRY = {"Retry-After": "5", "Cache-Control": "no-store"}

Messages = list[dict[str, Any]]


class Admission:
    def __init__(self, django: Any, note_bodies: Callable[[int], None]) -> None:
        self.django, self._note_bodies = django, note_bodies
        self.lanes, self.threads = new_lanes(), RequestThreads()
        self.bodies = Quota(in_all=256 * MIB, an_address=80 * MIB)
        self._check: asyncio.Future[Messages] | None = None
        self._next_check_at = 0.0

    def close(self) -> None:
        for lane in self.lanes.values():
            lane.close()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        encodings = dict(scope["headers"]).get(b"accept-encoding", b"").decode("latin-1")
        with ExitStack() as held:
            if file := static_files.answer(scope["method"], scope["path"], encodings):
                answer = _messages(file)
            elif scope["path"] == "/healthz":
                answer = await self._health()
            else:
                answer = await self._read_and_queue(scope, receive, send, held)
            for message in answer:
                await send(message)

    async def _read_and_queue(self, scope: Any, receive: Any, send: Any, held: ExitStack) -> Messages:
        address, body, more = client_address(scope), bytearray(), True
        if not self.bodies.hold(held, address, OVERHEAD):
            return self._busy(scope)
        counted, deadline = Body(self.bodies, held, address), asyncio.get_running_loop().time() + BODY_WITHIN
        while more:
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                return _messages(error(408, "too_slow", "This request took too long to arrive."))
            if message["type"] == "http.disconnect":
                return []
            part, more = message.get("body", b""), message.get("more_body", False)
            if len(body) + len(part) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
                return _messages(error(413, "too_large", "The body of this request is too large."))
            if not counted.grow(len(part)):
                return self._busy(scope)
            body += part
        answer = await self._queue(scope, address, body, receive, send)
        size = sum(len(message.get("body", b"")) for message in answer)
        self._note_bodies(len(body) + size)
        # An answer stays in memory until it has been read. That of a post must go out, since its work is done.
        has_room = self.bodies.hold(held, address, size)
        return answer if has_room or scope["method"] not in static_files.SAFE else self._busy(scope)

    async def _queue(self, scope: Any, address: str, body: bytearray, receive: Any, send: Any) -> Messages:
        left = asyncio.ensure_future(receive())
        # Anything else may change something, and is carried out even if its sender has gone.
        give_up = [left] if scope["method"] in static_files.SAFE else []
        awaited: waits.Awaited = {}
        waits.current.set(awaited)
        try:
            while True:
                waited = len(awaited)
                with self.lanes[lane_of(scope)].place(address) as ticket:
                    if not await admitted(ticket, *give_up):
                        return [] if left.done() else self._busy(scope)
                    answer = await self._run(scope, bytes(body), left, send)
                if len(awaited) == waited:
                    return answer
                # The view needs a worker, and is run again when that is done. Meanwhile it has no turn and no thread.
                done = asyncio.wrap_future([*awaited.values()][-1])
                await asyncio.wait([done, *give_up], return_when=asyncio.FIRST_COMPLETED)
                if not done.done():
                    return []
        finally:
            left.cancel()

    async def _run(self, scope: Any, body: bytes, left: asyncio.Future[Any], send: Any) -> Messages:
        """Returns the answer, so that a slow reader keeps no thread. A stream has to be sent as it is made."""
        arriving = [{"type": "http.request", "body": body}]
        answer: Messages = []
        streaming = False

        async def receive() -> Any:
            return arriving.pop() if arriving else await asyncio.shield(left)

        async def keep(message: Any) -> None:
            nonlocal streaming
            answer.append(message)
            if send and message.get("more_body") and not streaming:
                streaming = all(name.lower() != b"content-length" for name, _ in answer[0]["headers"])
            while streaming and answer:
                await send(answer.pop(0))

        async with self.threads.borrow():
            await self.django(scope, receive, keep)
        return answer

    async def _health(self) -> Messages:
        """Probes that arrive together share one check."""
        if self._check:
            return await asyncio.shield(self._check)
        loop = asyncio.get_running_loop()
        check: asyncio.Future[Messages] = loop.create_future()
        self._check = check
        try:
            await asyncio.sleep(self._next_check_at - loop.time())
            # Not the probe's own scope: one that is malformed must not fail the others.
            scope = {"type": "http", "method": "GET", "path": "/healthz", "headers": []}
            check.set_result(await self._run(scope, b"", loop.create_future(), None))
            return check.result()
        finally:
            check.cancel()
            self._check, self._next_check_at = None, loop.time() + BETWEEN_CHECKS

    def _busy(self, scope: Any) -> Messages:
        if scope["path"].startswith("/api/"):
            return _messages(error(503, "busy", "Too many requests are waiting. This one was not carried out.", RETRY))
        return self._busy_page

    @cached_property
    def _busy_page(self) -> Messages:
        return _messages(error_pages.busy(RETRY))


def _messages(response: HttpResponse) -> Messages:
    response["Content-Length"] = len(response.content)
    headers = [(name.encode(), value.encode("latin-1")) for name, value in response.items()]
    return [
        {"type": "http.response.start", "status": response.status_code, "headers": headers},
        {"type": "http.response.body", "body": response.content},
    ]
