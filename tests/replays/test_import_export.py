import json
import re
from datetime import timedelta
from io import StringIO

import pytest
from channels.db import database_sync_to_async
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import AsyncClient
from django.utils import timezone

from games.accounts.personal_data import delete_account, gather
from games.engine.record import to_json
from games.engine.simulate import simulate
from games.matches.models import Match, Seat
from games.matches.signals import match_ended
from games.replays import records, uploads
from games.rules import GAMES
from tests.replays.pages import address, words
from tests.support.matches import make_match

pytestmark = pytest.mark.django_db

SAVED_AS = {
    "clean": lambda record: json.dumps(record).encode(),
    "bom and crlf": lambda record: json.dumps(record, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda record: f"\n\n{json.dumps(record, sort_keys=True)}\n\n".encode("utf-16"),
    "typed cards": lambda record: re.sub(r'"T([SHDC])"', lambda m: f'"10{m[1].lower()}"', json.dumps(record)).encode(),
}


def sample(game="speed", key=0, **changes):
    return json.loads(to_json(simulate(GAMES[game], key=key))) | changes


def lines(*some):
    return "".join(f"{json.dumps(record)}\n" for record in some).encode()


def illegal():
    record = sample()
    record["events"][3]["hands"].reverse()
    return record


@pytest.fixture
def upload(client, ada):
    client.force_login(ada)
    return lambda data: client.post("/replays/import/", {"file": SimpleUploadedFile("match.json", data)})


@pytest.fixture
def importmatches(tmp_path, monkeypatch):
    """Runs the command on files with these contents. Returns its exit status, its lines and its error lines."""
    monkeypatch.chdir(tmp_path)

    def run(**files):
        for name, data in files.items():
            if data is not None:
                (tmp_path / name).write_bytes(data)
        out, err, status = StringIO(), StringIO(), 0
        try:
            call_command("importmatches", *files, stdout=out, stderr=err)
        except SystemExit as stop:
            status = stop.code
        return status, out.getvalue().splitlines(), err.getvalue().splitlines()

    return run


@pytest.mark.parametrize("saved", SAVED_AS)
def test_a_file_comes_back_as_the_same_record_under_a_new_id(client, upload, importmatches, saved):
    record = sample()
    _, [printed], _ = importmatches(file=SAVED_AS[saved](record))
    for path in (upload(SAVED_AS[saved](record)).url, printed):
        again = client.get(path.replace("replay/", "record.json")).json()
        assert again["id"] != record["id"]
        assert again == record | {"id": again["id"]}
        assert "Imported" in client.get(path, follow=True).text


def test_an_upload_counts_for_nothing_and_is_nobodys_match(client, upload, ada, bob):
    heard = []
    match_ended.connect(listener := lambda **kwargs: heard.append(kwargs))
    upload(lines(sample(rated=True, players=[{"name": "ada"}, {"name": "bob"}])))
    match_ended.disconnect(listener)
    match = Match.objects.get()
    assert (match.imported, match.rated, match.listed, match.upload.player, heard) == (True, False, False, ada, [])
    assert not Seat.objects.filter(player__isnull=False).exists()
    assert "/players/bob/" not in client.get(address(match)).text
    assert match.id in client.get("/replays/import/").text
    assert match.id not in client.get("/replays/").text


def test_unknown_events_are_kept_and_passed_over(client, upload):
    record = sample("dash")
    record["events"].insert(7, {"at": record["events"][6]["at"], "type": "sneezed", "turn": 3, "how": ["loudly", 1.5]})
    record["events"] = [event | {"seq": seq} for seq, event in enumerate(record["events"], 1)]
    path = upload(lines(record)).url
    assert client.get(path.replace("replay/", "record.json")).json()["events"] == record["events"]
    assert 8 not in client.get(f"{path}frames.json").json()["stops"]
    assert client.get(f"{path}?step=8&view=0").status_code == 200


def test_a_match_from_a_real_table_needs_no_seed_and_no_times(client, upload):
    record = sample("dash")
    del record["fairness"]
    record["events"] = [event | {"seq": seq, "at": 0} for seq, event in enumerate(record["events"][3:], 1)]
    assert "came without a seed" in client.get(upload(lines(record)).url, follow=True).text


@pytest.mark.parametrize("has_times", [True, False])
def test_only_a_record_with_times_is_shown_with_times(client, upload, has_times):
    record = sample("speed")
    record["events"] = [event | {"at": event["at"] * has_times} for event in record["events"]]
    page = client.get(upload(lines(record)).url, follow=True).text
    assert ("Best reaction" in page, "<time>0:00</time>" in page) == (has_times, has_times)
    assert ("The record has no times" in page) != has_times
    assert "Longest run" in page


@pytest.mark.parametrize("game", GAMES)
def test_names_stay_text(client, upload, game):
    name = '"><script>{{ 1 }}</script>\0'
    path = upload(lines(sample(game, players=[{"name": name}, {"name": name}]))).url
    for page in (path, f"{path}frames.json", "/replays/import/"):
        text = client.get(page, follow=True).text
        assert "<script>{{" not in text
        assert "&quot;&gt;&lt;script&gt;{{ 1 }}" in text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: lines(sample())[:1500], "cut off"),
        (lambda: lines(illegal()), "invalid: event 4: `dealt` does not follow from the seed"),
        (lambda: lines(sample(version=2)), "unsupported: record version 2"),
        (lambda: lines(sample(), illegal()), "ecord 2"),
        (lambda: b"[" * 50_000, "nested more than"),
        (lambda: b"\x89PNG\r\n\x1a\n\0\0", "not a match record"),
    ],
    ids=["cut off", "illegal", "newer", "second record", "deep", "picture"],
)
def test_a_bad_file_is_refused_with_its_cause_and_nothing_is_stored(upload, importmatches, data, cause):
    response = upload(data())
    assert response.status_code == 400
    assert cause in words(re.search(r'class="errorlist".*?</ul>', response.text)[0])
    status, printed, errors = importmatches(file=data())
    assert (status, printed) == (1, [])
    assert cause in errors[0]
    assert not Match.objects.exists()


