from playwright.sync_api import expect

from tests.support.browser import button, sign_up
from tests.support.services import wait_until

WIN = """
from games.engine.events import Ended
from games.lifecycle import operations
operations.act(Match.objects.get(pk=id), lambda state: [Ended(0, "out_of_cards")])
"""


def test_a_visitor_on_a_phone_climbs_a_level_and_keeps_it(visit, site):
    page = visit("/ladder/", size="phone")
    for rung in page.locator(".rung").all():
        box = rung.bounding_box()
        assert min(box["width"], box["height"]) >= 44
    button(page, "Play level 1 of Speed").click()
    page.wait_for_url("**/matches/*/")
    won = page.url
    match_id = won.split("/")[-2]
    wait_until(lambda: any(event["type"] == "started" for event in site.events(match_id)), within=30)
    site.run(WIN, id=match_id)
    # With no process to tell the table, the page learns of that ending as it loads.
    page.reload()
    expect(page.locator("#ladder-news")).to_have_text("Level 1 beaten!")

    page.locator("#next-level").dblclick()
    page.wait_for_url(lambda url: url != won)
    levels = "result = sorted(m.seats.get(player=None).level for m in Match.objects.all())"
    assert site.run(levels) == [1, 2]

    page.goto("/ladder/")
    page.locator("main").get_by_role("link", name="Sign up", exact=True).click()
    sign_up(page, "cleo")
    page.wait_for_url("**/ladder/")
    expect(page.locator("[data-beaten]")).to_contain_text("Level 1")
    expect(button(page, "Play level 2 of Speed")).to_be_visible()
