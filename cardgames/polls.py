"""Programs ask again and again whether they have a match. One thread answers them all, in turn.

Django would give each request a thread and a connection of its own, which is most of its cost. Two hundred such threads
also crowd out the one that is pairing those programs, so that they go on asking.
"""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections, connection


class PollsInTurn:
    def __init__(self, application: Any) -> None:
        self.application, self._handler = application, ASGIHandler()
        # The same middleware, with no passing between threads.
        self._handler.load_middleware(is_async=False)
        self._thread = ThreadPoolExecutor(1, "polls", _stay_connected)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["method"] != "GET" or not scope["path"].startswith("/api/"):
            await self.application(scope, receive, send)
        else:
            response = await sync_to_async(self._answer, thread_sensitive=False, executor=self._thread)(scope)
            await self._handler.send_response(response, send)

    def _answer(self, scope: Any) -> Any:
        request, refusal = self._handler.create_request(scope, BytesIO())
        try:
            return refusal if request is None else self._handler.get_response(request)
        finally:
            close_old_connections()


def _stay_connected() -> None:
    """PostgreSQL has a pool instead."""
    if connection.vendor == "sqlite":
        connection.settings_dict = connection.settings_dict | {"CONN_MAX_AGE": None}
