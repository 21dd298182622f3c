"""The queue in front of Django, with a stand-in for Django whose requests end when the test says so."""

import asyncio
import gzip
import json

import pytest
from django.templatetags.static import static
from django.urls import reverse

from cardgames import admission, request_lanes, variables
from cardgames.admission import Admission

NEVER = 3600


async def settle():
    for _ in range(20):
        await asyncio.sleep(0)


class Visit:
    def __init__(self, site, path, method, address, parts, headers, reads):
        self.incoming, self.sent, self.reads = asyncio.Queue(), [], reads
        for message in parts:
            self.incoming.put_nowait({"type": "http.request"} | message)
        scope = {"type": "http", "method": method, "path": path, "client": [address, 1], "headers": headers}
        self.task = asyncio.create_task(site(scope, self.incoming.get, self._send))

    async def _send(self, message):
        self.sent.append(message)
        if not self.reads:
            await asyncio.Future()

    async def leave(self):
        self.incoming.put_nowait({"type": "http.disconnect"})
        await settle()

    status = property(lambda self: self.sent[0]["status"] if self.sent else None)
    headers = property(lambda self: dict(self.sent[0]["headers"]))
    body = property(lambda self: b"".join(message["body"] for message in self.sent[1:]))


class Site:
    def __init__(self):
        self.begun, self.running, self.visits, self.sizes = [], {}, [], []
        self.admission = Admission(self._django, self.sizes.append)
        self.pages = self.admission.lanes["pages"]
        for lane in self.admission.lanes.values():
            lane.head_start = NEVER

    async def _django(self, scope, receive, send):
        path, body = scope["path"], (await receive())["body"]
        self.begun.append(path)
        ending = self.running[path] = asyncio.Future()
        headers = [] if path.endswith(".jsonl") else [(b"Content-Length", b"%d" % len(body))]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": body, "more_body": True})
        await ending
        await send({"type": "http.response.body", "body": b""})

    async def visit(self, path, method="GET", address="192.0.2.1", parts=({},), headers=(), reads=True):
        self.visits.append(Visit(self.admission, path, method, address, parts, headers, reads))
        await settle()
        return self.visits[-1]

    async def finish(self, path=None):
        self.running.pop(path or next(iter(self.running))).set_result(None)
        await settle()

    async def finish_all(self):
        while self.running:
            await self.finish()


@pytest.fixture
async def site():
    site = Site()
    yield site
    for visit in site.visits:
        visit.task.cancel()
    await asyncio.gather(*(visit.task for visit in site.visits), return_exceptions=True)
    assert site.admission.bodies.held == sum(lane.waiting for lane in site.admission.lanes.values()) == 0


async def test_one_runs_at_a_time_and_addresses_take_turns(site):
    for path in ("/a1", "/a2", "/a3", "/a4"):
        await site.visit(path, address=f"2001:db8::{path[1:]}")
    for path in ("/b1", "/b2"):
        await site.visit(path)
    assert site.begun == ["/a1"]
    await site.finish_all()
    assert site.begun == ["/a1", "/a2", "/b1", "/a3", "/b2", "/a4"]
    assert {visit.status for visit in site.visits} == {200}


async def test_the_size_of_a_request_and_its_answer_is_reported(site):
    await site.visit("/echo", "POST", parts=[{"body": b"12345"}])
    await site.finish()
    assert site.sizes == [10]


async def test_slow_requests_are_passed_up_to_a_cap(site):
    site.pages.head_start = 0
    for number in range(9):
        await site.visit(f"/{number}")
    assert len(site.running) == site.pages.at_once
    await site.finish("/1")
    assert list(site.running) == ["/0", "/2", "/3", "/4"]


async def test_past_the_limit_of_an_address_or_of_all_the_answer_is_503(site):
    site.pages.length, site.pages.an_address = 3, 2
    visits = [await site.visit(f"/{n}", address=f"192.0.2.{host}") for n, host in enumerate((1, 1, 1, 1, 2, 3))]
    assert [visit.status for visit in visits] == [None, None, None, 503, None, 503]
    assert visits[3].headers[b"Retry-After"] == b"5"
    assert b"too busy" in visits[3].body
    call = await site.visit("/api/v1/matches", "POST")
    assert (call.status, json.loads(call.body)["error"]) == (503, "busy")
    assert (site.pages.waiting, site.pages.refused) == (3, 3)
    await site.finish_all()
    assert [visit.status for visit in visits] == [200, 200, 200, 503, 200, 503]


