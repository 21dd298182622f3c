from datetime import timedelta

from django.apps import apps
from django.contrib.admin.models import CHANGE, LogEntry
from django.utils import timezone

from games.accounts import guests
from games.accounts.models import Player
from games.accounts.personal_data import delete_account
from games.chat import talk
from games.moderation import reports
from games.moderation.admin import site
from games.moderation.models import Action, Sanction
from tests.support.matches import make_match, make_player
from tests.support.moderation import browser_of, done, read


def test_a_deleted_account_leaves_no_name_address_or_chat_and_everything_still_opens(mia, ada, eve):
    gone = make_player("Zoë", email="zz@example.org")
    match = make_match(gone, ada)
    line = talk.say(match, gone, "you are a turnip")
    case = reports.file(ada, gone, "abuse", "ZOË said 'you are a turnip'", match=match, line=line).case
    reports.file(gone, ada, "abuse", "my own story")
    done(mia, case, "rename", also=f"hide:{line.pk}", reason="Zoë (zz@example.org) wrote: You are a turnip. No.")
    done(mia, eve, "warn", reason="Egged zoë on")
    browser_of(gone).post(f"/standing/{gone.sanctions.first().pk}/appeal/", {"appeal": "my own story"})
    LogEntry.objects.log_actions(mia.pk, [gone], CHANGE)
    gone.refresh_from_db()
    delete_account(gone)

    tables = [*apps.get_app_config("moderation").get_models(), LogEntry]
    kept = str([list(model.objects.values()) for model in tables]).lower()
    assert not [word for word in ("zoë", "zz@example.org", "turnip", "my own story") if word in kept]
    assert Action.objects.get(kind="hide").reason == "[deleted] ([deleted]) wrote: [deleted]. No."
    assert Action.objects.count() == 3
    for model, section in site._registry.items():
        for page in [section.list_url, *model.objects.all()]:
            assert "zoë" not in read(mia, page).lower()
    assert "Deleted player" in read(mia, "/admin/moderation/action/")


def test_signing_up_as_a_word_does_not_blot_it_out_of_the_log(mia, bob):
    done(mia, bob, "warn", reason="Stalling again")
    delete_account(make_player("stalling"))
    assert Action.objects.get().reason == "Stalling again"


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
