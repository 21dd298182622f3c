"""Each thing is made once, a long one by the worker, and what is kept shows nothing that may not be seen."""

import gzip
import json
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from games.accounts.personal_data import delete_account
from games.engine.record import to_json
from games.engine.simulate import simulate
from games.matches import log
from games.matches.models import Match
from games.replays import builder, built, imports, packed
from games.rules import GAMES
from tests.replays.pages import address, every_step
from tests.support.matches import record_of
from tests.support.pool import InlineLane
from tests.support.reviews import store_review

ROUTES = ("replay/?step=5&view=all", "replay/frames.json", "replay/review/", "record.json", "from/5/")


class CountingLane(InlineLane):
    jobs = 0

    def submit(self, job):
        self.jobs += 1
        return super().submit(job)


@pytest.fixture
def lane(runtime):
    runtime.pool.replays = CountingLane()
    return runtime.pool.replays


@pytest.fixture
def all_long(monkeypatch):
    monkeypatch.setattr(packed, "SHORT_EVENTS", 0)


def answers(client, match):
    return [client.get(f"/matches/{match.id}/{route}") for route in ROUTES]


@pytest.mark.parametrize("game", GAMES)
def test_a_packed_log_is_the_log(finish, game):
    match = finish(game)
    assert list(record_of(match).entries) == log.read(match.id, match.rulebook)


def test_a_view_is_built_once_for_every_visit_step_and_route(client, finish, lane, all_long):
    store_review(match := finish())
    for route in ("replay/", "replay/?step=9&view=all&pace=2", "replay/?time=900", *ROUTES[:3]):
        assert client.get(f"/matches/{match.id}/{route}", follow=True).status_code == 200
    assert lane.jobs == 1
    answers(client, match), answers(client, match), client.get(address(match, view=0))
    assert lane.jobs == 4


@pytest.mark.parametrize("limit", ["SHORT_EVENTS", "SHORT_BYTES"])
def test_only_a_long_log_needs_the_worker_and_gives_the_same(client, finish, lane, monkeypatch, limit):
    store_review(match := finish())

    def texts():
        """Less the frame around a page and the tokens of forms, which differ each time."""
        builder.current.set(builder.Builder())
        return [
            re.sub(r"\w{64}", "", answer.text.rpartition("<main")[2].partition("</main>")[0])
            for answer in answers(client, match)
        ]

    short = texts()
    assert lane.jobs == 0
    monkeypatch.setattr(packed, limit, 10)
    assert (texts(), lane.jobs) == (short, 3)


@pytest.mark.parametrize("game", GAMES)
def test_the_page_has_the_board_of_the_frames_at_every_step(finish, monkeypatch, game):
    monkeypatch.setattr(built, "STEPS_A_BLOCK", 7)
    replay = built.BuiltReplay(record_of(finish(game)), 0, ("ada", "bob"))
    frames = json.loads(gzip.decompress(replay.frames_json.content))
    assert [replay.regions(step) for step in range(1, replay.last.seq + 1)] == list(every_step(frames))


@pytest.mark.parametrize("game", GAMES)
def test_the_move_list_marks_the_step_and_keeps_the_pace(client, finish, game):
    match = finish(game)
    for step, pace in ((12, "&amp;pace=2"), (20, "")):
        page = client.get(address(match, step, 1) + pace.replace("&amp;", "&")).text
        rows = re.findall(r'<li data-seq="(\d+)"( aria-current="step")?><a href="\?step=\d+&amp;view=1([^"]*)"', page)
        reached = max(int(seq) for seq, _, _ in rows if int(seq) <= step)
        assert ([int(seq) for seq, marked, _ in rows if marked], {rest for _, _, rest in rows}) == ([reached], {pace})


@pytest.mark.parametrize("change", [{"has_replay": False}, {"private_until": timezone.now() + timedelta(days=9)}])
def test_what_is_kept_is_refused_once_it_may_not_be_seen(client, finish, change):
    store_review(match := finish())
    tags = [answer.get("ETag", "*") for answer in answers(client, match)]
    Match.objects.filter(pk=match.pk).update(**change)
    for route, tag in zip(ROUTES, tags, strict=True):
        assert client.get(f"/matches/{match.id}/{route}", headers={"If-None-Match": tag}).status_code == 404


@pytest.mark.parametrize("deleted", [False, True])
def test_a_former_name_is_in_nothing_that_is_sent(client, finish, bob, deleted):
    store_review(match := finish())
    assert all(re.search(r"\bbob\b", answer.text) for answer in answers(client, match))
    bob.username = "robert"
    delete_account(bob) if deleted else bob.save()
    for answer in answers(client, match):
        assert not re.search(r"\bbob\b", answer.text)
        assert ("Deleted player" if deleted else "robert") in answer.text


@pytest.mark.parametrize("route", ["replay/frames.json", "record.json"])
def test_a_browser_must_ask_before_it_uses_its_copy(client, finish, bob, route):
    path = f"/matches/{finish().id}/{route}"
    plain, zipped = client.get(path), client.get(path, headers={"Accept-Encoding": "gzip, br"})
    assert (gzip.decompress(zipped.content), zipped["Content-Encoding"]) == (plain.content, "gzip")
    again = client.get(path, headers={"If-None-Match": zipped["ETag"]})
    assert (again.status_code, again.content) == (304, b"")
    for answer in (plain, zipped, again):
        assert set(answer["Cache-Control"].split(", ")) == {"private", "no-cache"}
        assert "Accept-Encoding" in answer["Vary"]
    delete_account(bob)
    assert client.get(path, headers={"If-None-Match": zipped["ETag"]}).status_code == 200


def test_the_least_lately_used_makes_room(client, finish, runtime, lane, all_long, monkeypatch):
    first, second, third = (address(finish()) for _ in range(3))
    client.get(first)
    monkeypatch.setattr(builder, "KEPT_BYTES", runtime.builder.kept_bytes * 2.5)
    for path, jobs in ((second, 2), (first, 2), (third, 3), (first, 3), (second, 4)):
        assert (client.get(path).status_code, lane.jobs) == (200, jobs)
        assert runtime.builder.kept_bytes <= builder.KEPT_BYTES


def test_what_is_too_large_to_keep_is_still_served(client, finish, runtime, monkeypatch):
    monkeypatch.setattr(builder, "KEPT_BYTES", 100)
    assert (client.get(address(finish())).status_code, runtime.builder.kept_bytes) == (200, 0)


def test_the_worker_checks_a_large_upload_and_writes_a_large_export(client, finish, ada, lane, all_long, monkeypatch):
    monkeypatch.setattr(imports, "SHORT_FILE", 0)
    client.force_login(ada)
    record, match = simulate(GAMES["dash"]), finish()

    def upload(data):
        return client.post("/replays/import/", {"file": SimpleUploadedFile("match.json", data)})

    assert "Record 2 is invalid: not a match record" in upload(to_json(record) + b"\n{}").text
    assert upload(to_json(record)).status_code == 302
    assert record_of(Match.objects.get(imported=True)).entries == record.entries
    assert client.get("/accounts/data.json").json()["matches"] == [json.loads(to_json(record_of(match)))]
    assert lane.jobs == 3
