import asyncio
import threading
from datetime import timedelta
from functools import partial

import pytest
from channels.db import database_sync_to_async as sync
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from games.engine.events import Ended
from games.lifecycle import followups, operations
from games.lobby import aborts, withdrawals
from games.matches.models import FollowUp, Match
from games.moderation import patterns, watch
from games.moderation.models import Sample, Signal
from games.ratings import results
from tests.support.bots import until
from tests.support.matches import follow_up, make_match, make_player, play, played_match
from tests.support.races import together


class Killed(BaseException):
    pass


def raising(error):
    def fail(*_):
        raise error

    return fail


def waiting():
    return list(FollowUp.objects.order_by("pk").values_list("step", flat=True))


@pytest.fixture
def later(monkeypatch):
    def later(span):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + span)

    return later


def test_an_ending_leaves_only_the_work_that_it_needs(ada, bob):
    operations.cancel(make_match(ada)), operations.stop(make_match(ada, bob))
    played_match(make_player("robo", kind="bot"), "easy")
    assert waiting() == []
    played_match(ada, "easy"), operations.resign(make_match(ada, bob), ada.pk)
    assert waiting() == ["samples", "review", "cooldown", "aborting"]
    follow_up()
    assert (waiting(), [sample.player for sample in Sample.objects.all()]) == ([], [ada])


def test_the_result_the_ratings_and_the_follow_up_stand_or_fall_together(ada, bob, monkeypatch):
    play(match := make_match(ada, bob, rated=True), until=lambda state: state.phase == "playing")
    monkeypatch.setattr(followups, "schedule", raising(Killed))
    with pytest.raises(Killed):
        operations.resign(match, ada.pk)
    match.refresh_from_db()
    assert (match.status, match.events.filter(type="ended").count(), match.results.count()) == ("running", 0, 0)
    assert not match.rating_changes.exists()


@pytest.mark.django_db(transaction=True)
def test_pages_are_told_after_the_commit_and_a_fault_in_that_is_no_failed_write(ada, bob, monkeypatch, caplog):
    in_transaction = []

    def refresh_pages(match):
        in_transaction.append(connection.in_atomic_block)
        raise ValueError("no pages today")

    monkeypatch.setattr(results, "refresh_pages", refresh_pages)
    assert (played_match(ada, bob).status, in_transaction) == (Match.Status.ENDED, [False])
    assert waiting() == ["samples", "review"]
    assert "no pages today" in caplog.text


@pytest.mark.parametrize("dies_in", ["take_samples", "keep_samples"])
def test_what_a_dead_process_had_claimed_is_done_once_by_the_next(ada, bob, monkeypatch, later, dies_in):
    played_match(ada, bob)
    with monkeypatch.context() as patch:
        patch.setattr(watch, dies_in, raising(Killed))
        with pytest.raises(Killed):
            follow_up()
    follow_up()
    assert (waiting(), Sample.objects.count()) == (["samples"], 0)
    later(followups.FIRST_WAIT)
    follow_up()
    assert (waiting(), Sample.objects.count()) == ([], 2)


def test_a_worker_that_outlasts_its_claim_doubles_nothing(ada, bob, monkeypatch, later):
    played_match(ada, bob)
    take_samples = watch.take_samples

    def overtaken(match):
        monkeypatch.setattr(watch, "take_samples", take_samples)
        later(followups.FIRST_WAIT)
        follow_up()
        assert Sample.objects.count() == 2
        return take_samples(match)

    monkeypatch.setattr(watch, "take_samples", overtaken)
    follow_up()
    assert (waiting(), Sample.objects.count()) == ([], 2)


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_do_each_follow_up_once_and_do_not_deadlock(ada, bob, monkeypatch, caplog):
    matches = [played_match(*pair) for pair in [(ada, bob), (bob, ada)] * 3]
    computed, take_samples = [], watch.take_samples
    monkeypatch.setattr(watch, "take_samples", lambda match: computed.append(match.id) or take_samples(match))
    together(follow_up, follow_up, follow_up)
    assert sorted(computed) == sorted(match.id for match in matches)
    assert (waiting(), Sample.objects.count(), "failed" in caplog.text) == ([], 12, False)


def test_a_pattern_is_found_across_two_samples_that_were_taken_at_once(ada, bob, monkeypatch):
    monkeypatch.setattr(patterns, "TIMEOUTS", 2)
    matches = [make_match(ada, bob) for _ in range(2)]
    for match in matches:
        play(match, until=lambda state: state.phase == "playing")
        operations.act(match, lambda state: [Ended(0, "timeout")])
    for taken in [watch.take_samples(match) for match in matches]:
        watch.keep_samples(taken)
    assert set(Signal.objects.get(kind="timeouts", case__player=bob).matches.all()) == set(matches)


