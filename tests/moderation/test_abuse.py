"""The two patterns that cost nothing to try: feeding a player from new accounts, and aborting strangers' matches."""

from datetime import timedelta
from itertools import count

import pytest
from django.utils import timezone

from games.engine.events import Ended, PlayerEvent
from games.lifecycle import operations
from games.lobby import aborts
from games.matches import log
from games.moderation import patterns
from games.moderation.models import Action, Case, Signal
from tests.support.matches import follow_up, is_dealt, make_match, make_player, play
from tests.support.moderation import done, press, read


@pytest.fixture
def newcomer(db):
    numbers = count()
    return lambda **fields: make_player(f"new{next(numbers)}", **fields)


@pytest.fixture
def feed(ada):
    """The feeder loses to Ada after so many moves of their own, or with none in the countdown."""

    def moves_of_seat_1(match):
        return sum(
            isinstance(event, PlayerEvent) and event.seat == 1 for _, _, event in log.read(match.id, match.rulebook)
        )

    def feed(feeder, moves=0, reason="resigned", **terms):
        match = make_match(ada, feeder, **{"rated": True} | terms)
        state = play(match, until=is_dealt)
        while moves_of_seat_1(match) < moves:
            state = play(match, until=lambda later, seq=state.seq: later.seq > seq, levels=("medium", "medium"))
        assert operations.act(match, lambda state: [Ended(0, reason)])
        follow_up()
        return match

    return feed


@pytest.mark.parametrize(
    ("game", "moves", "reason"),
    [("speed", 0, "resigned"), ("speed", 2, "resigned"), ("speed", 4, "timeout"), ("dash", 2, "resigned")],
)
def test_new_accounts_that_feed_one_player_open_a_case(mia, ada, newcomer, feed, game, moves, reason):
    feeders = [newcomer() for _ in range(patterns.LEAD_OF_SEVERAL)]
    for feeder in feeders:
        assert not Case.objects.exists()
        feed(feeder, moves, reason, game=game)
    signal = Signal.objects.get()
    assert (signal.kind, signal.case.player, list(signal.opponents())) == ("fed", ada, feeders)
    page = read(mia, signal.case)
    assert "4 of 4" in page
    assert all(feeder.name in page for feeder in feeders)
    assert not Action.objects.exists()


def test_the_case_takes_in_later_wins_so_that_one_decision_voids_them_all(mia, ada, newcomer, feed):
    matches = [feed(newcomer(), 2) for _ in range(6)]
    assert ada.standings.get(game="speed").rating > 1700
    done(mia, Case.objects.get(), "warn", also=[f"void:{match.id}" for match in matches])
    assert ada.standings.get(game="speed").rating == 1500
    feed(newcomer())
    assert Case.objects.count() == 1, "what has been judged is not brought up again"


def test_two_accounts_that_take_turns_are_found_through_other_matches(ada, newcomer, feed, monkeypatch):
    monkeypatch.setattr(patterns, "WINDOW", patterns.LEAD_OF_TWO)
    for feeder in [newcomer(), newcomer()] * (patterns.LEAD_OF_TWO // 2):
        assert not Case.objects.exists()
        play(make_match(ada, "easy"))
        follow_up()
        feed(feeder)
    assert Signal.objects.get().kind == "fed"


def test_an_account_that_was_kept_for_the_purpose_is_new_and_one_that_plays_is_not(newcomer, feed):
    old = [newcomer(date_joined=timezone.now() - timedelta(days=90)) for _ in range(8)]
    for regular in old[:4]:
        for _ in range(3):
            play(make_match(regular, "easy", game="dash"))
        feed(regular)
    assert not Case.objects.exists()
    for sleeper in old[4:]:
        feed(sleeper)
    assert list(Signal.objects.get().opponents()) == old[4:]


def test_casual_matches_feed_nobody(newcomer, feed):
    for _ in range(5):
        feed(newcomer(), rated=False)
    assert not Case.objects.exists()


@pytest.mark.parametrize("resigning", [False, True])
def test_a_strong_player_may_beat_beginners(ada, newcomer, resigning):
    def hopeless(state):
        return resigning and state.board and not state.board.reserves[0]

    for _ in range(8):
        match = make_match(ada, beginner := newcomer(), rated=True)
        play(match, until=hopeless, levels=("hard", "easy"))
        operations.resign(match, beginner.pk)
        follow_up()
    assert ada.standings.get(game="speed").wins == 8
    assert not Case.objects.exists()


def test_a_moderator_who_fed_does_not_judge_it(mia, newcomer, feed):
    for feeder in (mia, newcomer(), newcomer(), newcomer()):
        feed(feeder)
    assert press(mia, Case.objects.get(), "dismiss").status_code == 400


@pytest.fixture
def abort(bob, newcomer):
    def abort(**terms):
        match = make_match(newcomer(), bob, **terms)
        operations.resign(match, bob.pk)
        follow_up()
        return match

    return abort


def test_aborting_strangers_matches_opens_a_case_about_whoever_does_it(mia, bob, abort):
    matches = []
    for _ in range(aborts.LIMIT):
        assert not Case.objects.exists()
        matches.append(abort())
    matches.append(abort())
    case = Case.objects.get()
    page = read(mia, case)
    assert (case.player, case.topics, "6 of their last 10" in page) == (bob, ["Aborting matches"], True)
    assert all(f"/match/{match.id}/" in page for match in matches)
    assert "No card had been dealt" in read(mia, matches[0])
    done(mia, case, "warn")
    for _ in range(aborts.LIMIT):
        assert Case.objects.count() == 1, "what has been judged is not brought up again"
        abort()
    assert Case.objects.count() == 2


def test_leaving_friends_or_an_empty_table_opens_none(bob, abort):
    for _ in range(aborts.LIMIT):
        abort(listed=False)
        operations.cancel(make_match(bob))
        follow_up()
    assert not Case.objects.exists()
