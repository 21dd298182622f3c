import re

from channels.db import database_sync_to_async as stored

from games.accounts.models import Player
from games.lifecycle import operations
from games.moderation import reports
from tests.support.matches import make_match, make_player
from tests.support.moderation import done, read
from tests.support.pages import browser_of


def got_it(player, page):
    """Presses the first such button."""
    form = next(form for form in re.findall("<form .*?</form>", page) if "Got it" in form)
    browser_of(player).post("/standing/seen/", {"sanction": re.findall(r'name="sanction" value="(\d+)"', form)})


def test_a_sanctioned_guest_finds_the_way_to_appeal_after_reading_the_notice(mia):
    guest = make_player("Guest1", kind=Player.Kind.GUEST)
    done(mia, guest, "mute")
    got_it(guest, read(guest, "/"))
    assert ("muted you" in (page := read(guest, "/")), 'href="/standing/"' in page) == (False, True)
    path = re.search(r'action="(/standing/\d+/appeal/)"', read(guest, "/standing/"))[1]
    browser_of(guest).post(path, {"appeal": "It was not me"})
    assert "It was not me" in read(mia, "/admin/")


def test_notices_that_do_not_fit_are_counted_and_follow(mia, bob):
    for number in range(5):
        done(mia, bob, "warn", reason=f"Offence {number}")
    page = read(bob, "/")
    assert (re.findall(r"Offence (\d)", page), "2 more decisions" in page) == (["4", "3", "2"], True)
    got_it(bob, page)
    assert re.findall(r"Offence (\d)", read(bob, "/")) == ["3", "2", "1"]
    assert re.findall(r"Offence (\d)", read(bob, f"/matches/{make_match(bob, 'easy').id}/")) == ["3"]


def test_suspensions_neither_hide_other_notices_nor_are_hidden(mia, bob):
    for length in ("hour", "good", "day", "week"):
        done(mia, bob, "suspend", suspend=length)
    for number in range(3):
        done(mia, bob, "warn", reason=f"Offence {number}")
    told = set()
    while "Got it" in (page := read(bob, "/")):
        assert "suspended you for good" in page
        told |= set(re.findall(r"Offence \d", page))
        got_it(bob, page)
    assert (len(told), page.count("suspended you")) == (3, 1)


def test_a_refused_appeal_gives_way_to_the_suspension_again(mia, noor, bob):
    done(mia, bob, "suspend")
    browser_of(bob).post(f"/standing/{bob.sanctions.get().pk}/appeal/", {"appeal": "Please"})
    done(noor, bob.sanctions.get(), "refuse")
    got_it(bob, read(bob, "/"))
    assert "suspended you until" in read(bob, "/")


def test_what_one_decision_did_to_many_matches_is_one_notice(mia, ada, bob):
    matches = [make_match(ada, bob) for _ in range(5)]
    (case,) = {reports.file(ada, bob, "stalling", match=match).case for match in matches}
    done(mia, case, "ticked", also=[f"stop:{match.id}" for match in matches])
    page = read(bob, "/")
    assert page.count("A moderator has stopped") == page.count("stopped 5 matches of yours") == 1
    got_it(bob, page)
    assert "A moderator has stopped" not in read(bob, "/")


async def test_a_reports_outcome_waits_only_at_a_running_table_and_only_until_it_ends(connect, mia, ada, eve, running):
    def told():
        paths = ("/", f"/matches/{running.id}/", f"/standing/notices/?table={running.id}")
        return ["dealt with" in read(ada, path) for path in paths]

    await stored(lambda: done(mia, reports.file(ada, eve, "name").case, "warn"))()
    assert await stored(told)() == [True, False, False]
    page = await connect("/socket/", ada)
    await page.until("connected")
    await stored(operations.resign)(running, ada.pk)
    await page.until('"moderation"')
    assert await stored(told)() == [True, True, True]
