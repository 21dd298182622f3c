"""The mail that it is one's move, and the warning, against a mail server on loopback."""

import re
from datetime import timedelta

import pytest
from django.core.mail.backends.smtp import EmailBackend
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.accounts.models import Player
from games.accounts.personal_data import delete_account
from games.correspondence import consent, mailer, turns
from games.correspondence.models import Consent, Visit
from games.live.regions import room
from games.matches.models import Seat
from games.rules.dash.events import EdgeTaken
from tests.support.configuration import configure
from tests.support.correspondence import SlowRace, give_consent, pass_time, query_plans
from tests.support.pages import browser_of

MOVE, WARNING = "Your move against bob", "Your time against bob is running out"


@pytest.fixture
def race(sink, ada, bob):
    """It has just become Ada's move, and she wants mail."""
    give_consent(ada)
    return SlowRace(ada, bob).to_turn(1)


@pytest.fixture
def after(sink):
    def after(**span):
        """The subjects of what is sent by then."""
        before = len(sink.received)
        pass_time(**span)
        for seat_id in mailer.due():
            mailer.attend(seat_id)
        return [mail["Subject"] for mail in sink.received[before:]]

    return after


def test_each_move_gets_one_mail_and_one_warning(race, after):
    for turn in (2, 3):
        assert after(seconds=1) == []
        assert after(minutes=2) == [MOVE]
        assert after(hours=17) == []
        assert after(hours=1) == [WARNING]
        assert after(hours=5) == []
        race.to_turn(turn)


def test_a_mail_has_its_links_and_names_no_card(race, after, sink):
    after(minutes=2)
    (mail,) = sink.received
    stop, text = f"http://testserver/turns/mail/{Consent.objects.get().key}/stop/", mail.get_content()
    assert dict(mail.raw_items())["List-Unsubscribe"].strip() == f"<{stop}>"
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert {stop, f"http://testserver{race.url}"} <= set(text.split())
    assert "Dead Man's Dash against bob waits for you to take your edge" in text
    assert "about 24 hours" in text
    assert not re.search("spades|hearts|diamonds|clubs|joker", text)


def test_a_mail_comes_from_the_sites_name(race, after, sink):
    configure(name="Zoë's club, 7B")
    after(minutes=2)
    assert [sender.display_name for sender in sink.received[0]["From"].addresses] == ["Zoë's club, 7B"]


def test_links_use_the_public_address_if_there_is_one(race, after, sink, settings):
    settings.SITE_URL = "https://cards.example.org"
    after(minutes=2)
    assert f"https://cards.example.org{race.url}" in sink.received[0].get_content()
    assert "testserver" not in sink.received[0].as_string()


def test_a_mail_says_when_the_next_miss_loses(race, after, sink):
    race.store(EdgeTaken("draw", card=race.race.state.board.pile[0], seat=0, auto=True)).to_turn(2)
    assert after(hours=19) == [WARNING]
    assert "after that you lose" in sink.received[0].get_content()


def test_none_comes_for_a_move_that_is_made(race, after):
    race.store(EdgeTaken("in_strip", slots=(8, 9), seat=0))
    assert after(minutes=2) == after(hours=19) == []


def test_none_comes_for_a_move_that_is_made_while_connecting(race, after, monkeypatch):
    connect = EmailBackend.open
    monkeypatch.setattr(EmailBackend, "open", lambda self: (race.to_turn(2), connect(self))[1])
    assert after(minutes=2) == []
    monkeypatch.setattr(EmailBackend, "open", connect)
    assert after(minutes=2) == [MOVE]


def test_whoever_saw_that_it_is_their_move_gets_only_the_warning(race, after, ada):
    browser_of(ada).post(f"{race.url}visit/")
    assert after(hours=1) == []
    assert after(hours=18) == [WARNING]


