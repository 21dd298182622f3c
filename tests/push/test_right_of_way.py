from contextlib import nullcontext

import pytest
from django.db import OperationalError, transaction

from games.accounts.models import Player
from games.engine.events import Entry, Seated
from games.live.store import Unavailable
from games.push import right_of_way

pytestmark = pytest.mark.django_db(transaction=True)


class Time:
    """Passes only in `work` and `sleep`."""

    def __init__(self):
        self.worked = self.rested = 0.0
        self.on_sleep = lambda: None

    def monotonic(self):
        return 100 + self.worked + self.rested

    def thread_time(self):
        return self.worked

    def sleep(self, seconds):
        self.rested += seconds
        self.on_sleep()


@pytest.fixture
def time(monkeypatch):
    monkeypatch.setattr(right_of_way, "time", time := Time())
    return time


@pytest.fixture
def way(runtime):
    return runtime.registry.store.right_of_way


def work(time, seconds):
    time.worked += seconds
    return Player.objects.count()


def test_nothing_rests_while_nobody_moves(time):
    with right_of_way.giving_way():
        work(time, 1)
    assert time.rested == 0


def test_a_thread_rests_until_every_move_has_been_stored_and_sent(time, way):
    stored_after = [0.009, 0.005]
    for _ in stored_after:
        way.take()

    def store():
        if stored_after and time.rested >= stored_after[-1] - 1e-9:
            stored_after.pop()
            way.release()

    time.on_sleep = store
    with right_of_way.giving_way():
        work(time, 1)
    assert time.rested == pytest.approx(0.009 + right_of_way.SENDING, abs=0.0011)


def test_moves_without_a_break_take_only_half_of_its_time(time, way):
    way.take()
    with right_of_way.giving_way():
        for _ in range(20):
            work(time, 0.005)
    assert time.rested == pytest.approx(0.1, abs=0.0011)


def test_a_thread_that_has_already_waited_for_the_interpreter_does_not_rest_as_well(time, way):
    way.take()
    with right_of_way.giving_way():
        time.rested = 0.02
        work(time, 0.01)
    assert time.rested == 0.02


def test_a_transaction_never_rests(time, way):
    way.take()
    with right_of_way.giving_way(), transaction.atomic():
        work(time, 1)
    assert time.rested == 0


def test_a_page_gives_way(time, way, client, monkeypatch):
    def thread_time():
        time.worked += 0.01
        return time.worked

    monkeypatch.setattr(time, "thread_time", thread_time)
    way.take()
    assert client.get("/leaderboard/").status_code == 200
    assert time.rested > 0


@pytest.mark.parametrize("fails", [False, True])
async def test_a_write_has_the_right_of_way_until_it_has_its_answer(time, way, registry, monkeypatch, fails):
    def insert(rows):
        if fails:
            raise OperationalError

    monkeypatch.setattr("games.matches.log.insert", insert)
    done = registry.store.append("match", [Entry(1, 0, Seated())])
    time.sleep(1)
    assert way.is_taken
    with pytest.raises(Unavailable) if fails else nullcontext():
        await done
    time.sleep(1)
    assert not way.is_taken
