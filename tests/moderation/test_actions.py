from datetime import timedelta

import pytest
from channels.db import database_sync_to_async as stored
from django.utils import timezone
from django.utils.html import strip_tags

from games.accounts.models import HeldName, Player
from games.accounts.personal_data import delete_account
from games.api import tokens
from games.chat import talk
from games.lifecycle import operations
from games.matches import seating
from games.moderation import reports
from games.moderation.models import Action, Case, Sanction
from games.moderation.templatetags.moderation import admin_page
from games.ratings.models import Standing
from tests.support.matches import make_match, make_player
from tests.support.moderation import done, form_for, press, read
from tests.support.pages import browser_of


def fresh(row):
    row.refresh_from_db()
    return row


def test_a_verdict_takes_its_ticked_steps_along_and_logs_each(mia, bob, case, insult, running):
    done(mia, case, "mute", also=[f"hide:{insult.pk}", f"stop:{running.id}"], reason="Insults")
    assert (fresh(case).outcome, fresh(insult).hidden, fresh(running).reason) == ("upheld", True, "stopped")
    assert list(Action.objects.order_by("id").values_list("kind", "moderator", "player", "case", "reason")) == [
        (kind, mia.pk, bob.pk, case.pk, "Insults") for kind in ("hide", "stop", "mute")
    ]


@pytest.mark.parametrize(
    "fault",
    [
        {"reason": ""},
        {"reason": " \u200b\0 "},
        {"reason": "x" * 1001},
        {"suspend": ""},
        {"suspend": "\0"},
        {"do": "ticked"},
        {"do": "appoint"},
        {"also": "void:aaaaaaaaaaaa"},
        {"seen": "9" * 5000},
    ],
)
def test_a_faulty_decision_changes_nothing(mia, bob, case, fault):
    response = press(mia, case, **{"do": "suspend"} | fault)
    assert response.status_code == 400
    assert 'role="alert"' in response.text
    assert (fresh(case).outcome, fresh(bob).is_suspended, Action.objects.count()) == ("", False, 0)


def test_a_report_that_comes_in_meanwhile_must_be_read_first(mia, eve, bob, case):
    form = form_for(mia, case, "dismiss", reason="My own words")
    reports.file(eve, bob, "cheating", "Something new")
    page = browser_of(mia).post(admin_page(case), form).text
    assert fresh(case).outcome == ""
    assert "Something new" in page
    assert "My own words" in page


def test_a_suspension_clears_every_table_and_the_opponent_wins(mia, ada, bob, running):
    waiting = make_match(bob)
    done(mia, bob, "suspend")
    assert (fresh(running).winner, running.reason, fresh(waiting).reason) == (0, "resigned", "abandoned")
    with pytest.raises(seating.CannotSit):
        make_match(bob)


async def test_a_suspension_reaches_open_sockets(connect, mia, ada, bob, running):
    table, page = await connect(f"/matches/{running.id}/socket/", bob), await connect("/socket/", ada)
    other = await connect(f"/matches/{running.id}/socket/", ada)
    await page.until("connected")
    await table.until("pong")
    await stored(done)(mia, bob, "suspend")
    assert await table.closed() == 4001
    await other.until("You win")
    await page.until("A moderator has removed")


def test_a_suspension_stops_a_token_until_it_is_lifted(mia, client):
    bot = make_player("robby", kind=Player.Kind.BOT)
    headers = {"Authorization": f"Bearer {tokens.issue(bot)}"}
    done(mia, bot, "suspend", suspend="good")
    assert client.get("/api/v1/matches", headers=headers).status_code == 403
    done(mia, Sanction.objects.get(), "lift")
    assert client.get("/api/v1/matches", headers=headers).status_code == 200


def test_timed_sanctions_lapse_by_themselves(mia, bob, running, monkeypatch):
    done(mia, bob, "mute", mute="hour")
    with pytest.raises(talk.CannotSay):
        talk.say(running, bob, "hello")
    done(mia, bob, "suspend", suspend="hour")
    later = timezone.now() + timedelta(minutes=61)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert talk.say(make_match(bob, "easy"), bob, "hello")
    assert not Sanction.objects.in_force()


def test_lifting_one_of_two_leaves_the_other(mia, bob):
    done(mia, bob, "mute", mute="good")
    done(mia, bob, "mute", mute="day")
    longer, shorter = Sanction.objects.order_by("id")
    assert fresh(bob).muted_until.year == 9999
    done(mia, longer, "lift")
    assert fresh(bob).muted_until == shorter.action.until
    done(mia, shorter, "lift")
    assert not fresh(bob).is_muted


