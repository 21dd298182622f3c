"""Pages that were open before a switch was turned."""

from playwright.sync_api import expect

from tests.support.browser import button
from tests.support.server import PASSWORD

CONFIGURE = "from tests.support.configuration import configure; result = configure(**fields)"


def test_open_pages_follow_the_switches(site, visit):
    site.player("ada"), site.player("bob")
    ada = visit(f"/matches/{site.match('ada', 'bob')}/", "ada")
    visitor = visit("/", size="phone")
    field, lines = ada.get_by_label("Your message"), ada.locator("#chat-lines")
    field.fill("my own words")
    field.press("Enter")
    expect(lines).to_contain_text("my own words")
    expect(visitor.locator("#lobby-running")).to_contain_text("ada")

    site.run(CONFIGURE, fields={"chat": "phrases", "guests": False, "public_lists": False})
    expect(visitor.locator("#lobby-running li")).to_have_count(0)
    field.fill("more words")
    field.press("Enter")
    expect(field).to_be_hidden()
    expect(lines).not_to_contain_text("words")
    button(ada, "Good luck!").click()
    expect(lines).to_contain_text("Good luck!")

    visitor.goto("/ladder/")
    visitor.get_by_role("button", name="Play level 1 of Speed").click()
    expect(visitor.get_by_text("You need an account to play on this site")).to_be_visible()
    visitor.locator("[name=username]").fill("bob")
    visitor.locator("[name=password]").fill(PASSWORD)
    visitor.locator("[name=password]").press("Enter")
    expect(visitor).to_have_url(f"{site.url}/ladder/")
