"""Closes the sockets of revoked tokens and suspended bots.

It asks the database, since on SQLite nothing else connects `cardgames apitoken` to the server.
"""

import asyncio
import logging

from channels.db import database_sync_to_async
from django.db import Error

from games.api import tokens
from games.push.consumers import Close, Socket

logger = logging.getLogger(__name__)

CHECK_EVERY = 0.25

# Each open socket, with the digest of the token that opened it.
holders: dict[Socket, str] = {}


async def check_for_ever() -> None:
    while True:
        await asyncio.sleep(CHECK_EVERY)
        try:
            await check()
        except Error as error:
            logger.warning("Could not check the bots' tokens: %s", error)
            await asyncio.sleep(5)


async def check() -> None:
    if asked := holders.copy():
        good = await database_sync_to_async(tokens.still_good)(set(asked.values()))
        for socket, digest in asked.items():
            if digest not in good:
                socket.hang_up(Close.FORBIDDEN)
