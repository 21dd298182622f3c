"""Finding an opponent, in real browsers."""

import pytest
from playwright.sync_api import expect

from tests.support.access import serious_faults
from tests.support.browser import button, listening, sign_up
from tests.support.lobby import at_one_table, card, easy_bot, id_of, row


def reload_and_listen(page):
    page.reload()
    listening(page)


def finish(site, match_id, loser):
    code = (
        "match = Match.objects.get(pk=id); play(match, until=lambda state: state.board is not None);"
        "operations.resign(match, occupant(loser).pk)"
    )
    site.run(code, id=match_id, loser=loser)


def test_two_people_sign_up_open_a_table_and_join_it_from_the_lobby(visit):
    host, joiner = visit("/accounts/signup/"), visit("/accounts/signup/", size="phone")
    sign_up(host, "hanna"), sign_up(joiner, "jorge")
    button(card(host, "speed"), "Open a table").click()
    host.get_by_role("switch", name="Doubles").uncheck()
    host.get_by_role("switch", name="Timed").uncheck()
    expect(host.get_by_role("switch", name="Rated")).to_be_disabled()
    host.get_by_role("switch", name="Timed").check()
    button(host, "Open the table").dblclick()
    table = row(joiner, id_of(host))
    expect(table).to_contain_text("Speed · Rated · No doubles")

    # The host goes back to the lobby, and is fetched from there.
    host.goto("/")
    expect(host.locator("#own-matches li")).to_have_count(1)
    button(card(host, "speed"), "Open a table").click()
    expect(host.get_by_role("switch", name="Doubles")).not_to_be_checked()
    reload_and_listen(host)
    button(table, "Join").tap()
    at_one_table(host, joiner)


def test_a_link_is_copied_without_the_clipboard_api_and_survives_sign_up(visit):
    host = visit("/", "lena")
    host.add_init_script("delete Navigator.prototype.clipboard")
    button(card(host, "dash"), "Open a table").click()
    host.get_by_role("radio", name="A friend, by link").check()
    button(host, "Open the table").click()
    button(host, "Copy").click()
    expect(host.locator("#toasts")).to_contain_text("Copied")
    assert not serious_faults(host)
    host.evaluate("document.querySelector('#beside').prepend(document.createElement('textarea'))")
    host.locator("#beside > textarea").press("ControlOrMeta+v")
    link = host.locator("#beside > textarea").input_value()
    assert link == host.url

    host.goto("/rules/dash/")
    friend = visit(link)
    friend.locator("#offer").get_by_role("link", name="sign up").click()
    sign_up(friend, "femi")
    button(friend, "Take the seat").click()
    host.get_by_role("link", name="Go to the table").click()
    at_one_table(host, friend)


def test_a_visitor_plays_a_bot_in_one_click_and_gets_a_rematch_at_once(visit, site):
    page = visit(size="phone")
    easy_bot(page).tap()
    first = at_one_table(page)
    expect(page.locator("#beside")).to_contain_text("Untimed")
    finish(site, first, site.run("result = Match.objects.get(pk=id).seats.first().name", id=first))
    expect(page.locator("[data-result]")).to_contain_text("Easy Bot wins")
    expect(page.locator("#aftermath").get_by_role("link", name="Sign up")).to_be_in_viewport(ratio=1)
    button(page, "Play again").tap()
    assert at_one_table(page) != first


def test_a_guest_takes_an_invited_seat(visit, site):
    site.player("ines")
    match_id = site.match("ines", listed=False)
    host, guest = visit(f"/matches/{match_id}/", "ines"), visit(f"/matches/{match_id}/")
    button(guest, "Play as a guest").dblclick()
    at_one_table(host, guest)
    expect(host.locator("#offer")).to_be_hidden()


def test_a_challenge_reaches_any_page_and_is_declined_or_accepted(visit):
    rival = visit("/rules/speed/", "rosa")
    challenger = visit("/", "carl")
    for answer in ("Decline", "Accept"):
        challenger.goto("/players/rosa/")
        challenger.get_by_role("link", name="Challenge").click()
        button(challenger, "Send the challenge").click()
        expect(rival.locator("#challenges")).to_contain_text("carl challenges you")
        button(rival.locator("#challenges"), answer).click()
        if answer == "Decline":
            expect(challenger.locator("#aftermath")).to_contain_text("rosa declined your challenge")
            expect(rival.locator(".challenge")).to_have_count(0)
    at_one_table(challenger, rival)


def test_quick_pairing_offers_a_bot_and_then_finds_a_person(visit):
    first, second = visit("/", "pia"), visit("/", "quin")
    first.clock.install()
    card(first, "dash").get_by_role("button", name="Quick pairing").click()
    expect(card(second, "dash").get_by_role("button", name="Quick pairing")).to_contain_text("1 waiting")
    first.clock.fast_forward(8000)
    expect(button(first, "Easy bot, Dead Man's Dash")).to_be_visible()
    assert not serious_faults(first)
    card(second, "dash").get_by_role("button", name="Quick pairing").click()
    at_one_table(first, second)


