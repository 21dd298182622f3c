"""The projector's sockets. A room looks at that screen, so whoever is logged in on it counts as a visitor.

An organiser who is playing on their phone is therefore sent no card of theirs here, is not taken to their match, and
is present neither at their seat nor for pairing.
"""

from django.conf import settings

from games.live.consumers import TableConsumer
from games.push.consumers import SiteConsumer
from games.push.pages import PageConsumer


class _AsVisitor(SiteConsumer):
    async def identify(self) -> bool:
        may_connect = not settings.PRIVATE or await super().identify()
        self.user = None
        return may_connect


class ProjectorConsumer(_AsVisitor, PageConsumer):
    pass


class ProjectedTableConsumer(_AsVisitor, TableConsumer):
    pass
