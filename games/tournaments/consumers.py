"""The projector's sockets. A room looks at that screen, so they never ask who is logged in on it.

An organiser who is playing on their phone is therefore sent no card of theirs here, is not taken to their match, and
is present neither at their seat nor for pairing.
"""

from games.live.consumers import TableConsumer
from games.push.pages import PageConsumer


class ProjectorConsumer(PageConsumer):
    async def identify(self) -> bool:
        return True


class ProjectedTableConsumer(TableConsumer):
    async def identify(self) -> bool:
        return True
