"""The account pages."""

import time

import pytest
from playwright.sync_api import expect

from tests.support.access import serious_faults
from tests.support.browser import button, fill_sign_up
from tests.support.lobby import at_one_table, easy_bot
from tests.support.server import PASSWORD

RESET_LINK = """
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
player = occupant(name)
uid = urlsafe_base64_encode(str(player.pk).encode())
result = reverse("password_reset_confirm", args=[uid, default_token_generator.make_token(player)])
"""


def check(page, path=None):
    assert not path or page.goto(path).ok, path
    assert page.evaluate("document.documentElement.scrollWidth") == 360, page.url
    assert serious_faults(page) == [], page.url


def test_the_ways_in_fit_a_phone_and_pass_axe(site, visit):
    site.player("ada")
    page = visit(size="phone")
    for path in ("/accounts/reset/", site.run(RESET_LINK, name="ada"), "/accounts/reset/x/y/"):
        check(page, path)
    for path, submit in (("/accounts/login/", "Log in"), ("/accounts/signup/", "Sign up")):
        page.goto(path)
        page.locator("[name=username]").fill("ada")
        page.locator("[type=password]").fill("x")
        button(page.locator("main"), submit).tap()
        expect(page.locator(".errorlist").first).to_be_visible()
        check(page)


def test_the_account_pages_fit_a_phone_and_pass_axe(visit):
    fields = {"email": f"{'w' * 60}@example.org", "barred_shape": "w"}
    page = visit("/accounts/", "W" * 20, size="phone", fields=fields)
    for path in ("", "password/", "email/", "name/", "delete/"):
        check(page, f"/accounts/{path}")


def test_a_guest_who_signs_up_at_the_table_keeps_the_seat(visit):
    page = visit(size="phone")
    easy_bot(page).tap()
    match = at_one_table(page)
    page.get_by_label("Menu for").tap()
    page.locator(".site-header").get_by_role("link", name="Sign up").tap()
    page.locator("[name=username]").fill("gina")
    page.locator("[name=password1]").fill(PASSWORD)
    button(page.locator("main"), "Sign up").tap()
    assert at_one_table(page) == match
    expect(page.locator("#seat-0")).to_contain_text("gina")


def double_click(page, target):
    """On a link so slow that the server has the first click before the second, and the page stays for both."""
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    conditions = {"offline": False, "latency": 1500, "downloadThroughput": -1, "uploadThroughput": -1}
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", conditions)
    target.hover()
    with page.expect_event("load"):
        for clicks in (1, 2):
            page.mouse.down(click_count=clicks), page.mouse.up(click_count=clicks)
            time.sleep(0.3)
    devtools.detach()
    assert len(posts) == 2


@pytest.mark.parametrize("guest", [None, "Guest0000001"])
def test_a_double_click_signs_up(visit, guest):
    name = "dora" if guest else "dave"
    page = visit("/accounts/signup/", guest, size="phone", fields={"kind": "guest"})
    double_click(page, fill_sign_up(page, name))
    expect(page).to_have_url("/")
    expect(page.locator(".header-name")).to_have_text(name)


def test_a_double_click_sets_a_new_password(site, visit):
    site.player("rita")
    page = visit(site.run(RESET_LINK, name="rita"))
    for field in page.locator("[type=password]").all():
        field.fill("a quite new password")
    double_click(page, button(page, "Save"))
    expect(page.locator(".site-notices .notice")).to_have_text(["Your password is changed. Log in with the new one."])


def test_back_and_the_same_button_does_it_again(visit):
    page, replays = visit("/replays/"), set()
    for _ in range(2):
        page.locator("form[action='/replays/bots/'] button").first.click()
        page.wait_for_url("**/replay/*")
        replays.add(page.url.split("/")[-3])
        page.go_back()
    assert len(replays) == 2


def test_an_invitation_still_works_after_signing_up_in_another_tab(site, visit):
    site.player("hana")
    match = site.match("hana")
    page = visit(f"/matches/{match}/")
    (other := page.context.new_page()).goto("/accounts/signup/")
    fill_sign_up(other, "ivan").click()
    expect(other.locator(".header-name")).to_have_text("ivan")
    page.locator("form[action$='/join/'] button").first.click()
    assert at_one_table(page) == match
    expect(page.locator("#seat-1")).to_contain_text("ivan")


@pytest.mark.parametrize("source", ["body", "form[method=post]"], ids=["header", "header and field"])
def test_htmx_still_works_after_logging_in_in_another_tab(site, visit, source):
    site.player("jo")
    page = visit()
    (other := page.context.new_page()).goto("/accounts/login/")
    other.locator("[name=username]").fill("jo")
    other.locator("[name=password]").fill(PASSWORD)
    button(other.locator("main"), "Log in").click()
    expect(other.locator(".header-name")).to_have_text("jo")
    with page.expect_response("**/standing/seen/") as answer:
        page.evaluate("(source) => htmx.ajax('POST', '/standing/seen/', { source, swap: 'none' })", source)
    assert answer.value.status == 200
