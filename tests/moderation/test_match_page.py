"""A match as a moderator reads it."""

import html
import re

from games.engine.events import Pinged
from games.lifecycle import operations
from games.moderation.templatetags.moderation import admin_page
from tests.support.moderation import read
from tests.support.pages import browser_of


def test_the_log_is_in_words_and_shows_an_event_that_has_none_as_it_is_stored(mia, running):
    operations.act(running, lambda state: [Pinged(1, 48)])
    operations.stop(running)
    events = html.unescape(read(mia, running)).partition("Event log")[2]
    assert "The cards were dealt." in events
    assert re.findall(r"<code[^>]*>(.*?)</code>", events) == ['{"type": "pinged", "seat": 1, "ms": 48}']


def test_back_and_next_keep_their_places_at_both_ends(mia, finished):
    for step, idle in ((1, ["Back"]), (5, []), (999, ["Next"])):
        page = read(mia, f"{admin_page(finished)}?step={step}")
        assert re.findall(r">(Back|Next)<", page) == ["Back", "Next"]
        assert re.findall(r"disabled>(Back|Next)<", page) == idle


def test_an_import_that_its_uploader_removed_is_not_called_taken_down(mia, bob, imported):
    browser_of(bob).post(f"/matches/{imported.id}/replay/remove/")
    page = read(mia, imported)
    assert ("removed by its uploader" in page, "taken down" in page) == (True, False)