def test_the_command_goes_on_to_the_next_file(client, importmatches):
    status, printed, errors = importmatches(missing=None, bad=lines(illegal()), good=lines(sample(), sample("dash")))
    assert status == 1
    assert errors == [
        "cannot read 'missing': No such file or directory",
        "bad: record 1: invalid: event 4: `dealt` does not follow from the seed",
    ]
    assert len(printed) == 2
    assert all(path in client.get("/replays/").text for path in printed)


def test_upload_limits(upload, monkeypatch):
    assert "larger than 1 MB" in upload(b" " * (uploads.MAX_BYTES + 1)).text
    assert "The file is empty" in upload(b"").text
    monkeypatch.setattr(uploads, "MAX_RECORDS", 2)
    monkeypatch.setattr(uploads, "RECORDS_A_DAY", 3)
    monkeypatch.setattr(uploads, "TRIES_AN_HOUR", 5)
    assert "more than 2 records" in upload(lines(*[sample()] * 3)).text
    assert upload(lines(*[sample()] * 2)).url == "/replays/import/"
    assert "3 records a day" in upload(lines(*[sample()] * 2)).text
    assert upload(lines(sample())).status_code == 429
    assert Match.objects.count() == 2


def test_visitors_and_muted_players_cannot_upload(client, upload, ada):
    ada.muted_until = timezone.now() + timedelta(hours=1)
    ada.save()
    assert upload(lines(sample())).status_code == 403
    client.logout()
    assert upload(lines(sample())).url.startswith("/accounts/login/")
    assert not Match.objects.exists()


def test_your_data_holds_your_matches_and_deleting_withdraws_your_uploads(client, upload, finish, ada, bob):
    played, path = finish(), upload(lines(sample())).url
    make_match(ada, bob)
    data = gather(ada)
    assert [record["id"] for record in data["matches"]] == [played.id]
    assert [f"/matches/{row['match']}/replay/" for row in data["uploads"]] == [path]
    delete_account(ada)
    assert client.get(path).status_code == 404
    assert client.get(address(played)).status_code == 200


@pytest.mark.django_db(transaction=True)
async def test_the_export_streams_your_finished_matches_a_batch_at_a_time(hall, finish, ada, bob, eve, monkeypatch):
    monkeypatch.setattr(records, "BATCH", 2)
    finish = database_sync_to_async(finish)
    own = [await finish("dash", listed=False), await finish(host=bob, opponent=ada), await finish()]
    await finish(host=bob, opponent=eve)
    await database_sync_to_async(make_match)(ada, bob)
    client = AsyncClient()
    assert (await client.get("/replays/mine.jsonl")).status_code == 302
    await client.aforce_login(ada)
    response = await client.get("/replays/mine.jsonl", headers={"Accept-Encoding": "gzip"})
    chunks = aiter(response.streaming_content)
    assert [json.loads(line)["id"] for line in (await anext(chunks)).splitlines()] == [own[0].id, own[1].id]
    # It ends after the first batch has gone out, and is still in the file.
    late = await finish()
    assert [json.loads(line)["id"] for line in (await anext(chunks)).splitlines()] == [own[2].id, late.id]
    assert await anext(chunks, None) is None
