"""From a report to a suspension and its appeal, in real browsers."""

import pytest
from playwright.sync_api import expect

from tests.support.access import serious_faults
from tests.support.browser import button

MAKE_MODERATOR = "from tests.support.moderation import make_moderator; make_moderator(name)"
REPORT = """
from games.moderation import reports
reports.file(occupant(reporter), occupant(name), "cheating", match=Match.objects.get(pk=id))
"""
WARN = """
from games.moderation import decisions, models, proposals
for reason in reasons:
    decisions.decide(occupant(moderator), [proposals.Proposal(models.Kind.WARN, occupant(name))], reason)
"""


@pytest.fixture
def moderator(site, visit):
    def moderator(name, size):
        site.run(MAKE_MODERATOR, name=name)
        return visit("/admin/", name, size)

    return moderator


def sound(page):
    assert not serious_faults(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_a_report_to_a_suspension_and_back(site, visit, moderator):
    site.player("ada"), site.player("bob")
    table = f"/matches/{site.match('ada', 'bob', options={'timed': False})}/"
    ada, bob = visit(table, "ada"), visit(table, "bob")
    for page in (ada, bob):
        page.click("[data-move=ready]")
    expect(ada.locator("#resign")).to_be_visible()
    bob.locator("#chat input[name=text]").fill("you are a turnip")
    bob.keyboard.press("Enter")

    ada.get_by_label("Block or report bob").click()
    button(ada, "Report").click()
    ada.get_by_label("What happened?").fill("He will not stop")
    button(ada, "Send the report").click()
    expect(ada.get_by_role("dialog")).to_contain_text("Report sent")
    button(ada, "Close").click()

    mia = moderator("mia", "laptop")
    mia.get_by_role("link", name="bob Abuse").click()
    expect(mia.locator(".marked")).to_contain_text("you are a turnip")
    expect(mia.locator(".replay-board")).to_be_visible()
    expect(button(mia, "Suspend")).to_be_in_viewport()
    sound(mia)
    mia.get_by_label("Reason").click()
    mia.keyboard.type("Insults in chat")
    button(mia, "Suspend").click()
    expect(mia.locator("main")).to_contain_text("Nothing is waiting")

    expect(bob.locator("#moderation-news")).to_contain_text("suspended you until")
    expect(bob.locator("#moderation-news")).to_contain_text("Insults in chat")
    expect(ada.locator("[data-result]")).to_contain_text("You win")
    expect(ada.locator("main")).to_contain_text("A moderator has removed bob from your table")
    expect(ada.locator("main")).to_contain_text("Your report has been dealt with")
    button(ada, "Got it").click()
    expect(ada.locator("main")).not_to_contain_text("dealt with")

    bob.get_by_role("link", name="Details and appeal").click()
    bob.get_by_label("Why should it be lifted?").fill("I meant it kindly")
    sound(bob)
    button(bob, "Send the appeal").click()
    expect(bob.locator("main")).to_contain_text("Appeal waiting")

    noor = moderator("noor", "phone")
    sound(noor)
    noor.get_by_role("link", name="I meant it kindly").click()
    noor.get_by_label("Reason").fill("A first offence")
    sound(noor)
    button(noor, "Lift it").click()
    expect(bob.locator("main")).to_contain_text("Nothing stops you from playing")
    expect(bob.locator("main")).to_contain_text("A first offence")


def test_a_replay_is_reported_at_the_step_on_screen(site, visit, moderator):
    site.player("cy"), site.player("di")
    match_id = site.match("cy", "di", game="dash")
    site.run("play(Match.objects.get(pk=id))", id=match_id)
    cy = visit(f"/matches/{match_id}/replay/?step=8&view=all", "cy", "phone")
    cy.keyboard.press("End")
    last = len(site.events(match_id))
    cy.wait_for_url(f"**/?step={last}&view=all")
    cy.get_by_role("link", name="Report this moment").click()
    cy.get_by_label("Cheating").check()
    sound(cy)
    button(cy, "Send the report").click()
    expect(cy.get_by_role("dialog")).to_contain_text("Report sent")

    ole = moderator("ole", "phone")
    ole.get_by_role("link", name="di Cheating").click()
    expect(ole.locator("#moment")).to_contain_text(f"step {last} of {last}")
    sound(ole)
    for path in ("/admin/matches/match/", f"/admin/matches/match/{match_id}/change/"):
        ole.goto(path)
        sound(ole)


def test_enter_decides_nothing_and_a_double_click_decides_once(site, moderator):
    site.player("ed"), site.player("flo")
    match_id = site.match("ed", "flo")
    site.run("play(Match.objects.get(pk=id))", id=match_id)
    site.run(REPORT, reporter="ed", name="flo", id=match_id)
    pia = moderator("pia", "laptop")
    pia.get_by_role("link", name="flo Cheating").click()
    posts = []
    pia.on("request", lambda request: request.method == "POST" and posts.append(request.post_data))
    pia.get_by_label("Reason").fill("A program played")
    pia.get_by_label("Void match").check()
    pia.get_by_label("Void match").press("Enter")
    pia.get_by_label("How long to mute").press("Enter")
    pia.keyboard.press("Escape")
    button(pia, "Only what is ticked").dblclick()
    expect(pia.locator(".site-notices")).to_contain_text("Done: match voided (flo).")
    assert all("do=ticked" in post for post in posts)
    assert site.run("result = list(occupant('pia').actions_taken.values_list('kind', flat=True))") == ["void"]


def test_long_notices_fit_a_phone_and_a_guest_appeals_from_the_menu(site, visit, moderator):
    guest = visit("/", "Guest9", "phone", fields={"kind": "guest"})
    sam = moderator("sam", "phone")
    site.run(WARN, moderator="sam", name="Guest9", reasons=[letter * 1000 for letter in "MNOW"])
    guest.reload()
    expect(guest.locator("#moderation-news")).to_contain_text("1 more decision")
    sound(guest)
    for letter in "WONM":
        notice = guest.locator("#moderation-news .notice").filter(has_text=letter * 10)
        button(notice, "Got it").click()
        expect(notice).to_have_count(0)
    guest.get_by_label("Menu for Guest9").click()
    guest.get_by_role("link", name="Account status").click()
    guest.get_by_text("Appeal", exact=True).first.click()
    guest.get_by_label("Why should it be lifted?").first.fill("X" * 1000)
    button(guest, "Send the appeal").dblclick()
    expect(guest.locator(".site-notices")).to_contain_text("Your appeal is sent")
    sound(guest)
    sam.reload()
    sound(sam)
    sam.get_by_role("link", name="XXXX").click()
    sound(sam)


def test_a_notice_that_no_push_announced_comes_when_the_page_connects(site, visit):
    site.run(MAKE_MODERATOR, name="tam")
    page = visit("/rules/speed/", "gus")
    site.run(WARN, moderator="tam", name="gus", reasons=["While you were away"])
    site.stop()
    site.start()
    expect(page.locator("#moderation-news")).to_contain_text("While you were away")