def test_a_step_that_fails_half_way_leaves_nothing_behind(ada, bob, monkeypatch):
    played_match(ada, bob)
    keep_samples = watch.keep_samples

    def fail_at_the_end(taken):
        keep_samples(taken)
        raise ValueError("nearly")

    monkeypatch.setattr(watch, "keep_samples", fail_at_the_end)
    follow_up()
    assert (waiting(), Sample.objects.count()) == (["samples"], 0)


def test_a_failing_step_waits_ever_longer_and_holds_up_nothing_else(ada, bob, monkeypatch, later, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(withdrawals, "after_abort", raising(ValueError("broken")))
        for _ in range(aborts.LIMIT):
            operations.resign(match := make_match(ada, bob), ada.pk)
        played_match(ada, bob)
        follow_up()
        assert (set(waiting()), Signal.objects.filter(kind="aborting").count()) == ({"cooldown"}, 1)
        assert Sample.objects.count() == 2
        assert f"cooldown of match {match.id} failed at attempt 1" in caplog.text
        assert "Traceback" in caplog.text
        waits = []
        for _ in range(11):
            assert followups.due() == []
            wait = FollowUp.objects.order_by("pk").last().retry_at - timezone.now()
            waits.append(wait / followups.FIRST_WAIT)
            later(wait)
            follow_up()
        assert waits == pytest.approx([1, 2, 4, 8, 16, 32, 64, 128, 256, 360, 360], abs=0.5)
    later(followups.LONGEST_WAIT)
    follow_up()
    assert waiting() == []


def test_a_step_from_a_later_release_is_kept_for_a_process_that_knows_it(ada, bob, caplog):
    followups.schedule(played_match(ada, bob), "trophy")
    follow_up()
    assert (waiting(), "trophy of match" in caplog.text) == (["trophy"], True)


def test_setting_the_clock_back_strands_nothing(ada, bob, monkeypatch, later):
    played_match(ada, bob)
    with monkeypatch.context() as patch:
        patch.setattr(patterns, "measure", raising(ValueError))
        follow_up()
    played_match(ada, bob)
    later(timedelta(days=-1))
    follow_up()
    assert Sample.objects.count() == 4


@pytest.mark.django_db(transaction=True)
def test_a_match_can_end_while_a_step_computes(ada, bob, monkeypatch):
    played_match(ada, bob)
    other, measure, stopped = make_match(ada, bob), patterns.measure, []

    def measure_slowly(*log):
        stopped.extend(together(partial(operations.stop, other)))
        return measure(*log)

    monkeypatch.setattr(patterns, "measure", measure_slowly)
    follow_up()
    assert (stopped, Sample.objects.count()) == ([True], 2)


@pytest.fixture
async def worker(registry, monkeypatch):
    """Never polls. Gives the threads on which it has looked for work."""
    looks, due = [], followups.due

    def look():
        try:
            return due()
        finally:
            looks.append(threading.current_thread())

    monkeypatch.setattr(followups, "POLL_EVERY", None)
    monkeypatch.setattr(followups, "due", look)
    task = asyncio.create_task(followups.work())
    await until(lambda: looks)
    yield looks
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)


async def test_a_commit_wakes_the_worker_which_keeps_off_the_loop_and_the_sockets_thread(worker, ada, bob, monkeypatch):
    threads, keep_samples = [], watch.keep_samples

    def keep(samples):
        keep_samples(samples)
        transaction.on_commit(lambda: threads.append(threading.current_thread()))

    monkeypatch.setattr(watch, "keep_samples", keep)
    await sync(played_match)(ada, bob)
    await until(lambda: threads)
    assert await sync(Sample.objects.count)() == 2
    assert {*worker, *threads}.isdisjoint({threading.current_thread(), await sync(threading.current_thread)()})


async def test_the_worker_outlives_an_outage(worker, ada, bob, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(followups, "due", raising(OperationalError("database is locked")))
        await sync(played_match)(ada, bob)
        await until(lambda: "database is locked" in caplog.text)
    kept, keep_samples = [], watch.keep_samples
    monkeypatch.setattr(watch, "keep_samples", lambda samples: kept.append(keep_samples(samples)))
    await sync(played_match)(ada, bob)
    await until(lambda: len(kept) == 2)
    assert "Traceback" not in caplog.text


@pytest.mark.django_db(transaction=True)
@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite has one lock for all writers")
def test_a_follow_up_does_not_wait_for_the_disk_and_what_comes_after_it_does(ada, bob, monkeypatch):
    def synchronous(setting=""):
        with connection.cursor() as cursor:
            return cursor.execute(f"PRAGMA synchronous{setting}").fetchall()

    def fail(taken):
        during.extend(synchronous())
        raise Killed

    during = []
    played_match(ada, bob)
    monkeypatch.setattr(watch, "keep_samples", fail)
    synchronous("=FULL")
    with pytest.raises(Killed):
        follow_up()
    assert (during, synchronous()) == ([(1,)], [(2,)])
    connection.close()