def test_voiding_refunds_through_the_ledger_once_and_tells_both(mia, ada, bob, finished):
    standings = Standing.objects.filter(game="speed")
    assert not standings.filter(rating=1500).exists()
    done(mia, finished, f"void:{finished.id}")
    assert press(mia, finished, f"void:{finished.id}").status_code == 400
    assert list(standings.values_list("rating", flat=True)) == [1500, 1500]
    assert finished.rating_changes.filter(is_refund=True).count() == 2
    assert all("voided a match of yours" in read(player, "/") for player in (ada, bob))


def test_a_step_that_comes_too_late_undoes_the_whole_decision(mia, ada, bob, case, insult, running, monkeypatch):
    monkeypatch.setattr(operations, "stop", lambda match: False)
    assert press(mia, case, "warn", also=[f"hide:{insult.pk}", f"stop:{running.id}"]).status_code == 400
    assert (fresh(insult).hidden, fresh(case).outcome, Action.objects.count()) == (False, "", 0)


def test_lifting_gives_back_a_message_an_import_and_a_name(mia, bob, insult, imported):
    def now():
        return fresh(insult).hidden, fresh(imported).has_replay, fresh(bob).username == "bob", bob.must_rename

    done(mia, insult, f"hide:{insult.pk}")
    done(mia, imported, f"take_down:{imported.id}")
    done(mia, bob, "rename")
    assert now() == (True, False, False, True)
    assert "Pick a new name" in read(bob, "/")
    for sanction in Sanction.objects.all():
        done(mia, sanction, "lift")
    assert now() == (False, True, True, False)


@pytest.mark.parametrize("kind", ["rename", "suspend"])
def test_lifting_frees_the_name_of_a_deleted_account(mia, bob, kind, monkeypatch):
    done(mia, bob, kind, suspend="good")
    delete_account(bob)
    later = timezone.now() + timedelta(days=31)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert HeldName.find("bob")
    done(mia, Sanction.objects.get(), "lift")
    assert not HeldName.find("bob")


def test_the_player_is_told_what_why_and_until_when_but_not_by_whom(mia, bob):
    done(mia, bob, "suspend", reason="<Threats>")
    for path in ("/", "/standing/"):
        page = read(bob, path)
        assert f"suspended you until {fresh(bob).suspended_until.day} " in strip_tags(page)
        assert "&lt;Threats&gt;" in page
        assert "mia<" not in page


def test_one_appeal_which_somebody_else_answers(mia, noor, ada, bob):
    done(mia, bob, "suspend")
    sanction = Sanction.objects.get()
    path = f"/standing/{sanction.pk}/appeal/"
    assert browser_of(ada).post(path, {"appeal": "Not mine"}).status_code == 404
    assert browser_of(bob).post(path, {"appeal": " "}).status_code == 400
    browser_of(bob).post(path, {"appeal": "It was my cat"})
    assert "It was my cat" in read(noor, "/admin/")
    assert press(mia, sanction, "refuse").status_code == 400
    done(noor, sanction, "refuse", reason="Cats cannot type")
    browser_of(bob).post(path, {"appeal": "My dog, then"})
    assert (fresh(sanction).appeal, fresh(bob).is_suspended) == ("It was my cat", True)
    assert "Cats cannot type" in read(bob, "/")
    assert "It was my cat" not in read(noor, "/admin/")


def test_a_password_link_works_once_and_is_kept_nowhere(boss, bob, client, caplog):
    caplog.set_level("DEBUG", "games")
    response = press(boss, bob, "reset_link")
    link = response.context["link"]
    token = link.split("/")[-2]
    assert Action.objects.get().kind == "reset_link"
    assert "no-store" in response["Cache-Control"]
    assert token not in str(list(Action.objects.values())) + caplog.text + str(response.cookies)
    client.post(client.get(link).url, {"new_password1": "a quite new phrase", "new_password2": "a quite new phrase"})
    assert fresh(bob).check_password("a quite new phrase")
    assert not client.get(link).context["validlink"]


def test_a_dismissal_is_not_shown_to_the_player(mia, bob, case):
    done(mia, case, "dismiss")
    assert Case.objects.get().outcome == "dismissed"
    assert "No moderator has acted" in read(bob, "/standing/")
