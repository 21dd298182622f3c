"""From a player's account to a match against their bot."""

import subprocess
import sys

from playwright.sync_api import expect

from tests.support.access import serious_faults
from tests.support.browser import button
from tests.support.lobby import at_one_table
from tests.support.services import wait_until


def check(page):
    assert page.evaluate("document.documentElement.scrollWidth") == 360, page.url
    assert serious_faults(page) == [], page.url


def test_a_new_bot_comes_online_takes_a_challenge_and_stops_with_its_token(site, visit, tmp_path):
    owner, rival = visit("/accounts/bots/", "ada", size="phone"), visit("/bots/", "bob", size="phone")
    owner.get_by_label("The bot's name").fill("W" * 20)
    button(owner, "Make the bot and its token").dblclick()
    token = owner.locator("#token").input_value()
    check(owner)
    with owner.expect_download() as download:
        owner.get_by_role("link", name="bot.py").tap()
    download.value.save_as(tmp_path / "bot.py")
    environment = site.environment | {"TOKEN": token, "no_proxy": "*"}
    with subprocess.Popen([sys.executable, tmp_path / "bot.py", site.url], env=environment) as program:
        try:
            expect(rival.locator("#bots")).to_contain_text("Run by ada.")
            check(rival)
            rival.get_by_role("link", name="Challenge").tap()
            button(rival, "Send the challenge").tap()
            match = at_one_table(rival)
            wait_until(lambda: any(event["type"] == "ready" for event in site.events(match)))

            other_tab = owner.context.new_page()
            other_tab.goto("/accounts/bots/")
            check(other_tab)
            other_tab.get_by_role("link", name="Replace token").tap()
            button(other_tab, "Replace the token").tap()
            expect(owner.get_by_text("no longer works")).to_be_visible()
            assert program.wait(60) == 1
            expect(other_tab.locator("#token")).to_be_visible()
            other_tab.reload()
            expect(other_tab.locator("h1")).to_have_text("Your bots")
        finally:
            program.kill()
    assert token not in site.log + owner.content()
