"""A form that is sent again does nothing more, and its answer is true."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.chat import talk
from games.matches import log
from games.moderation.models import Action, Case, Kind, Report, Sanction
from games.moderation.templatetags.moderation import admin_page
from games.moderation.views.reports import REPORTS_AN_HOUR
from tests.support.matches import play
from tests.support.moderation import DECISIONS, done, form_for
from tests.support.pages import browser_of


def send(player, path, form):
    return browser_of(player).post(path, form, follow=True)


@pytest.mark.parametrize("kind", DECISIONS)
def test_every_button_counts_once_and_reports_success(boss, where, kind):
    row, button = where(kind)
    form = form_for(boss, row, button)
    for _ in range(2):
        answer = send(boss, admin_page(row), form)
        assert (answer.status_code, 'role="alert"' in answer.text) == (200, False)
        assert f"Done: {Kind(kind).label.lower()}" in answer.text
    assert "counted once" in answer.text
    assert boss.actions_taken.count() == 1


def test_another_decision_from_a_second_tab_is_refused_and_kept(mia, noor, bob):
    form = form_for(mia, bob, "mute")
    send(mia, admin_page(bob), form)
    for moderator, change in [(mia, {"reason": "Other words"}), (mia, {"mute": "good"}), (noor, {})]:
        answer = send(moderator, admin_page(bob), form | change)
        assert (answer.status_code, (form | change)["reason"] in answer.text) == (400, True)
    assert Action.objects.count() == 1
    done(mia, bob, "mute")
    assert Action.objects.count() == 2, "the same words from a fresh page are a new decision"


def test_an_old_form_does_not_void_a_match_again(mia, finished):
    form = form_for(mia, finished, f"void:{finished.id}")
    send(mia, admin_page(finished), form)
    done(mia, finished, "lift")
    send(mia, admin_page(finished), form)
    finished.refresh_from_db()
    assert not finished.voided


def test_an_old_form_makes_no_password_link(boss, bob, monkeypatch):
    form = form_for(boss, bob, "reset_link")
    assert "/accounts/reset/" in send(boss, admin_page(bob), form).text
    later = timezone.now() + timedelta(minutes=2)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert "/accounts/reset/" not in send(boss, admin_page(bob), form).text


def test_a_repeated_report_is_one_report_and_meets_no_limit(ada, bob):
    for _ in range(REPORTS_AN_HOUR + 1):
        assert "Report sent" in send(ada, f"/report/{bob.pk}/", {"reason": "abuse"}).text
    assert Report.objects.count() == 1


def test_a_line_is_reported_once_though_the_match_moves_on(mia, ada, running, insult):
    def report():
        return send(ada, f"/matches/{running.id}/report/{insult.pk}/", {"reason": "abuse"}).text

    assert "Report sent" in report()
    step = log.current_state(running).seq
    play(running, until=lambda state: state.seq > step)
    assert "Report sent" in report()
    done(mia, Case.objects.get(), "dismiss")
    assert "a moderator has" in report()
    talk.hide(insult)
    assert "has hidden that message" in report()
    assert insult.text not in report()
    assert (Report.objects.count(), Case.objects.count()) == (1, 1)


def test_an_appeal_sent_again_is_a_success_and_another_is_not_lost(mia, noor, bob):
    done(mia, bob, "mute")
    sanction = Sanction.objects.get()
    path = f"/standing/{sanction.pk}/appeal/"
    for _ in range(2):
        page = send(bob, path, {"appeal": "It was my cat"}).text
        assert ("Your appeal is sent" in page, "not sent" in page) == (True, False)
    second = send(bob, path, {"appeal": "My dog, then"})
    assert (second.status_code, "already appealed" in second.text, "My dog, then" in second.text) == (409, True, True)
    done(noor, sanction, "refuse")
    assert "its answer is below" in send(bob, path, {"appeal": "It was my cat"}).text
