"""Nothing is lost between the drawing of a page and the opening of its socket."""

import json
import re

import pytest
from channels.db import database_sync_to_async

from cardgames.runtime import Runtime
from games.push import cluster, pages, recent
from games.push.consumers import player_topic
from games.push.messages import Changed, Frame, Redrawn
from tests.support.pages import seen


@pytest.fixture
def draw(ada, registry):
    return database_sync_to_async(lambda: re.search(r'data-since="(.+?)"', seen("/rules/speed/", ada))[1])


@pytest.fixture
def a_moment_later(runtime):
    def later(ms=5):
        runtime.topics.recent._began -= ms / 1000

    return later


async def first_frames(connect, player, mark):
    """Up to the nudge that ends the greeting, and that one's name."""
    page, frames = await connect(f"/socket/?since={mark}", player), []
    while '"nudge"' not in (frame := await page.receive_from(timeout=20)):
        frames.append(frame)
    return frames, json.loads(frame)["name"]


async def test_a_new_page_gets_just_what_was_published_for_it_since(runtime, connect, draw, a_moment_later, ada, bob):
    publish, own = runtime.topics.publish, player_topic(ada.pk)
    publish(own, Frame("drawn already"))
    a_moment_later()
    mark = await draw()
    publish(own, Frame("first"))
    publish(player_topic(bob.pk), Frame("somebody else's"))
    publish(pages.EVERY_PAGE, Frame("kept from her", frozenset([ada.pk])))
    runtime.topics.cluster.receive(cluster.Envelope("other", [(own, Frame("from another process"))]))
    publish(pages.EVERY_PAGE, Redrawn({"site-banner": "news"}))
    expected = ["first", "from another process", pages.swaps({"site-banner": "news"})]
    assert await first_frames(connect, ada, mark) == (expected, "current")


@pytest.mark.parametrize("doubt", ["old", "crowded out", "missed", "unheard", "another process", "nonsense"])
async def test_in_any_doubt_it_fetches_everything(runtime, connect, draw, a_moment_later, monkeypatch, ada, doubt):
    mark = await draw()
    if doubt == "old":
        a_moment_later(recent.KEPT_MS)
    elif doubt == "crowded out":
        monkeypatch.setattr(recent, "KEPT_MESSAGES", 1)
        for topic in (player_topic(ada.pk), "elsewhere"):
            runtime.topics.publish(topic, Frame("news"))
    elif doubt == "missed":
        runtime.topics.deliver(cluster.MISSED, Changed())
    elif doubt == "unheard":
        # Before its first socket, a process passes nothing on.
        await database_sync_to_async(pages.nudge)(player_topic(ada.pk), "tables")
    elif doubt == "another process":
        mark = Runtime().topics.recent.mark()
    else:
        mark += "x"
    assert (await first_frames(connect, ada, mark))[1] == "connected"
