"""The queue of reviews, its worker, and what a page and a program get meanwhile."""

import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from channels.db import database_sync_to_async
from django.core.management import call_command
from django.db import OperationalError
from django.utils import timezone

from games import rules
from games.engine.record import review_to_json
from games.engine.simulate import simulate
from games.matches.models import Match
from games.replays import imports, review_job, review_worker, reviews, views
from games.replays.models import StoredReview
from games.replays.records import store
from games.rules import GAMES
from tests.replays.pages import address, words
from tests.support.bots import until
from tests.support.matches import follow_up, record_of
from tests.support.pool import HeldLane
from tests.support.races import together
from tests.support.reviews import store_review

pytestmark = pytest.mark.django_db(transaction=True)

do_next = async_to_sync(review_worker.do_next)


def imported(game="speed"):
    return store(simulate(GAMES[game], levels=("easy", "easy")), imported=True, listed=False)


def fetch(client, match, visitor=1):
    return client.get(f"/matches/{match.id}/review.json", REMOTE_ADDR=f"192.0.2.{visitor}")


def order():
    return [row.match for row in reviews.queued()]


@pytest.fixture
def later(monkeypatch):
    def later(span):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + span)

    return later


@pytest.mark.parametrize("game", GAMES)
def test_a_program_gets_202_and_then_what_the_command_prints(client, game):
    waiting = fetch(client, match := imported(game))
    assert (waiting.status_code, waiting["Retry-After"], waiting.json()) == (202, "1", {"state": "waiting", "ahead": 0})
    assert do_next()
    ready = fetch(client, match)
    assert (ready.status_code, ready["Content-Type"]) == (200, "application/json")
    assert ready.content == review_to_json(match.id, GAMES[game], record_of(match).review()) + b"\n"
    assert not do_next()


def test_a_persons_match_is_queued_as_it_ends_and_no_other_until_it_is_opened(client, finish):
    own, between_bots, upload = finish(), finish(host="easy", opponent="medium"), imported()
    follow_up()
    assert order() == [own]
    client.get(address(between_bots)), client.get(address(upload))
    assert order() == [between_bots, upload, own]


def test_a_late_follow_up_does_not_make_it_again(client, finish):
    fetch(client, finish()), do_next()
    follow_up()
    assert order() == []


def test_the_page_tells_the_place_in_the_queue_and_then_holds_the_review(client):
    first, second = imported(), imported()
    assert "The review is next in line." in client.get(address(first)).text
    page = client.get(address(second, 7, 1)).text
    assert page.count("The review is waiting behind 1 other.") == 2
    assert '<noscript><a href="?step=7&amp;view=1">Reload' in page
    review_worker.claim()
    assert "The review is being worked out." in client.get(address(first)).text
    do_next()
    page = client.get(address(second, 7, 1)).text
    assert ("data-scrubs" in page, "data-pending" in page) == (True, False)


@pytest.mark.parametrize("game", GAMES)
def test_a_review_that_comes_later_is_the_one_that_a_reload_shows(client, game):
    path = f"/matches/{(match := imported(game)).id}/replay/review/?step=9&view=1"
    assert client.get(path).status_code == 202
    do_next()
    parts, page = client.get(path), client.get(address(match, 9, 1)).text
    graph, review = parts.text.split('<div id="review" ')
    assert (parts.status_code, graph.strip() in page, review.strip() in page) == (200, True, True)
    assert "data-scrubs" in graph


def test_one_visitor_with_many_imports_keeps_nobody_else_waiting(client, finish):
    flood, other = [imported() for _ in range(6)], imported()
    for match in flood:
        fetch(client, match)
    ended = finish()
    follow_up()
    assert fetch(client, other, visitor=2).json()["ahead"] == reviews.AWAITED_AT_ONCE
    assert order() == [*flood[:2], other, ended, *flood[2:]]
    do_next(), fetch(client, flood[5])
    assert order() == [flood[1], other, flood[5], ended, *flood[2:5]]


def test_asking_for_many_at_the_same_moment_gains_nothing():
    matches = [imported() for _ in range(6)]
    together(*(lambda match=match: reviews.ask(match, "192.0.2.1") for match in matches))
    assert len(order()) == 6
    assert 1 <= reviews.queued().filter(priority=StoredReview.Priority.AWAITED).count() <= reviews.AWAITED_AT_ONCE


def test_past_the_hourly_limit_a_review_comes_last_but_still_comes(client, monkeypatch):
    monkeypatch.setattr(reviews, "AWAITED_AN_HOUR", 1)
    first, second, background = imported(), imported(), imported()
    fetch(client, first), do_next(), fetch(client, second), reviews.stored([background])
    assert order() == [background, second]
    do_next(), do_next()
    assert fetch(client, second).status_code == 200


def test_waiting_does_not_use_up_the_ration_of_long_replays(client, monkeypatch):
    monkeypatch.setattr(views, "LONG_MATCH", 5)
    monkeypatch.setattr(views, "LONG_REQUESTS_AN_HOUR", 1)
    match = imported()
    assert [fetch(client, match).status_code for _ in range(3)] == [202] * 3
    do_next()
    assert [fetch(client, match).status_code for _ in range(2)] == [200, 429]


