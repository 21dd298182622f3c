import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_replay import SMALL_CONTROLS, control, loaded
from tests.support.access import serious_faults

PLAYED = """
from games.engine.simulate import simulate
from games.matches.models import Seat
from games.replays.records import store
from games.rules import GAMES
from tests.support.reviews import store_review
match = store(simulate(GAMES["dash"], levels=("hard", "medium"), key=3), imported=False, listed=False)
Seat.objects.filter(match=match, number=1).update(player=occupant("Wilhelmina_Wolfsberg"), is_bot=False, level=None)
result = match.id, [[chance.seq, *chance.percent] for chance in store_review(match).chances]
"""


@pytest.fixture(scope="module")
def reviewed(site):
    site.player("Wilhelmina_Wolfsberg")
    match_id, chances = site.run(PLAYED)
    return f"/matches/{match_id}/replay/", chances


def test_the_chances_step_with_the_replay(visit, reviewed):
    replay, chances = reviewed
    page = loaded(visit(f"{replay}?step={chances[0][0]}&view=all"))
    for _, first, second in chances[:6]:
        expect(page.locator(".review-now > [aria-current] b")).to_have_text([f"{first}%", f"{second}%"])
        control(page, "Next").click()


def test_on_a_phone_ones_own_strip_leads_and_an_edge_opens_with_that_hand_in_view(visit, reviewed):
    page = loaded(visit(f"{reviewed[0]}?step=8&view=0", "Wilhelmina_Wolfsberg", size="phone"))
    expect(page.locator(".review-strip h3").first).to_contain_text("Wilhelmina")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert serious_faults(page) == []
    assert page.evaluate(SMALL_CONTROLS) == []
    edge = page.locator(".review-edge", has_text="Best was to").first
    edge.tap()
    expect(page).to_have_url(re.compile(rf"step={edge.get_attribute('data-step')}&view=1"))
