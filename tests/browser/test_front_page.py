"""The front page as people come and go, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.access import serious_faults
from tests.support.browser import button, listening
from tests.support.lobby import at_one_table, card, id_of, row

QUIET = 9000


@pytest.fixture(autouse=True)
def _nothing_left_over(site):
    yield
    site.run("for match in Match.objects.exclude(status='ended'): operations.stop(match)")


@pytest.fixture
def alone(visit):
    """A front page that was drawn with nobody else online. Its clock stands until the test moves it."""

    def alone(name=None, size="laptop"):
        page = visit("/", name, size=size)
        expect(page.locator("#lobby-online")).to_have_text("Only you are online")
        page.clock.install(time=0)
        page.reload()
        # The leap would time out a socket that is still opening, and no clock would run for its retry.
        listening(page)
        page.clock.pause_at(3600)
        return page

    return alone


def leader(page):
    """In the document and on the screen alike."""
    first, second = page.locator("#alone, #people").all()
    assert first.bounding_box()["y"] < second.bounding_box()["y"]
    return first.get_attribute("id")


@pytest.mark.parametrize("size", ["phone", "sideways", "laptop"])
def test_alone_there_is_one_button_in_sight_and_no_empty_list(visit, size):
    page = visit(size=size)
    expect(page.locator("#lobby-online")).to_have_text("Only you are online")
    page.reload()
    assert leader(page) == "alone"
    expect(page.locator("#play-now")).to_be_in_viewport(ratio=1)
    expect(page.locator("#alone .primary")).to_have_count(1)
    expect(page.locator(".live-lists, .call a").filter(visible=True)).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert not serious_faults(page)
    page.locator("#play-now").dblclick()
    id_of(page)
    page.goto("/")
    expect(page.locator("#own-matches li")).to_have_count(1)


def test_a_visitors_second_tab_is_no_company(visit):
    page = visit()
    expect(page.locator("#lobby-online")).to_have_text("Only you are online")
    (tab := page.context.new_page()).goto("/")
    assert leader(tab) == "alone"
    visit("/rules/speed/")
    for either in (page, tab):
        expect(either.locator("#lobby-online")).to_have_text("2 online")


def test_the_order_follows_who_is_online_once_the_page_is_left_alone(alone, visit):
    page = alone()
    other = visit("/rules/speed/", "bea")
    expect(page.locator(".call")).to_have_text("Somebody else is online")
    assert leader(page) == "alone"
    page.clock.run_for(QUIET)
    assert leader(page) == "people"
    expect(page.locator(".call a")).to_be_hidden()
    other.close()
    expect(page.locator("#lobby-online")).to_have_text("Only you are online")
    page.clock.run_for(QUIET)
    assert leader(page) == "alone"


@pytest.mark.parametrize("use", ["hover", "focus"])
def test_a_table_is_called_out_at_once_and_moves_no_button_that_is_in_use(alone, visit, site, use):
    page = alone()
    play_now = page.locator("#play-now")
    getattr(play_now, use)()
    before = play_now.bounding_box()
    host = visit("/rules/speed/", "cleo")
    table = site.match("cleo")
    expect(page.get_by_role("link", name="A table is open")).to_be_in_viewport(ratio=1)
    page.clock.run_for(3 * QUIET)
    assert (leader(page), play_now.bounding_box()) == ("alone", before)
    page.get_by_role("link", name="A table is open").click()
    expect(row(page, table)).to_be_in_viewport(ratio=1)
    button(row(page, table), "Join").click()
    host.get_by_role("link", name="Go to the table").click()
    at_one_table(page, host)


def test_a_seeker_is_called_out_however_far_a_phone_has_scrolled(alone, visit):
    page = alone(size="phone")
    page.evaluate("scrollTo(0, 700)")
    seeker = visit("/", "dina")
    card(seeker, "dash").get_by_role("button", name="Quick pairing").click()
    call = page.get_by_role("link", name="Somebody wants to play Dead Man's Dash")
    expect(call).to_be_in_viewport(ratio=1)
    page.clock.run_for(3 * QUIET)
    assert leader(page) == "alone"
    call.tap()
    pairing = card(page, "dash").get_by_role("button", name="Quick pairing")
    expect(pairing).to_be_in_viewport(ratio=1)
    pairing.tap()
    at_one_table(page, seeker)


def test_while_people_lead_the_call_is_only_for_somebody_who_has_scrolled_past_them(visit, site):
    visit("/rules/speed/", "ivo")
    page = visit(size="phone")
    expect(page.locator("#lobby-online")).to_have_text("2 online")
    page.reload()
    expect(table := row(page, site.match("ivo"))).to_be_in_viewport(ratio=1)
    expect(page.locator(".call a")).to_be_hidden()
    page.evaluate("scrollTo(0, 1000)")
    page.get_by_role("link", name="A table is open").tap()
    expect(table).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("table", ["make_match(occupant('egon'))", "make_match(occupant(name), listed=False)"])
def test_a_list_that_appears_above_a_press_does_not_move_it(visit, site, table):
    visit("/rules/speed/", "egon")
    page = visit("/", name := f"fay{len(table)}")
    expect(page.locator("#lobby-online")).to_have_text("2 online")
    page.reload()
    assert leader(page) == "people"
    page.locator("#play-now").hover()
    page.mouse.down()
    site.run(table, name=name)
    page.evaluate("htmx.trigger(document.body, 'pushed:tables')")
    expect(page.locator(".table-row")).to_be_visible()
    page.mouse.up()
    id_of(page)
    expect(page.locator("main")).to_contain_text("Guided match")


def test_the_switch_lists_practice_and_is_remembered_both_ways(visit, site):
    page = visit("/", "gus", size="phone")
    for wanted in (True, False):
        card(page, "speed").locator(".bot-terms").tap()
        switch = page.get_by_role("switch", name="List publicly")
        expect(switch).to_be_checked(checked=not wanted)
        switch.set_checked(wanted)
        expect(button(page, "Play")).to_be_in_viewport(ratio=1)
        button(page, "Play").tap()
        assert site.run("result = Match.objects.get(pk=id).listed", id=id_of(page)) == wanted
        page.goto("/")


def test_a_long_name_keeps_to_one_line_in_every_list(visit, site):
    wide, long = "W" * 20, "Bartholomew_Featherz"
    site.player(wide), site.player(long), site.player("hal")
    site.run("play(make_match(occupant(a), occupant(b)))", a=wide, b=long)
    site.match(wide, long), site.match(wide, "hal"), visit("/rules/speed/", long), site.match(long)
    site.run("make_match(occupant(host), invited=occupant('hal'))", host=long)
    page = visit("/", "hal", size="phone")
    for place in ("#own-matches", "#lobby-open", "#lobby-running", "#featured"):
        expect(page.locator(f"{place} .who").first).to_be_visible()
    assert max(name.bounding_box()["height"] for name in page.locator("main .who").all()) < 30
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_phones_header_reaches_every_page(visit):
    page = visit("/rules/speed/", size="phone")
    expect(page.locator(".site-nav a:visible")).to_have_text(["Play", "Daily", "Ladder", "Replays"])
    page.get_by_label("More pages").tap()
    page.get_by_role("link", name="Leaderboard").tap()
    expect(page).to_have_url("/leaderboard/")
