from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.admin.models import CHANGE, LogEntry
from django.utils import timezone
from django.utils.html import escape

from games.accounts import guests
from games.accounts.models import Player
from games.accounts.personal_data import delete_account
from games.chat import talk
from games.moderation import reports
from games.moderation.admin.sites import site
from games.moderation.models import Action, Sanction
from tests.support.matches import make_match, make_player
from tests.support.moderation import MODERATORS_SECTIONS, done, read
from tests.support.pages import browser_of


def test_a_deleted_account_leaves_no_name_or_words_of_its_own_and_everything_still_opens(mia, boss, ada, eve):
    gone = make_player("Zoë", email="zz@example.org")
    match = make_match(gone, ada)
    line = talk.say(match, gone, "you are a turnip")
    case = reports.file(ada, gone, "abuse", "So rude", match=match, line=line).case
    reports.file(gone, ada, "abuse", "my own story")
    done(mia, eve, "warn", reason="Egged @zoë on")
    done(mia, case, "rename", also=f"hide:{line.pk}", reason="@ZOË's name and words")
    browser_of(gone).post(f"/standing/{gone.sanctions.first().pk}/appeal/", {"appeal": "my own story"})
    LogEntry.objects.log_actions(mia.pk, [gone], CHANGE)
    gone.refresh_from_db()
    log = list(Action.objects.order_by("id").values())
    assert "Zoë" in read(mia, Action.objects.get(kind="rename"))
    delete_account(gone)

    assert list(Action.objects.order_by("id").values()) == log
    tables = [*apps.get_app_config("moderation").get_models(), LogEntry]
    kept = str([list(model.objects.values()) for model in tables]).lower()
    assert not [word for word in ("zoë", "zz@example.org", "turnip", "my own story") if word in kept]
    for section in site.sections:
        for page in [section.list_url, *section.model.objects.all()]:
            assert "zoë" not in read(mia if section in MODERATORS_SECTIONS else boss, page).lower()
    assert "Egged Deleted player on" in read(mia, "/admin/moderation/action/")
    assert "Egged Deleted player on" in read(eve, "/standing/")


def test_deleting_an_account_changes_nobody_elses_words(mia, ada, bob):
    spam = make_player("Spam", email="spam@example.org")
    match = make_match(spam, bob)
    talk.say(match, spam, "no")
    words = "Spam, and no apology. Write to spam@example.org"
    done(mia, reports.file(ada, bob, "abuse", words, match=match).case, "warn", also=f"stop:{match.id}", reason=words)
    done(mia, reports.file(ada, spam, "abuse", words).case, "mute", reason=words)
    browser_of(bob).post(f"/standing/{bob.sanctions.first().pk}/appeal/", {"appeal": words})
    delete_account(spam)
    assert [action.reason_with_names for action in Action.objects.all()] == [words] * 3
    assert list(ada.reports_made.values_list("note", flat=True)) == [words] * 2
    assert bob.sanctions.first().appeal == words


def test_a_deleted_moderators_reasons_stay(mia, noor, bob):
    done(mia, bob, "warn", reason="Be kind")
    delete_account(mia)
    page = read(noor, Action.objects.get())
    assert ("Be kind" in page, "Deleted player" in page, "mia" in page) == (True, True, False)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("@BOB, (@ada) and @bob's", "@bob, (@ada) and @bob's"),
        ("@nobody @ @@bob me@bob", "@nobody @ @@bob me@bob"),
        ("\ufff91\ufffb <b>@bob</b>", "1 <b>@bob</b>"),
    ],
)
def test_a_reason_reads_as_it_was_typed(mia, ada, bob, eve, typed, shown):
    done(mia, eve, "warn", reason=typed)
    assert f"<bdi>{escape(shown)}</bdi>" in read(eve, "/")
    assert browser_of(eve).get("/accounts/data.json").json()["sanctions"][0]["reason"] == shown


def test_a_name_with_punctuation_goes_with_its_own_account_and_no_other(mia, eve):
    irish, _, ann = (make_player(name) for name in ("O'Brien", "Ann’Marie", "Ann"))
    done(mia, eve, "warn", reason="Rude to @O'Brien's friends @Ann’Marie and @Ann.")
    delete_account(irish), delete_account(ann)
    assert Action.objects.get().reason_with_names == "Rude to Deleted player's friends @Ann’Marie and Deleted player."


def test_a_guest_is_mentioned_by_their_whole_name(mia, eve):
    otter, other = (make_player(name, kind="guest") for name in ("Guest Otter", "Guest Otter 42"))
    done(mia, eve, "warn", reason="Rude to @guest otter 42's friend, to @Guest Otter 3 times, and to @Guest Owl.")
    otter.rename("ann"), other.rename("ben")
    assert Action.objects.get().reason_with_names == "Rude to @ben's friend, to @ann 3 times, and to @Guest Owl."


def test_lifting_does_not_bring_back_a_deleted_players_import(mia, bob, imported):
    done(mia, imported, f"take_down:{imported.id}")
    delete_account(bob)
    done(mia, Sanction.objects.get(), "lift")
    imported.refresh_from_db()
    assert not imported.has_replay


def test_the_download_has_their_own_reports_and_sanctions_only(mia, ada, bob, case):
    done(mia, case, "warn", reason="Be kind")
    hers, his = (browser_of(player).get("/accounts/data.json").json() for player in (ada, bob))
    assert [(report["note"], report["outcome"]) for report in hers["reports"]] == [("He keeps at it", "upheld")]
    assert [(sanction["kind"], sanction["reason"]) for sanction in his["sanctions"]] == [("warn", "Be kind")]
    assert his["reports"] == hers["sanctions"] == []


def test_clearing_unused_guests_keeps_their_reports_and_cases(mia, ada, bob):
    old = {"kind": Player.Kind.GUEST, "date_joined": timezone.now() - timedelta(days=2)}
    reporter, reported = make_player("Guest2", **old), make_player("Guest3", **old)
    case = reports.file(reporter, bob, "name").case
    reports.file(ada, reported, "abuse")
    guests.clear_unused()
    assert list(Player.objects.filter(kind=Player.Kind.GUEST)) == [reported]
    assert "a guest who has left" in read(mia, case)
