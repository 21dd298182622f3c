"""The lobby's background work: once a second it pairs the queue and draws the lists that open pages follow."""

from channels.db import database_sync_to_async

from games.lobby import hosts, pairing
from games.lobby.regions import TOPIC_PREFIX, Listing, Snapshot
from games.push.messages import Redrawn
from games.push.topics import Topics

EVERY = 1.0
TIDY_EVERY = 30


class LobbyTicker:
    def __init__(self, topics: Topics) -> None:
        self._topics = topics
        self._ticks = 0
        self._missing_since: dict[str, float] = {}
        self._more_expired = False

    async def tick(self) -> None:
        self._ticks += 1
        if len(seekers := pairing.present()) > 1:
            await database_sync_to_async(pairing.pair_up)(seekers)
        if self._ticks % TIDY_EVERY == 0:
            self._missing_since = await database_sync_to_async(hosts.cancel_deserted)(self._missing_since)
        if self._ticks % TIDY_EVERY == 0 or self._more_expired:
            self._more_expired = await database_sync_to_async(hosts.withdraw_expired)()
        # The lists also change with time and presence, so they are drawn by the clock, and by each process for itself.
        if followed := self._topics.followed(TOPIC_PREFIX):
            for topic, regions in (await _draw(followed)).items():
                self._topics.deliver(topic, Redrawn(regions))


@database_sync_to_async
def _draw(topics: list[str]) -> dict[str, dict[str, str]]:
    listings = {topic: Listing.from_topic(topic) for topic in topics}
    snapshot = Snapshot({listing.viewer_id for listing in listings.values()})
    return {topic: snapshot.regions(listing) for topic, listing in listings.items()}
