"""Offers that come, go and get in each other's way, in real browsers."""

import pytest
from playwright.sync_api import expect

from tests.support.access import serious_faults
from tests.support.browser import button, sign_up
from tests.support.lobby import at_one_table, card, easy_bot, id_of, row


def challenge(visit, host, name):
    page = visit(f"/play/speed/challenge/{name}/", host)
    button(page, "Send the challenge").click()
    return id_of(page)


def test_a_table_leaves_the_lobby_when_its_host_starts_another_match(visit):
    host, onlooker = visit("/", "hugo"), visit("/", "olive")
    button(card(host, "speed"), "Open a table").click()
    button(host, "Open the table").click()
    table = row(onlooker, id_of(host))
    expect(table).to_be_visible()
    (other_tab := host.context.new_page()).goto("/")
    easy_bot(other_tab).click()
    expect(table).to_have_count(0)
    expect(host.locator("#aftermath")).to_contain_text("You started another match, so your offer was withdrawn")


@pytest.mark.parametrize("size", ["laptop", "phone"])
def test_accept_during_a_match_warns_and_leaves_only_when_told_to(visit, site, size):
    name, opponent, rival = (f"{who}{size}" for who in ("ann", "ben", "cyd"))
    site.player(name), site.player(opponent)
    running = site.match(name, opponent, rated=True)
    page = visit(f"/matches/{running}/", name, size=size)
    expect(page.locator("#table")).to_have_attribute("data-connection", "open")
    warning = page.get_by_role("dialog", name="You are still in a match")

    first = challenge(visit, rival, name)
    button(page, "Accept").dblclick()
    expect(warning).to_contain_text(f"Your rated match against {opponent}")
    assert not serious_faults(page)
    button(warning, "Finish it first").click()
    expect(warning).to_have_count(0)

    button(page, "Accept").click()
    expect(warning).to_be_visible()
    site.run("operations.stop(Match.objects.get(pk=id))", id=first)
    button(warning, "Leave it anyway").click()
    expect(page.locator("#toasts")).to_contain_text("That table has closed")
    assert id_of(page) == running

    second = challenge(visit, rival, name)
    page.locator(f"#accept-{second}").click()
    button(warning, "Leave it anyway").click()
    expect(page).to_have_url(f"/matches/{second}/")


def test_dismissed_notices_make_way_for_later_ones(visit):
    page = visit("/rules/speed/", "popular")
    shown = page.locator(".challenge:visible .who")
    for host in ("one1", "two2", "three3", "four4"):
        challenge(visit, host, "popular")
    expect(page.locator(".challenge")).to_have_count(4)
    expect(shown).to_have_count(3)
    for _ in range(4):
        button(page, "Hide this notice").first.click()
    expect(shown).to_have_count(0)
    challenge(visit, "five5", "popular")
    expect(shown).to_have_text(["five5"])
    page.reload()
    expect(shown).to_have_text(["five5"])


def test_a_double_click_on_decline_spares_the_next_challenge(visit):
    page = visit("/rules/speed/", "picky")
    challenge(visit, "early", "picky"), challenge(visit, "later", "picky")
    expect(page.locator(".challenge")).to_have_count(2)
    button(page, "Decline").first.click()
    expect(page.locator(".challenge")).to_have_count(1)
    button(page, "Decline").hover()
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    button(page, "Accept").click()
    at_one_table(page)


@pytest.mark.parametrize("way", ["invitation", "list", "bot", "pairing", "table"])
def test_a_form_still_works_after_signing_up_in_another_tab(visit, site, way):
    visit("/rules/speed/", f"host{way}")
    table = site.match(f"host{way}")
    page = visit(f"/matches/{table}/" if way == "invitation" else "/")
    (other_tab := page.context.new_page()).goto("/accounts/signup/")
    sign_up(other_tab, f"new{way}")
    expect(other_tab).to_have_url("/")
    if way == "table":
        button(card(page, "speed"), "Open a table").click()
    {
        "invitation": button(page, "Play as a guest"),
        "list": button(row(page, table), "Join"),
        "bot": easy_bot(page),
        "pairing": card(page, "speed").get_by_role("button", name="Quick pairing"),
        "table": button(page, "Open the table"),
    }[way].click()
    if way == "pairing":
        expect(page.get_by_role("heading", name="Finding an opponent")).to_be_visible()
    else:
        expect(page.locator(".nameplate").last).to_contain_text(f"new{way}")


def test_crossed_challenges_seat_both_players(visit, site):
    site.player("rex"), site.player("roy")
    pages = visit("/play/dash/challenge/roy/", "rex"), visit("/play/dash/challenge/rex/", "roy")
    for page in pages:
        button(page, "Send the challenge").dblclick()
        id_of(page)
    at_one_table(*pages)


def test_resigning_before_the_deal_too_often_closes_pairing(visit, site):
    site.player("quitter"), site.player("patient")
    site.run(
        "for _ in range(4): operations.resign(make_match(occupant('patient'), who := occupant('quitter')), who.pk)"
    )
    page = visit(f"/matches/{site.match('patient', 'quitter')}/", "quitter", size="phone")
    expect(page.locator("#table")).to_have_attribute("data-connection", "open")
    page.locator("#resign").tap()
    page.locator("[data-move=resign]").tap()
    expect(page.locator("#aftermath")).to_contain_text("closed to you for 10 more minutes")
    page.get_by_role("link", name="Lobby", exact=True).last.tap()
    card(page, "speed").get_by_role("button", name="Quick pairing").tap()
    expect(page.locator(".notice.error")).to_contain_text("in at least 5 of your last 10 matches")
    easy_bot(page).tap()
    at_one_table(page)
