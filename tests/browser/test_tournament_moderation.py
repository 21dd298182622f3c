"""From a report of a tournament to its take-down, on phones."""

from playwright.sync_api import expect

from tests.support.access import serious_faults

NAME = "Turnip" + "W" * 34
SET_UP = """
from tests.support.moderation import make_moderator
from tests.support.tournaments import make_tournament
make_moderator("mia")
result = make_tournament(occupant("bob"), [occupant("eve")], started=True, listed=True, name=name).pk
"""
PAIR = """
from tests.support.moderation import make_moderator
from tests.support.tournaments import direct, make_tournament
make_moderator("max")
tournament = make_tournament(occupant("bob"), [occupant("kim"), occupant("lee")], started=True, name="Swede")
direct(tournament)
result = [tournament.pk, Match.objects.get(tournament=tournament.pk).pk]
"""


def is_usable(page):
    return (page.evaluate("document.documentElement.scrollWidth"), serious_faults(page)) == (360, [])


def test_a_reported_tournament_leaves_the_pages_that_are_open(site, visit):
    site.player("bob"), site.player("eve")
    tournament = site.run(SET_UP, name=NAME)
    visitor, entrant = visit(size="phone"), visit("/", "eve", "phone")
    for front in (visitor, entrant):
        expect(front.locator("main")).to_contain_text(NAME)
        assert is_usable(front)

    ada = visit(f"/tournaments/{tournament}/", "ada", "phone")
    ada.get_by_role("link", name="Report this tournament").click()
    ada.get_by_label("Name: offensive").check()
    assert is_usable(ada)
    ada.get_by_role("button", name="Send the report").click()
    expect(ada.get_by_text("Report sent")).to_be_visible()

    mia = visit("/admin/", "mia", "phone")
    mia.get_by_role("link", name="bob").click()
    mia.get_by_label("Take down tournament").check()
    assert is_usable(mia)
    mia.get_by_label("Reason").fill("An unkind name")
    mia.get_by_role("button", name="Only what is ticked").click()
    for page in (visitor, entrant, ada):
        expect(page.locator("body")).not_to_contain_text("Turnip")


def test_an_open_table_follows_a_rename_and_a_take_down(site, visit):
    for name in ("bob", "kim", "lee"):
        site.player(name)
    tournament, match = site.run(PAIR)
    table = visit(f"/matches/{match}/", "kim", "phone")
    places = table.locator("#standing-line, #table-tournament")
    expect(places).to_contain_text(["Swede", "Swede"])

    moderator = visit(f"/admin/tournaments/tournament/{tournament}/change/", "max")
    moderator.get_by_label("Reason").fill("An unkind name")
    moderator.get_by_label("New name").fill("Parsnip")
    moderator.get_by_role("button", name="Rename it").click()
    expect(places).to_contain_text(["Parsnip", "Parsnip"])

    moderator.goto(f"/admin/tournaments/tournament/{tournament}/change/")
    moderator.get_by_label("Reason").fill("Unkind play")
    moderator.get_by_role("button", name="Take it down").click()
    expect(table.locator("body")).not_to_contain_text("Parsnip")
