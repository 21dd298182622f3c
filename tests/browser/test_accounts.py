"""The account pages."""

from playwright.sync_api import expect

from tests.support.access import serious_faults
from tests.support.lobby import at_one_table, button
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
    button(page, "Easy bot, Speed").tap()
    match = at_one_table(page)
    page.locator("#chat").get_by_role("link", name="Sign up").tap()
    page.locator("[name=username]").fill("gina")
    page.locator("[name=password1]").fill(PASSWORD)
    button(page.locator("main"), "Sign up").tap()
    assert at_one_table(page) == match
    expect(page.locator("#seat-0")).to_contain_text("gina")
