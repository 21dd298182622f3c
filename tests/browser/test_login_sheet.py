"""A teacher pastes a class, and a pupil logs in by the slip."""

from playwright.sync_api import expect

from tests.browser.test_accounts import check
from tests.support.browser import button
from tests.support.server import PASSWORD

CLASS = "Class 7b\nSurname\tFirst name\nLovelace\tAda\nLee\tSam\nLee\tSam\nFeatherstonehaugh\tMaximiliana"


def test_from_a_pasted_list_to_a_pupil_with_a_password(visit):
    teacher = visit("/admin/accounts/sheet/", "boss", "phone", {"is_staff": True, "is_superuser": True})
    teacher.get_by_label("Names", exact=True).fill(CLASS)
    button(teacher, "Check the names").tap()
    teacher.get_by_label("Row 3: account name").fill("countess")
    teacher.keyboard.press("Enter")
    check(teacher)
    button(teacher, "Make the accounts and their slips").dblclick()
    expect(teacher.locator(".slips > li")).to_have_count(4)
    check(teacher)
    teacher.emulate_media(media="print")
    expect(teacher.locator(".site-header")).to_be_hidden()

    pupil = visit(teacher.locator(".slips .address").first.inner_text(), size="phone")
    check(pupil)
    referrers = []
    pupil.on("request", lambda request: referrers.append(request.headers.get("referer", "")))
    pupil.reload()
    button(pupil, "Log in on this device").dblclick()
    expect(pupil.locator("main")).to_contain_text("You are logged in as countess")
    check(pupil)
    assert not [referrer for referrer in referrers if "/in/" in referrer]
    pupil.get_by_label("New password").fill(PASSWORD)
    button(pupil, "Save password").tap()
    expect(pupil.locator("main")).to_contain_text("Your password is saved")

    teacher.emulate_media(media="screen")
    teacher.get_by_role("link", name="Back to the sheet").tap()
    button(teacher, "Withdraw all links").tap()
    check(teacher)
    button(teacher, "Keep them").tap()
    button(teacher, "New slips for everybody").tap()
    button(teacher, "Yes, make new slips").dblclick()
    expect(teacher.locator(".slips > li")).to_have_count(4)
