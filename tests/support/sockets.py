"""A browser's socket, connected to the application in this process."""

from channels.db import database_sync_to_async
from channels.testing import WebsocketCommunicator
from django.test import Client

from cardgames import asgi


@database_sync_to_async
def logged_in(player):
    client = Client()
    client.force_login(player)
    return client


class Browser(WebsocketCommunicator):
    def __init__(self, path, client=None, origin="http://localhost"):
        headers = [(b"host", b"localhost"), (b"origin", origin.encode())]
        if client:
            headers.append((b"cookie", f"sessionid={client.cookies['sessionid'].value}".encode()))
        super().__init__(asgi.application, path, headers)

    async def until(self, text):
        """Reads frames up to the first that holds the text, and returns that one."""
        while text not in (frame := await self.receive_from(timeout=20)):
            pass
        return frame

    async def closed(self):
        """Reads to the end, and returns the close code."""
        while (message := await self.receive_output(timeout=20))["type"] != "websocket.close":
            pass
        return message.get("code")