async def test_each_slow_kind_has_its_own_lane(site):
    match = "/matches/abcdefgh2345"
    kinds = [
        [("GET", "/"), ("GET", "/accounts/login/"), ("POST", "/api/v1/tournaments"), ("GET", "/nowhere")],
        [("POST", "/accounts/signup/"), ("PUT", "/admin/login/"), ("POST", "/accounts/reset/a/b/")],
        [("GET", f"{match}/replay/"), ("GET", f"{match}/record.json")],
        [("GET", "/api/v1/matches"), ("GET", "/api/v1/tournaments/a")],
        [("GET", "/accounts/data.json"), ("GET", "/replays/mine.jsonl")],
        [("POST", "/accounts/reset/")],
        [("POST", "/replays/bots/"), ("POST", "/replays/import/")],
        [("GET", "/metrics")],
    ]
    for method, path in (request for kind in kinds for request in kind):
        await site.visit(path, method)
    assert site.begun == [kind[0][1] for kind in kinds]


def test_every_route_that_has_a_lane_exists():
    for name in request_lanes.ALWAYS | request_lanes.WHEN_POSTED:
        of_a_match = ["abcdefgh2345"] if request_lanes.ALWAYS.get(name) == "replays" else []
        assert reverse(name, args=["a", "b"] if name == "password_reset_confirm" else of_a_match)


def test_requests_leave_connections_for_the_writer_the_sockets_and_a_health_check():
    assert sum(lane.at_once for lane in request_lanes.new_lanes().values()) + 3 < variables.POOL_SIZE


async def test_a_slow_sender_a_slow_reader_and_a_failure_hold_no_turn(site):
    sender = await site.visit("/sender", "POST", parts=[{"body": b"half", "more_body": True}])
    await site.visit("/reader", reads=False)
    await site.finish("/reader")
    await site.visit("/failure")
    sender.incoming.put_nowait({"type": "http.request", "body": b" and half"})
    site.running.pop("/failure").set_exception(OSError())
    await settle()
    await site.finish("/sender")
    assert sender.body == b"half and half"


async def test_a_stream_is_sent_as_it_is_made(site):
    export = await site.visit("/replays/mine.jsonl", parts=[{"body": b"first"}])
    assert export.body == b"first"


async def test_of_those_whose_senders_left_only_posts_are_carried_out(site):
    await site.visit("/first")
    await (await site.visit("/read")).leave()
    await (await site.visit("/post", "POST")).leave()
    await (await site.visit("/unfinished", "POST", parts=[{"more_body": True}])).leave()
    assert site.pages.waiting == 1
    await site.finish_all()
    assert site.begun == ["/first", "/post"]


async def test_bodies_are_bounded_in_size_in_sum_and_in_time(site, settings, monkeypatch):
    most = {"body": bytes(settings.DATA_UPLOAD_MAX_MEMORY_SIZE), "more_body": True}
    assert (await site.visit("/", "POST", parts=[most, {"body": b"1"}])).status == 413
    site.admission.bodies.an_address = len(most["body"]) * 3 // 2
    hosts = ("192.0.2.1", "192.0.2.1", "192.0.2.2")
    assert [(await site.visit("/", "POST", host, [most])).status for host in hosts] == [None, 503, None]
    monkeypatch.setattr(admission, "BODY_WITHIN", 0)
    assert (await site.visit("/", "POST", parts=[{"more_body": True}])).status == 408
    assert site.begun == []


async def test_answers_that_nobody_reads_are_bounded(site):
    large = [{"body": bytes(100_000)}]  # The stand-in answers with the body.
    site.admission.bodies.an_address = 380_000
    visits = []
    for _ in range(2):
        visits.append(await site.visit("/", parts=large, reads=False))
        await site.finish()
    site.admission.bodies.an_address += 100_000
    visits.append(await site.visit("/", "POST", parts=large))
    await site.finish()
    assert [visit.status for visit in visits] == [200, 503, 200]


async def test_static_files_and_health_checks_pass_a_full_queue_and_share_their_work(site, settings, monkeypatch):
    site.pages.length = 0
    address, gzipped = static("js/site.js"), [(b"accept-encoding", b"gzip")]
    first = await site.visit(address, headers=gzipped)
    assert gzip.decompress(first.body) == (settings.ASSETS / "static/js/site.js").read_bytes()
    monkeypatch.delattr(gzip, "compress")
    assert (await site.visit(address, headers=gzipped)).body == first.body
    assert (await site.visit(address, "POST")).status == 405
    probes = [await site.visit("/healthz") for _ in range(5)]
    await site.finish()
    assert (site.begun, {probe.status for probe in probes}) == (["/healthz"], {200})


async def test_a_stopping_server_refuses_those_who_wait(site):
    visits = [await site.visit(path) for path in ("/running", "/waiting")]
    site.admission.close()
    visits.append(await site.visit("/late"))
    await site.finish_all()
    assert [visit.status for visit in visits] == [200, 503, 503]