def test_a_rematch_outlives_a_reload_and_keeps_the_score(visit, site):
    site.player("mia"), site.player("noor")
    first = site.match("mia", "noor")
    finish(site, first, "noor")
    mia, noor = (visit(f"/matches/{first}/", name) for name in ("mia", "noor"))
    button(noor, "Play again").dblclick()
    expect(mia.locator("#aftermath")).to_contain_text("noor wants a rematch")
    mia.reload(), noor.reload()
    expect(noor.locator("#aftermath")).to_contain_text("Rematch offered")
    assert not serious_faults(mia)
    button(mia, "Accept").click()
    second = at_one_table(mia, noor)
    finish(site, second, "noor")
    expect(mia.locator(".running-score")).to_contain_text("You 2 – 0 noor")


@pytest.mark.parametrize("opponent", ["yuri", "easy"])
def test_a_spectator_can_follow_the_players_to_their_rematch(visit, site, opponent):
    site.player("xena"), site.player("yuri")
    finish(site, first := site.match("xena", opponent), "xena")
    spectator = visit(f"/matches/{first}/")
    for name in {"xena", opponent} - {"easy"}:
        (player := visit(f"/matches/{first}/", name)).locator("#rematch").click()
    spectator.get_by_role("link", name="Watch the rematch").click()
    expect(spectator).to_have_url(f"/matches/{at_one_table(player)}/")


def test_an_offer_that_arrives_during_a_press_on_rematch_does_not_lose_it(visit, site):
    site.player("sam"), site.player("uma")
    finish(site, first := site.match("sam", "uma"), "uma")
    sam, uma = (visit(f"/matches/{first}/", name) for name in ("sam", "uma"))
    button(sam, "Play again").hover()
    sam.mouse.down()
    with sam.expect_response(lambda reply: "/aftermath/" in reply.url and reply.status == 200) as offer:
        button(uma, "Play again").click()
    offer.value.finished()
    sam.mouse.up()
    assert at_one_table(sam, uma) != first


def test_a_changing_list_loses_neither_the_focus_nor_a_press(visit, site):
    hosts = [visit("/rules/speed/", name) for name in ("olga", "tariq")]
    site.player("boor"), site.player("vera")
    leaving, wanted = site.match("olga"), site.match("tariq")
    site.run("occupant('boor').blocks_made.create(blocked=occupant('vera'))")
    page = visit("/", "vera")
    join = button(row(page, wanted), "Join")
    join.hover()
    page.mouse.down()

    site.run("operations.stop(Match.objects.get(pk=id))", id=leaving)
    blocked, added = site.match("boor"), site.match("olga", game="dash")
    expect(row(page, added)).to_be_visible()
    expect(row(page, leaving)).to_have_attribute("data-gone", "")
    expect(row(page, blocked)).to_have_count(0)
    expect(join).to_be_focused()
    assert page.locator(".live-lists").evaluate("(lists) => Object.keys(lists.dataset)") == ["follow"]
    page.mouse.up()
    assert id_of(page) == wanted

    site.run("Match.objects.filter(pk=id).update(created_at='2020-01-01T00:00Z')", id=added)
    page.goto("/")
    expect(row(page, added)).to_be_visible()
    hosts[0].close()
    expect(row(page, added)).to_have_count(0)


@pytest.mark.parametrize(("path", "opponent"), [("", None), ("playing/", "easy")])
def test_the_whole_lists_are_live(visit, site, path, opponent):
    page = visit(f"/tables/{path}", "wren")
    match_id = site.match("wren", opponent)
    listed = page.locator(f".table-row:has([id$='{match_id}'])")
    expect(listed).to_be_visible()
    expect(page.get_by_text("None just now")).to_be_hidden()
    site.run("operations.stop(Match.objects.get(pk=id))", id=match_id)
    expect(listed).to_have_count(0)


def test_the_list_of_your_own_is_live(visit):
    page = visit("/tables/yours/", "zeno")
    easy_bot(visit("/", "zeno")).click()
    expect(page.locator(".table-row")).to_contain_text("Against Easy Bot")


@pytest.mark.parametrize("size", ["laptop", "phone"])
def test_the_lobby_is_accessible_and_fits(visit, site, size):
    long_name = "W" * 20
    site.player(long_name), site.player(size)
    site.match(long_name, options={"doubles": False, "batches": False, "auto_draw": True}), site.match(size, "hard")
    site.run("make_match(occupant(host), invited=occupant(name))", host=long_name, name=size)
    page = visit("/", size, size=size)
    expect(page.locator(".challenge")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert not serious_faults(page)
    button(page, "Hide this notice").click()
    expect(page.locator("#own-matches")).to_contain_text("challenges you")
    button(card(page, "speed"), "Open a table").click()
    expect(button(page, "Open the table")).to_be_in_viewport(ratio=1)
    assert not serious_faults(page)
    page.goto(f"/play/speed/challenge/{long_name}/")
    assert not serious_faults(page)


def test_a_phone_finds_the_numbered_levels_in_the_dialog(visit):
    page = visit(size="phone")
    expect(card(page, "dash").locator(".rung-name")).to_have_text(["easy", "medium", "hard"])
    card(page, "dash").locator(".bot-terms").tap()
    for radio in page.get_by_role("radio").all():
        box = radio.bounding_box()
        assert box["width"] >= 44
        assert box["x"] + box["width"] <= 360
    page.get_by_role("radio", name="4").tap()
    button(page, "Play").tap()
    at_one_table(page)
    expect(page.locator("main")).to_contain_text("Level 4 Bot")
