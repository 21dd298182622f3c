from channels.db import database_sync_to_async as in_thread
from django.db import OperationalError

from games.configuration.models import SiteSettings
from games.moderation.models import FOR_GOOD
from games.push import cluster
from games.push.messages import Changed
from tests.support.configuration import configure, save_settings
from tests.support.matches import make_player
from tests.support.pages import seen
from tests.support.tournaments import make_tournament

NONE = '<div id="site-banner" hx-swap-oob="innerHTML">\n</div>'


async def test_an_open_page_is_sent_each_change(connect, boss):
    page = await connect("/socket/")
    assert await page.until("site-banner") == NONE
    await in_thread(save_settings)(boss, banner="Back at <noon>")
    assert "Back at &lt;noon&gt;" in await page.until("site-banner")
    await page.until('"settings"')
    await in_thread(save_settings)(boss, banner="")
    assert await page.until("site-banner") == NONE


async def test_a_page_catches_up_when_it_connects_and_when_its_process_has_missed_something(connect, runtime):
    await in_thread(configure)(banner="First")
    page = await connect("/socket/")
    assert "First" in await page.until("site-banner")
    await page.until("connected")
    await in_thread(configure)(banner="Second")
    runtime.topics.deliver(cluster.MISSED, Changed())
    assert "Second" in await page.until("site-banner")


async def test_a_socket_opens_without_the_database(connect, monkeypatch):
    def fail():
        raise OperationalError

    monkeypatch.setattr(SiteSettings, "load", fail)
    assert "connected" in await (await connect("/socket/")).receive_from(timeout=20)


def test_a_private_site_shows_it_to_members_only(ada, settings):
    configure(banner="Well done, Ada")
    viewers = (None, make_player("Guest1", kind="guest"), make_player("zed", suspended_until=FOR_GOOD), ada)
    assert ["Well done" in seen("/rules/speed/", viewer) for viewer in viewers] == [True] * 4
    settings.PRIVATE = True
    assert ["Well done" in seen("/rules/speed/", viewer) for viewer in viewers] == [False, False, False, True]


async def test_a_private_site_sends_it_to_no_guest(connect, boss, ada, settings):
    settings.PRIVATE = True
    guest = await in_thread(make_player)("Zoe", kind="guest")
    await in_thread(make_tournament)(ada, [guest], admits_guests=True)
    await in_thread(configure)(banner="Well done, Ada")
    page, members = await connect("/socket/", guest), await connect("/socket/", ada)
    assert "connected" in await page.receive_from(timeout=20)
    await members.until("Well done, Ada")
    await in_thread(save_settings)(boss, banner="Well done, Bob")
    assert '"settings"' in await page.receive_from(timeout=20)
    await members.until("Well done, Bob")
