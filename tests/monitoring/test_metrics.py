import os
import re
from pathlib import Path

import pytest
from channels.db import database_sync_to_async
from channels.testing import HttpCommunicator
from django.db import OperationalError, connection
from prometheus_client import REGISTRY
from prometheus_client.parser import text_string_to_metric_families

from cardgames.runtime import Runtime
from games.engine.moves import SayReady
from tests.support.matches import make_match

TOKEN = "sesame-1234"
DOCS = Path(__file__).parents[2] / "docs/monitoring.md"


@pytest.fixture(autouse=True)
def _token(settings):
    settings.METRICS_TOKEN = TOKEN


def scrape(client, **more):
    response = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"} | more)
    assert response.status_code == 200
    return response


def samples(response):
    """Each by its name without the prefix, and then its labels' values."""
    every = [sample for family in text_string_to_metric_families(response.text) for sample in family.samples]
    assert all(sample.name.startswith("cardgames_") for sample in every)
    return {" ".join([one.name.removeprefix("cardgames_"), *one.labels.values()]): one.value for one in every}


def test_it_gives_the_admins_figures(client, busy_site, backup_file, settings):
    backup_file.touch()
    os.utime(backup_file, (0, 1_700_000_000))
    expected = {
        "people_online": 3,
        "players_today": 1,
        "matches_today": 4,
        "matches_running live": 1,
        "matches_running correspondence": 2,
        "tournaments_running": 1,
        "work_waiting follow_ups": 3,
        "work_waiting reviews": 2,
        "work_failing follow_ups": 1,
        "work_failing reviews": 2,
        "database_up": 1,
        "writer_up": 1,
        "last_backup_timestamp_seconds": 1_700_000_000,
        f"build_info {settings.VERSION}": 1,
    }
    found = samples(scrape(client))
    assert {name: found[name] for name in expected} == expected
    assert found["work_oldest_age_seconds follow_ups"] // 3600 == 48
    assert found["work_oldest_age_seconds reviews"] // 600 == 1


def test_no_label_comes_from_the_sites_data(client, db, request):
    before = samples(scrape(client))
    assert before["last_backup_timestamp_seconds"] == before["work_oldest_age_seconds reviews"] == 0
    request.getfixturevalue("busy_site")
    assert samples(scrape(client)).keys() == before.keys()


async def test_a_move_is_counted_by_its_own_runtime_alone(client, registry, ada, bob):
    table = await registry.table((await database_sync_to_async(make_match)(ada, bob)).id)
    table.submit(0, SayReady(""), pytest.fail)
    await registry.clock.advance(0)
    found = samples(await database_sync_to_async(scrape)(client))
    assert found["move_delay_seconds_count"] == 1
    assert found["move_delay_seconds_sum"] == found["move_delay_median_seconds"] == found["move_delay_p99_seconds"] > 0
    other = await database_sync_to_async(Runtime().metrics.get_sample_value)("cardgames_move_delay_seconds_count")
    assert other == 0
    assert not [family.name for family in REGISTRY.collect() if family.name.startswith("cardgames")]


@pytest.mark.parametrize("authorization", ["", "Bearer", "Bearer ", f"Bearer {TOKEN}"])
def test_without_the_variable_it_is_not_there(client, settings, authorization):
    settings.METRICS_TOKEN = ""
    assert client.get("/metrics", headers={"Authorization": authorization}).status_code == 404


@pytest.mark.parametrize(
    ("token", "sent", "status"),
    [
        (TOKEN, None, 401),
        (TOKEN, b"Bearer", 401),
        (TOKEN, b"sesame-1234", 401),
        (TOKEN, b"Basic sesame-1234", 401),
        (TOKEN, b"Bearer sesame-123", 401),
        (TOKEN, b"Bearer sesame-12345", 401),
        (TOKEN, b"Bearer SESAME-1234", 401),
        (TOKEN, b"Bearer \xff\xfe\x00", 401),
        (TOKEN, b"Bearer sesame-1234\xa0", 401),
        (TOKEN, b"bearer  sesame-1234", 200),
        ("sésame", "Bearer sésame".encode(), 200),
        ("sésame", "Bearer sésame".encode("latin-1"), 401),
    ],
)
async def test_only_the_token_opens_it(runtime, registry, settings, token, sent, status):
    settings.METRICS_TOKEN = token
    headers = [(b"authorization", sent)] if sent else []
    response = await HttpCommunicator(runtime.handle, "GET", "/metrics", headers=headers).get_response(20)
    assert response["status"] == status
    assert (b"cardgames_" in response["body"]) == (status == 200)
    assert ((b"WWW-Authenticate", b"Bearer") in response["headers"]) == (status == 401)


def test_a_login_is_no_token(client, ada):
    ada.is_staff = ada.is_superuser = True
    ada.save()
    client.force_login(ada)
    assert client.get("/metrics").status_code == 401


def test_it_is_only_read(client):
    assert client.post("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 405


def test_a_private_https_site_answers_by_its_address_over_plain_http(client, db, settings):
    settings.ALLOWED_HOSTS, settings.SECURE_SSL_REDIRECT, settings.PRIVATE = ["cards.example"], True, True
    response = scrape(client, Host="10.0.0.7:8000")
    assert (response["Cache-Control"], response.cookies) == ("no-store", {})
    assert response["Content-Type"].startswith("text/plain; version=0.0.4")


@pytest.mark.parametrize("queries_that_work", [0, 3])
def test_without_the_database_the_process_still_reports(client, db, caplog, queries_that_work):
    asked = []

    def fail(execute, *query):
        asked.append(query)
        if len(asked) > queries_that_work:
            raise OperationalError("gone\naway")
        return execute(*query)

    with connection.execute_wrapper(fail):
        found = samples(scrape(client))
    assert (found["database_up"], found["move_delay_seconds_count"]) == (0, 0)
    assert not [name for name in found if re.match("work_|matches_|players_|tournaments_", name)]
    # Each try may take five seconds, and Prometheus waits for ten.
    assert len(asked) == queries_that_work + 1
    assert caplog.messages == ["Cannot read the figures for /metrics: gone away"]


def test_the_docs_name_every_metric_and_no_other(client, db):
    names = {name.split()[0] for name in samples(scrape(client)) if not name.startswith("process_")}
    documented = set(re.findall(r"\bcardgames_(?!process_)(\w+)", DOCS.read_text()))
    family = re.compile("_(bucket|count|sum|created)$")
    assert {family.sub("", name) for name in names} == {family.sub("", name) for name in documented}
