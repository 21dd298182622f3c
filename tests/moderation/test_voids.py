"""Stopping and voiding a match, whose record that goes on, and lifting it."""

import pytest

from games.accounts.personal_data import delete_account
from games.moderation import reports
from games.moderation.models import Action, Sanction
from games.ratings.models import Result, Standing
from tests.support.moderation import done, press, read
from tests.support.pages import browser_of


def scores(match):
    match.refresh_from_db()
    standings = Standing.objects.order_by("id").values_list("rating", "rated_matches", "wins", "losses")
    return match.voided, list(standings), list(Result.objects.order_by("id").values_list("outcome", "points"))


def on_record():
    return [sanction.player for sanction in Sanction.objects.on_record()]


@pytest.mark.parametrize("page", ["ada", "bob", "match"])
def test_lifting_a_void_restores_the_result_for_both(request, mia, ada, bob, finished, page):
    before = scores(finished)
    for _ in range(2):
        done(mia, finished, f"void:{finished.id}", at_fault=bob.pk)
        assert scores(finished) != before
        done(mia, finished if page == "match" else request.getfixturevalue(page).sanctions.get(lifted=None), "lift")
        assert scores(finished) == before
        assert not Sanction.objects.filter(lifted=None)
    assert all("restored the results of 2 matches" in read(player, "/") for player in (ada, bob))
    assert read(mia, finished).count("Sanction lifted") == 2


def test_the_winner_gets_their_result_back_though_the_other_has_left(mia, ada, bob, finished):
    before = scores(finished)
    done(mia, finished, f"void:{finished.id}", at_fault=bob.pk)
    delete_account(bob)
    done(mia, bob.sanctions.get(), "lift")
    assert scores(finished) == before


def test_a_void_that_was_lifted_on_paper_only_can_still_be_undone(mia, finished):
    """As the first release left it."""
    before = scores(finished)
    done(mia, finished, f"void:{finished.id}")
    Sanction.objects.update(lifted=Action.objects.create(moderator=mia, kind="lift", reason="Sorry"))
    done(mia, finished, "lift")
    assert scores(finished) == before


@pytest.mark.parametrize(("kind", "which"), [("stop", "running"), ("void", "finished")])
def test_the_victim_is_told_and_keeps_a_clean_record(request, mia, ada, bob, eve, kind, which):
    match = request.getfixturevalue(which)
    done(mia, reports.file(ada, bob, "cheating", match=match).case, "ticked", also=f"{kind}:{match.id}")
    assert on_record() == [bob]
    assert "This does not count against you." in read(ada, "/")
    assert "No moderator has acted against you" in read(ada, "/standing/")
    assert "against you" not in read(bob, "/") + read(bob, "/standing/")
    assert "None so far" in read(mia, ada)
    assert "0 sanctions on record" in read(mia, reports.file(eve, ada, "name").case)
    assert "1 sanction on record" in read(mia, reports.file(eve, bob, "name").case)
    assert browser_of(mia).get("/admin/moderation/sanction/").context["cl"].result_list == [bob.sanctions.get()]
    assert not browser_of(ada).get("/accounts/data.json").json()["sanctions"][0]["on_record"]


def test_from_the_matchs_page_nobody_is_at_fault_unless_named(mia, ada, eve, running, finished):
    assert press(mia, running, f"stop:{running.id}", at_fault=eve.pk).status_code == 400
    done(mia, running, f"stop:{running.id}")
    assert on_record() == []
    done(mia, finished, f"void:{finished.id}", at_fault=ada.pk)
    assert on_record() == [ada]


def test_a_spectators_case_puts_a_stop_on_no_record(mia, ada, eve, running):
    done(mia, reports.file(ada, eve, "abuse", match=running).case, "ticked", also=f"stop:{running.id}")
    assert (on_record(), Action.objects.get().player) == ([], None)


def test_a_victim_can_appeal_a_void_but_not_a_stop_which_nothing_undoes(mia, ada, running, finished):
    done(mia, running, f"stop:{running.id}")
    done(mia, finished, f"void:{finished.id}")
    paths = [f"/standing/{sanction.pk}/appeal/" for sanction in ada.sanctions.order_by("id")]
    assert [path in read(ada, "/standing/") for path in paths] == [False, True]
    assert [browser_of(ada).post(path, {"appeal": "I played fair"}).status_code for path in paths] == [409, 302]
    assert "Not on their record" in read(mia, "/admin/moderation/sanction/?state=appealed")
