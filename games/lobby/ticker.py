"""The lobby's share of a server process: once a second it pairs the queue and tells open lobby pages what changed."""

import json

from channels.db import database_sync_to_async

from games.lobby import hosts, lists, pairing, regions
from games.push import pages, presence
from games.push.messages import Frame
from games.push.topics import Topics

EVERY = 1.0
TIDY_EVERY = 30


class LobbyTicker:
    def __init__(self, topics: Topics) -> None:
        self._topics = topics
        topics.follow(regions.SHOWN, lambda frame: self.note_shown(json.loads(frame.text)))  # type: ignore[union-attr]
        topics.follow(regions.WHOLE_LIST_SHOWN, lambda f: self.note_listed(json.loads(f.text)))  # type: ignore[union-attr]
        self._made = 0
        self._sent: dict[str, str] = {}
        self._listed: dict[str, str] = {}
        self._missing_since: dict[str, float] = {}

    async def tick(self) -> None:
        self._made += 1
        if len(seekers := pairing.present()) > 1:
            await database_sync_to_async(pairing.pair_up)(seekers)
        if self._made % TIDY_EVERY == 0:
            self._missing_since = await database_sync_to_async(hosts.cancel_deserted)(self._missing_since)
        if presence.members(regions.TOPIC):
            await self._send_changes()
        if presence.members(regions.WHOLE_LISTS):
            await database_sync_to_async(self._nudge_whole_lists)()

    def note_shown(self, digests: dict[str, str]) -> None:
        """A page caught something that came and went between two rounds. Send that region again."""
        self._sent = {name: digest for name, digest in self._sent.items() if digests.get(name) == digest}

    def note_listed(self, digests: dict[str, str]) -> None:
        """The same, for a whole list."""
        self._listed |= digests

    def _nudge_whole_lists(self) -> None:
        now = {"open": lists.open_ids(), "running": lists.running_ids()}
        before, self._listed = self._listed, {which: regions.digest(" ".join(ids)) for which, ids in now.items()}
        if self._listed != before:
            pages.nudge(regions.WHOLE_LISTS, "lists")

    async def _send_changes(self) -> None:
        # Every process reads the same database and the same presence, so each tells only its own sockets.
        current = await database_sync_to_async(regions.render)()
        digests = {name: regions.digest(html) for name, html in current.items()}
        changed = {name: html for name, html in current.items() if digests[name] != self._sent.get(name)}
        self._sent = digests
        if changed:
            self._topics.deliver(regions.TOPIC, Frame(regions.swaps(changed)))
