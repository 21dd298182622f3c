"""The lobby's background work: once a second it pairs the queue and draws the lists that open pages follow."""

from functools import partial

from channels.db import database_sync_to_async

from games.configuration.models import SiteSettings
from games.lobby import hosts, lists, pairing
from games.lobby.regions import TOPIC_PREFIX, Listing, Snapshot
from games.push import right_of_way
from games.push.messages import Redrawn
from games.push.topics import Topics

EVERY = 1.0
TIDY_EVERY = 30
# For what `lists.outline` does not show, such as a rename, a block or a host who never arrived.
DRAW_ANYWAY_EVERY = 5

# For work that gives way to moves: not on the thread that every socket's reads share.
_in_thread = partial(database_sync_to_async, thread_sensitive=False)


class LobbyTicker:
    def __init__(self, topics: Topics) -> None:
        self._topics = topics
        self._ticks = 0
        self._missing_since: dict[str, float] = {}
        self._more_expired = False
        self._drawn: dict[str, dict[str, str]] = {}
        self._drawn_from: object = None

    async def tick(self) -> None:
        self._ticks += 1
        if len(seekers := pairing.present()) > 1:
            await _in_thread(pairing.pair_up)(seekers)
        if self._ticks % TIDY_EVERY == 0:
            self._missing_since = await database_sync_to_async(hosts.cancel_deserted)(self._missing_since)
        if self._ticks % TIDY_EVERY == 0 or self._more_expired:
            self._more_expired = await database_sync_to_async(hosts.withdraw_expired)()
        # The lists also change with time and presence, so they are drawn by the clock, and by each process for itself.
        if followed := self._topics.followed(TOPIC_PREFIX):
            await _in_thread(self._draw)(followed)
            # Changed or not, since a page that has just connected has been sent nothing.
            for topic in followed:
                self._topics.deliver(topic, Redrawn(self._drawn[topic]))
        else:
            self._drawn = {}

    @right_of_way.giving_way()
    def _draw(self, topics: list[str]) -> None:
        site = SiteSettings.load()
        outline = (lists.outline(), site.public_lists, site.allows_guests, self._ticks // DRAW_ANYWAY_EVERY)
        kept = self._drawn if outline == self._drawn_from else {}
        listings = {topic: Listing.from_topic(topic) for topic in topics}
        # A player's own list also has their correspondence, which is not in the outline.
        due = {topic: listing for topic, listing in listings.items() if topic not in kept or listing.which == "own"}
        snapshot = Snapshot({listing.viewer_id for listing in due.values()}, site)
        self._drawn = {topic: snapshot.regions(due[topic]) if topic in due else kept[topic] for topic in topics}
        self._drawn_from = outline
