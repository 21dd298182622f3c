from playwright.sync_api import expect

from tests.browser.replay_pages import control
from tests.support.browser import SIZES, button, press_ready
from tests.support.lobby import at_one_table, id_of

PLAYED = """
from django.db import transaction
with transaction.atomic():
    play(match := make_match(occupant("ada"), "easy", game), levels=("easy", "easy"))
result = match.id
"""


def test_a_step_of_the_replay_is_played_on_from_the_seat_in_view(site, visit):
    site.player("ada")
    source = site.run(PLAYED, game="speed")
    page = visit(f"/matches/{source}/replay/?step=10&view=1", size="phone")
    expect(page.locator("#replay[data-loaded]")).to_be_attached()
    control(page, "Next").click()
    expect(control(page, "Play on from here")).not_to_have_attribute("href", "../from/10/?seat=1")
    hand = page.locator("[id^=hand-1-] [data-card]")
    held = sorted(hand.evaluate_all("cards => cards.map((card) => card.dataset.card)"))
    control(page, "Play on from here").click()
    button(page, "Play the bot").dblclick()
    assert id_of(page) != source
    expect(page.locator("#table[data-seat='1'] [data-phase=playing]")).to_be_attached()
    assert sorted(hand.evaluate_all("cards => cards.map((card) => card.dataset.card)")) == held
    assert site.run("result = Match.objects.filter(origin__match=source).count()", source=source) == 1


def test_a_friend_is_challenged_to_the_deal_and_told_that_it_may_be_known(site, visit):
    site.player("ada")
    source = site.run(PLAYED, game="dash")
    host = visit(f"/matches/{source}/replay/", "ada", size="phone")
    control(host, "Challenge a friend to this deal").click()
    control(host, "As Easy Bot").click()
    button(host, "Get a link for a friend").click()
    friend = visit(host.locator("#invite-link").input_value(), size="phone")
    button(friend, "Play as a guest").click()
    at_one_table(host, friend)
    for page in (host, friend):
        expect(page.locator(".table-call").get_by_text("they may be known")).to_be_visible()
        press_ready(page)
    dealt = next(event for event in site.events(source) if event["type"] == "dealt")
    for page, seat in ((host, 1), (friend, 0)):
        for code in dealt["hands"][seat]:
            expect(page.locator(f"[id^=hand-{seat}-] [data-card='{code}']")).to_be_attached()


def test_the_offer_fits_every_screen_with_the_longest_names(site, visit):
    names = "W" * 20, "M" * 20
    for name in names:
        site.player(name)
    site.run("play(Match.objects.get(pk=id))", id=(source := site.match(*names)))
    page = visit(f"/matches/{source}/deal/")
    expect(page.locator("#call .speed-count")).to_be_hidden()
    for size in SIZES.values():
        page.set_viewport_size(size)
        assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
        for name in names:
            expect(control(page, f"As {name}").locator("bdi")).to_be_in_viewport(ratio=0.99)


def test_the_count_leaves_piles_that_are_face_up_to_be_read(site, visit):
    site.player("ada")
    page = visit(f"/matches/{site.run(PLAYED, game='speed')}/from/10/", size="phone")
    button(page, "Play the bot").click()
    gap = page.wait_for_function("""() => {
        const [count, pile] = ["#table #call .speed-count", "#table #pile-0 [data-card]"]
            .map((selector) => document.querySelector(selector)?.getBoundingClientRect());
        return count && pile && [count.top - pile.bottom];
    }""")
    assert gap.json_value()[0] >= 0
