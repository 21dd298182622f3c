"""What reaches the sockets of table pages. Each follows whatever its own page was given."""

import re
from urllib.parse import urlencode

import pytest
from channels.db import database_sync_to_async as in_thread

from games.accounts.models import Block
from games.chat import talk, topics
from games.lifecycle import operations
from games.lifecycle.start import take_seat
from games.push import pages
from tests.support.matches import make_match
from tests.support.pages import seen

say = in_thread(talk.say)


@pytest.fixture
def open_page(connect):
    def followed(match, player):
        return re.findall(r'data-follow="([^"]+)"', seen(f"/matches/{match.id}/", player))

    async def open_page(match, player=None):
        query = urlencode({"follow": await in_thread(followed)(match, player)}, doseq=True)
        page = await connect(f"/socket/?{query}", player)
        await page.until("connected")
        return page

    return open_page


async def heard(match, *open_pages):
    """All that each page has been sent since it was last asked."""
    await in_thread(pages.swap)(topics.everybody(match.id), "that is all")
    everything = []
    for page in open_pages:
        frames = ""
        while (frame := await page.receive_from(timeout=20)) != "that is all":
            frames += frame
        everything.append(frames)
    return everything


async def test_a_line_is_pushed_whole_and_once_and_so_is_its_removal(open_page, ada, bob):
    match = await in_thread(make_match)(ada, bob)
    viewers = [await open_page(match, viewer) for viewer in (ada, bob, None)]
    line = await say(match, ada, "howdy")
    frames = await heard(match, *viewers)
    assert [frame.count("howdy") for frame in frames] == [1, 1, 1]
    assert [f"/blocked/{ada.pk}/add/" in frame for frame in frames] == [False, True, True]
    assert "nudge" not in "".join(frames)

    await in_thread(talk.hide)(line)
    assert all(f"delete:#chat-line-{line.pk}" in frame for frame in await heard(match, *viewers))


async def test_spectators_lines_reach_no_page_that_is_or_may_be_a_players(open_page, ada, bob, eve):
    match = await in_thread(make_match)(ada)
    host, before_sitting, visitor_before = [await open_page(match, viewer) for viewer in (ada, bob, None)]
    await in_thread(take_seat)(match, bob)
    players = [host, before_sitting, await open_page(match, bob)]
    spectators = [await open_page(match, eve), await open_page(match)]
    await heard(match, *players, visitor_before, *spectators)

    await say(match, eve, "psst")
    frames = await heard(match, *players, visitor_before, *spectators)
    assert frames[:4] == [""] * 4
    assert all("psst" in frame for frame in frames[4:])

    await in_thread(operations.stop)(match)
    await say(match, eve, "well played")
    assert all('"name": "chat"' in frame and "well played" in frame for frame in await heard(match, *players))


async def test_no_line_passes_between_two_who_are_estranged(open_page, ada, bob, eve):
    match = await in_thread(make_match)(ada, bob)
    viewers = [await open_page(match, viewer) for viewer in (ada, bob, eve)]
    await in_thread(Block.objects.create)(blocker=ada, blocked=bob)
    await say(match, ada, "from ada")
    await say(match, bob, "from bob")
    frames = await heard(match, *viewers)
    assert [re.findall(r"from (ada|bob)", frame) for frame in frames] == [["ada"], ["bob"], ["ada", "bob"]]
