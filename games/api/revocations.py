"""Closes the sockets of revoked tokens and suspended bots.

It asks the database, since on SQLite nothing else connects `cardgames apitoken` to the server.
"""

from channels.db import database_sync_to_async

from games.api import tokens
from games.api.consumers import BotConsumer
from games.live import registry
from games.push.connection import Close

CHECK_EVERY = 0.25


async def close_revoked_sockets() -> None:
    watchers = (watcher for table in registry.current.get().tables.values() for watcher in table.watchers)
    if bots := [watcher for watcher in watchers if isinstance(watcher, BotConsumer)]:
        good = await database_sync_to_async(tokens.still_good)({bot.token_digest for bot in bots})
        for bot in bots:
            if bot.token_digest not in good:
                bot.hang_up(Close.FORBIDDEN)
