"""Sockets connected to the application in this process."""

import asyncio

from channels.db import database_sync_to_async
from channels.testing import WebsocketCommunicator

from cardgames import asgi
from games.push.connection import EXTENSION
from tests.support.pages import browser_of

logged_in = database_sync_to_async(browser_of)


class Socket(WebsocketCommunicator):
    """It offers what `serve` offers. Pings wait in `pings`, since answering them would add events to a match."""

    def __init__(self, path, headers):
        self.pings, self.is_urgent = asyncio.Queue(), False
        super().__init__(self._serve, path, headers)

    async def _serve(self, scope, receive, send):
        async def route(message):
            if message["type"] == "websocket.ping":
                await self.pings.put(message["bytes"])
            elif message["type"] == "websocket.urgent":
                self.is_urgent = True
            else:
                await send(message)

        await asgi.application(scope | {"extensions": {EXTENSION: {}}}, receive, route)

    async def answer_ping(self):
        await self.send_input({"type": "websocket.pong", "bytes": await asyncio.wait_for(self.pings.get(), 20)})

    async def closed(self):
        """Reads to the end, and returns the close code."""
        while (message := await self.receive_output(timeout=20))["type"] != "websocket.close":
            pass
        return message.get("code")


class Browser(Socket):
    def __init__(self, path, client=None, origin="http://localhost"):
        headers = [(b"host", b"localhost"), (b"origin", origin.encode())]
        if client:
            headers.append((b"cookie", f"sessionid={client.cookies['sessionid'].value}".encode()))
        super().__init__(path, headers)

    async def until(self, text):
        """Reads frames up to the first that holds the text, and returns that one."""
        while text not in (frame := await self.receive_from(timeout=20)):
            pass
        return frame
