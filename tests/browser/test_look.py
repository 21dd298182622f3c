"""The header, the preferences, and the pages that are only for reading."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from games.boards.templatetags.times import moment
from games.rules import GAMES
from tests.support.access import serious_faults
from tests.support.lobby import easy_bot


@pytest.mark.parametrize("path", [*(f"/rules/{game}/" for game in GAMES), "/no-such-page/"])
def test_a_page_fits_a_phone_and_passes_axe(visit, path):
    page = visit(path, size="phone")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for link in page.locator(".site-header a:visible, .site-header summary").all():
        expect(link).to_be_in_viewport(ratio=0.99)
    page.get_by_label("Preferences").click()
    assert serious_faults(page) == []


def test_a_guests_header_has_room_for_every_link_on_a_tablet(visit):
    page = visit()
    easy_bot(page).click()
    expect(page.locator(".site-header .roomy")).to_be_visible()
    for width in (740, 800, 900, 1000, 1100):
        page.set_viewport_size({"width": width, "height": 600})
        for link in page.locator(".site-nav a:visible").all():
            expect(link).to_be_in_viewport(ratio=0.99)


def test_preferences_apply_at_once_reach_other_tabs_and_are_kept(visit):
    page = visit("/rules/speed/", color_scheme="light")
    other = page.context.new_page()
    other.goto("/rules/speed/")
    diamond = page.locator("[data-card=QD]").first
    expect(diamond).to_have_css("color", "rgb(200, 32, 42)")

    page.get_by_label("Preferences").click()
    page.get_by_label("Dark").check()
    page.get_by_label("Four-colour deck").check()
    page.keyboard.press("Escape")
    expect(page.get_by_label("Dark")).to_be_hidden()
    expect(other.locator("html")).to_have_css("color-scheme", "dark")

    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    expect(diamond).to_have_css("color", "rgb(19, 95, 201)")


@pytest.mark.parametrize(("motion", "copies"), [("no-preference", 1), ("reduce", 0)])
def test_a_card_flies_as_a_copy_that_is_cleared_away(visit, motion, copies):
    page = visit("/rules/speed/", reduced_motion=motion)
    counts = page.evaluate("""async () => {
        const { fly } = await import(new URL("motion.js", document.querySelector("script[src$='/site.js']").src));
        const [from, to] = document.querySelectorAll("[data-card]");
        const count = () => document.querySelectorAll(".in-flight").length;
        const flight = fly(from, from, to);
        const during = count();
        await flight;
        return [during, count()];
    }""")
    assert counts == [copies, 0]


@pytest.mark.parametrize(
    ("options", "day"),
    [
        ({"timezone_id": "Pacific/Auckland"}, "1 Jan 2026"),
        ({"timezone_id": "America/Lima"}, "31 Dec 2025"),
        ({"java_script_enabled": False}, "31 Dec 2025 UTC"),
    ],
)
def test_a_date_is_in_the_readers_zone_or_says_that_it_is_utc(site, visit, options, day):
    site.player("ada", date_joined="2025-12-31T20:00:00Z")
    expect(visit("/players/ada/", **options).get_by_text("Joined")).to_have_text(f"Joined {day}.")


def test_a_time_that_arrives_later_is_in_the_readers_zone_too(visit):
    page = visit("/rules/speed/", timezone_id="Asia/Kolkata")
    time = moment(datetime(2026, 3, 1, 23, 45, tzinfo=UTC))
    page.evaluate("(html) => htmx.swap('#toasts', html, {swapStyle: 'beforeend'})", time)
    expect(page.locator("#toasts")).to_have_text("2 Mar 2026, 05:15")


def test_a_hidden_tab_that_is_sent_to_a_table_chimes_before_it_goes(site, visit):
    page = visit("about:blank")
    sockets = []
    page.route_web_socket("**/socket/*", lambda socket: sockets.append(socket))
    page.goto("/rules/speed/")
    page.locator("h1").click()
    page.evaluate("""() => {
        Object.defineProperty(document, "hidden", { value: true });
        Object.defineProperty(AudioContext.prototype, "state", { value: "running" });
        OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => (sessionStorage.chimed = "yes");
    }""")
    with page.expect_navigation(url="/rules/dash/"):
        sockets[-1].send('{"type": "go", "url": "/rules/dash/"}')
    assert page.evaluate("sessionStorage.chimed") == "yes"
