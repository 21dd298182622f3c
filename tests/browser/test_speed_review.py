import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_replay import SMALL_CONTROLS, control, loaded
from tests.support.access import serious_faults

PLAYED = """
from games.matches.models import Seat
from games.replays.records import store
from tests.rules.speed import modelled
from tests.support.reviews import store_review
for key, habits in enumerate([("draw", "misplays"), ("draw", "misplays"), ("draw", "runs")]):
    match = store(modelled.play(key, habits)[0].record(), imported=False, listed=False)
    Seat.objects.filter(match=match, number=0).update(player=occupant("ada"))
    store_review(match)
result = match.id
"""


@pytest.fixture(scope="module")
def replay(site):
    site.player("ada")
    return f"/matches/{site.run(PLAYED)}/replay/"


@pytest.mark.parametrize(
    ("name", "shown"), [(None, [["ada"], ["bob"], ["ada", "bob"]]), ("ada", [["you"], ["you"], ["you", "bob"]])]
)
def test_whose_habits_show_follows_the_view(visit, replay, name, shown):
    page = loaded(visit(f"{replay}?step=5&view=all", name))
    for view, players in zip(["As ada", "As bob", "All cards"], shown, strict=True):
        control(page, view).click()
        expect(control(page, view)).to_have_attribute("aria-current", "true")
        expect(page.locator(".review-habits h2:visible")).to_have_text([f"Where {who} lost time" for who in players])


def test_on_a_phone_a_habit_leads_to_its_moment_with_that_hand_in_view(visit, replay):
    page = loaded(visit(f"{replay}?step=5&view=1", "ada", size="phone"))
    expect(page.get_by_text("It showed in 2 of 2 earlier matches too")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert serious_faults(page) == []
    assert page.evaluate(SMALL_CONTROLS) == []
    link = page.locator(".review-links a").first
    link.tap()
    expect(page).to_have_url(re.compile(rf"step={link.get_attribute('data-step')}&view=0"))
    expect(page.locator("#stage")).to_be_in_viewport(ratio=0.95)