def test_stored_reads_in_one_query_and_queues_what_is_missing(django_assert_num_queries):
    matches = [imported(), imported("dash"), imported()]
    expected = {match.id: store_review(match) for match in matches[:2]}
    assert (reviews.stored(matches), order()) == (expected, [matches[2]])
    with django_assert_num_queries(1):
        assert reviews.stored(matches) == expected


@pytest.mark.parametrize("change", [{"version": 0}, {"version": 999}, {"findings": "{"}, {"findings": "[1]"}])
def test_one_of_another_version_or_that_cannot_be_read_is_made_again(client, change):
    review = store_review(match := imported())
    StoredReview.objects.update(**change)
    assert fetch(client, match).status_code == 202
    do_next()
    assert reviews.stored([match]) == {match.id: review}


def test_a_removed_match_has_no_review_and_none_is_made(client):
    done, waiting = imported(), imported()
    store_review(done), fetch(client, waiting)
    imports.remove(Match.objects.all())
    assert [fetch(client, match).status_code for match in (done, waiting)] == [404, 404]
    assert (reviews.stored(list(Match.objects.all())), do_next(), order()) == ({}, False, [])


@pytest.fixture
def failed(client, monkeypatch, later):
    fetch(client, match := imported())
    with monkeypatch.context() as broken:
        broken.setattr(review_job, "review", lambda *_: {"reactions": "not the shape"})
        for _ in range(review_worker.TRIES):
            assert (fetch(client, match).status_code, do_next(), do_next()) == (202, True, False)
            later(review_worker.RETRY_AFTER)
    return match


def test_one_that_keeps_failing_says_so_and_is_tried_again_an_hour_later(client, failed, later):
    answer, page = fetch(client, failed), client.get(address(failed))
    assert (answer.status_code, answer.json()["error"], page.status_code) == (500, "review_failed", 200)
    assert ("could not be worked out" in words(page.text), "data-pending" in page.text) == (True, False)
    assert (reviews.stored([failed]), do_next()) == ({}, False)
    later(reviews.FAILURE_STANDS_FOR)
    assert (fetch(client, failed).status_code, do_next(), fetch(client, failed).status_code) == (202, True, 200)


def test_a_new_version_tries_a_failed_one_at_once(client, failed, monkeypatch):
    game = GAMES["speed"]
    monkeypatch.setattr(rules, "VERSIONS", (replace(game, analysis=replace(game.analysis, version=999)),))
    assert (fetch(client, failed).status_code, do_next(), fetch(client, failed).status_code) == (202, True, 200)


def test_a_match_of_unknown_rules_holds_up_no_other(client):
    reviews.stored(matches := [imported(), imported()])
    Match.objects.filter(pk=order()[0].pk).update(rules=99)
    do_next(), do_next()
    assert len(reviews.stored([Match.objects.get(pk=match.pk) for match in matches])) == 1


def test_the_replay_opens_while_the_database_takes_no_writes(client, monkeypatch):
    def refuse(*_):
        raise OperationalError("disk is full")

    monkeypatch.setattr(reviews, "_queue", refuse)
    assert client.get(address(match := imported())).status_code == 200
    assert reviews.stored([match]) == {}


def test_of_workers_that_claim_together_one_gets_it():
    reviews.stored([imported()])
    claims = []
    together(*[lambda: claims.append(review_worker.claim())] * 4)
    assert sorted(row is not None for row in claims) == [False, False, False, True]


@pytest.mark.parametrize("span", [review_worker.LEASE, timedelta(days=-1)], ids=["lease over", "clock set back"])
def test_the_claim_of_a_dead_process_lapses(later, span):
    reviews.stored([match := imported()])
    review_worker.claim()
    assert not do_next()
    later(span)
    assert (do_next(), list(reviews.stored([match]))) == (True, [match.id])


@pytest.mark.usefixtures("registry")  # It closes the connection that an asynchronous test leaves open.
async def test_a_slow_review_keeps_its_claim_and_one_that_lost_it_changes_nothing(runtime, monkeypatch, later):
    monkeypatch.setattr(review_worker, "RENEW_EVERY", 0.01)
    lane = runtime.pool.background = HeldLane()
    await database_sync_to_async(lambda: reviews.stored([imported()]))()
    slow = asyncio.create_task(review_worker.do_next())
    await until(lambda: lane.jobs)
    later(review_worker.LEASE)
    async with asyncio.timeout(60):
        while not await StoredReview.objects.filter(reviews.held()).aexists():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert not await review_worker.do_next()

    await StoredReview.objects.aupdate(claims=2)
    lane.fail()
    await slow
    assert (await StoredReview.objects.aget()).failures == 0


def test_reviews_and_their_queue_survive_a_dump(client, tmp_path):
    done, waiting = imported(), imported()
    review, _ = store_review(done), fetch(client, waiting)
    call_command("dumpdata", "replays", output=tmp_path / "dump.json", verbosity=0)
    assert "192.0.2.1" not in (tmp_path / "dump.json").read_text()
    StoredReview.objects.all().delete()
    call_command("loaddata", tmp_path / "dump.json", verbosity=0)
    assert (order(), reviews.stored([done])) == ([waiting], {done.id: review})
