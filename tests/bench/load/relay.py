"""The floor: a stock Channels consumer that does nothing but pass 1.5 KB to both sockets of a match."""

from collections import defaultdict

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

settings.configure()

FRAME = "x" * 1500
rooms = defaultdict(list)


class Relay(AsyncWebsocketConsumer):
    async def connect(self):
        await self.accept()
        rooms[self.scope["path"]].append(self)

    async def receive(self, text_data=None, bytes_data=None):
        for socket in rooms[self.scope["path"]]:
            await socket.send(FRAME)


application = Relay.as_asgi()
