"""The socket that every page opens, and what the server can tell a page through it."""

import asyncio
import json
from collections.abc import Collection, Mapping
from hashlib import sha256
from urllib.parse import parse_qs

from channels.db import database_sync_to_async
from django.conf import settings
from django.core import signing

from games.configuration import banner
from games.push import cluster, recent, topics
from games.push.consumers import SiteConsumer, player_topic
from games.push.messages import Frame, Message, Redrawn

SITE = "site"
VISITOR = "visitor"
MAX_TOPICS = 8
EVERY_PAGE = recent.EVERY_PAGE

# A page may follow a topic only if the server put it there.
signer = signing.Signer(salt="push.follow")


def visitor(csrf_secret: str) -> str:
    """A visitor's name in the room `SITE`. The CSRF cookie is the one thing that their tabs share."""
    return f"{VISITOR}-{sha256(csrf_secret.encode()).hexdigest()[:16]}"


def swap(topic: str, html: str, *, not_for: Collection[int] = ()) -> None:
    """Each top-level element replaces the one with its id, or follows its `hx-swap-oob`. `not_for` are player ids."""
    topics.publish(topic, Frame(html, frozenset(not_for)))


def swaps(regions: dict[str, str]) -> str:
    return "".join(f'<div id="{name}" hx-swap-oob="innerHTML">{html}</div>' for name, html in regions.items())


def nudge(topic: str, name: str, about: Mapping[str, object] | None = None) -> None:
    """Fire `pushed:NAME` on the page's body, so that a fragment can fetch itself as its own viewer.

    `about` goes into the event's detail, for a fragment to tell that it need not.
    """
    topics.publish(topic, Frame(_nudge_frame(name, about)))


def _nudge_frame(name: str, about: Mapping[str, object] | None = None) -> str:
    return json.dumps({"type": "nudge", "name": name} | ({"about": about} if about else {}))


def send_to(topic: str, url: str) -> None:
    topics.publish(topic, Frame(json.dumps({"type": "go", "url": url})))


class PageConsumer(SiteConsumer):
    """Follows its player's topic and those in the page's `data-follow` attributes, and is present in their rooms."""

    async def on_open(self) -> None:
        self._shown: dict[str, str] = {}
        member = str(self.user.pk) if self.user else VISITOR
        csrf_secret = self.scope["cookies"].get(settings.CSRF_COOKIE_NAME)
        self.enter(SITE, visitor(csrf_secret) if csrf_secret and not self.user else member)
        followed = {EVERY_PAGE, player_topic(self.user.pk)} if self.user else {EVERY_PAGE}
        query = parse_qs(self.scope["query_string"].decode("latin-1"))
        for signed in list(dict.fromkeys(query.get("follow", ())))[:MAX_TOPICS]:
            try:
                topic = signer.unsign(signed)
            except signing.BadSignature:
                continue
            followed.add(topic)
            self.enter(topic, member)
        for topic in followed:
            self.follow(topic, self._pass_on)
        self.follow(cluster.MISSED, self._start_afresh)
        missed = self.topics.recent.since(query.get("since", [""])[0], followed)
        if missed is None or self.topics.cluster.is_down:
            return await self._catch_up()
        for message in missed:
            self._pass_on(message)
        return self.push(_nudge_frame("current"))

    def _start_afresh(self, message: Message) -> None:
        self._catching_up = asyncio.create_task(self._catch_up())

    async def _catch_up(self) -> None:
        before = self._shown.get(banner.REGION)
        stored = await database_sync_to_async(banner.stored)()
        # One that was published meanwhile may be newer than the one that was read.
        if self._shown.get(banner.REGION) == before:
            self._pass_on(Redrawn(stored))
        self.push(_nudge_frame("connected"))

    def _pass_on(self, message: Message) -> None:
        if isinstance(message, Redrawn):
            if banner.REGION in message.regions and settings.PRIVATE and (not self.user or self.user.is_guest):
                return
            if changed := {name: html for name, html in message.regions.items() if self._shown.get(name) != html}:
                self.push(swaps(changed))
            self._shown |= message.regions
        elif isinstance(message, Frame) and not (self.user and self.user.pk in message.not_for):
            self.push(message.text)