def test_none_comes_at_the_table_but_a_forgotten_tab_is_warned(race, after, ada, runtime):
    runtime.presence.enter(room(race.match.id), "0")
    pass_time(hours=19)
    browser_of(ada).post(f"{race.url}visit/")
    assert after(minutes=1) == after(minutes=5) == []
    assert after(minutes=5) == [WARNING]


def test_an_outages_extra_hour_is_the_same_move(race, after, ada):
    assert after(hours=19) == [WARNING]
    awaited = Seat.objects.filter(player=ada)
    awaited.update(due_at=F("due_at") + timedelta(minutes=30))
    turns.note_awaited(awaited)
    assert after(minutes=2) == []


@pytest.mark.parametrize(
    "change",
    [
        consent.turn_off,
        delete_account,
        lambda ada: Consent.objects.update(confirmed_at=None),
        lambda ada: Player.objects.update(email="another@example.org"),
        lambda ada: Player.objects.update(email=""),
        lambda ada: Player.objects.update(suspended_until=timezone.now() + timedelta(days=9)),
    ],
    ids=["off", "deleted", "unconfirmed", "changed", "removed", "suspended"],
)
def test_none_comes_without_a_present_consent(race, after, ada, change):
    change(ada)
    assert after(minutes=2) == after(hours=19) == []


def test_turning_it_on_covers_a_move_that_is_already_waiting(race, after, ada):
    consent.turn_off(ada)
    assert after(hours=1) == []
    consent.turn_on(ada, "http://testserver", "127.0.0.1")
    assert after(seconds=1) == [MOVE]


@pytest.mark.parametrize("answers", [{"EHLO": None}, {"MAIL": 530}, {"RCPT": 450}, {"RCPT": None}, {"DATA": 451}])
def test_a_mail_that_certainly_did_not_go_is_tried_again_ever_more_slowly(race, after, sink, answers):
    sink.answers = answers
    assert after(minutes=2) == after(seconds=61) == []
    sink.answers = {}
    assert after(seconds=61) == []
    assert after(seconds=61) == [MOVE]
    assert after(hours=1) == []


def test_a_mail_server_that_is_down_is_tried_again(race, after, monkeypatch):
    def refuse(self):
        raise ConnectionRefusedError

    with monkeypatch.context() as patch:
        patch.setattr(EmailBackend, "open", refuse)
        assert after(minutes=2) == []
    assert after(minutes=2) == [MOVE]


@pytest.mark.parametrize(("answers", "taken"), [({"RCPT": 550}, []), ({".": None}, [MOVE]), ({"QUIT": None}, [MOVE])])
def test_one_that_may_have_gone_or_never_can_is_not(race, after, sink, answers, taken):
    sink.answers = answers
    assert after(minutes=2) == taken
    sink.answers = {}
    assert after(hours=1) == []


@pytest.mark.parametrize(("step", "sent_later"), [("open", [MOVE]), ("close", [])])
def test_a_process_that_dies_doubles_nothing(race, after, sink, monkeypatch, step, sent_later):
    def die(self):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):  # noqa: PT012
        patch.setattr(EmailBackend, step, die)
        after(minutes=2)
    assert after(minutes=2) == sent_later
    assert len(sink.received) == 1


@pytest.mark.parametrize("delay", [0, 5])
def test_a_second_process_doubles_nothing_even_once_the_claim_has_lapsed(race, after, monkeypatch, delay):
    connect = EmailBackend.open

    def overtaken(self):
        monkeypatch.setattr(EmailBackend, "open", connect)
        Visit.objects.update(mail_at=F("mail_at") - timedelta(minutes=delay))
        for seat_id in Visit.objects.values_list("pk", flat=True):
            mailer.attend(seat_id)
        return connect(self)

    monkeypatch.setattr(EmailBackend, "open", overtaken)
    assert after(minutes=2) == [MOVE]


def test_waiting_matches_are_not_searched(race, after):
    after(minutes=2)
    with CaptureQueriesContext(connection) as queries:
        assert mailer.due() == []
    assert all("INDEX visit_mail_due (mail_at<?)" in plan for plan in query_plans(queries))
