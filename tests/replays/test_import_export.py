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
from games.matches.models import FollowUp, Match, Seat
from games.replays import imports, records, uploads
from games.replays.models import ImportedName, Upload
from games.rules import GAMES
from tests.replays.pages import address, words
from tests.support.matches import make_match
from tests.support.races import together
from tests.support.records import verdict
from tests.support.reviews import store_review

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
    upload(lines(sample(rated=True, players=[{"name": "ada"}, {"name": "bob"}])))
    match = Match.objects.get()
    assert (match.imported, match.rated, match.listed, match.upload.player) == (True, False, False, ada)
    assert not match.results.exists()
    assert not FollowUp.objects.exists()
    assert not Seat.objects.filter(player__isnull=False).exists()
    assert "/players/bob/" not in client.get(address(match)).text
    assert match.id in client.get("/replays/import/").text
    assert match.id not in client.get("/replays/").text


@pytest.mark.parametrize("unknown", [{"type": "sneezed", "turn": 3}, {"type": "aborted", "seat": 0}])
def test_unknown_events_are_kept_and_passed_over(client, upload, unknown):
    record = sample("dash")
    record["events"].insert(7, {"at": record["events"][6]["at"], **unknown, "how": ["loudly", 1.5]})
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
    path = upload(lines(record)).url
    store_review(Match.objects.get())
    page = client.get(path, follow=True).text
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


@pytest.mark.parametrize("limit", ["TRIES_AN_HOUR", "TRIES_A_DAY"])
def test_upload_limits(upload, monkeypatch, limit):
    assert "larger than 1 MB" in upload(b" " * (uploads.MAX_BYTES + 1)).text
    assert "The file is empty" in upload(b"").text
    monkeypatch.setattr(uploads, limit, 3)
    assert upload(lines(sample(), sample(key=1))).url == "/replays/import/"
    assert upload(lines(sample(key=2))).status_code == 429
    assert Match.objects.count() == 2


def test_a_file_may_hold_as_many_records_as_fit_and_all_are_listed(client, upload):
    data = lines(*(sample("dash", key) for key in range(210)))
    assert upload(data).url == "/replays/import/"
    pages = [client.get("/replays/import/", {"page": number}).text for number in range(1, 10)]
    assert "Imported 210 matches." in pages[0]
    assert sorted(re.findall(r'href="/matches/(\w+)/replay/"', "".join(pages))) == sorted(
        Match.objects.values_list("pk", flat=True)
    )
    assert Match.objects.count() == 210


def test_a_part_is_answered_with_its_counts_and_numbers_its_records_as_the_whole_file_does(client, upload):
    def send(before, *some):
        fields = {"file": SimpleUploadedFile("part", lines(*some)), "records_before": before}
        response = client.post("/replays/import/", fields)
        return response.status_code, response.json()

    upload(lines(sample()))
    assert send(0, sample(), sample(key=1)) == (200, {"new": 1, "known": 1, "taken_down": 0})
    cause = "Record 202 is invalid: event 4: `dealt` does not follow from the seed."
    assert send(200, sample(key=2), illegal()) == (400, {"errors": [cause]})
    assert send("x", sample(key=2))[0] == 400
    assert Match.objects.count() == 2


def test_the_file_of_download_your_data_uploads_too(client, upload, finish):
    finish(), finish("dash")
    assert upload(client.get("/accounts/data.json").content).url == "/replays/import/"
    assert Match.objects.filter(imported=True).count() == 2


@pytest.mark.parametrize("saved", SAVED_AS)
def test_a_record_is_stored_once_however_it_is_saved(client, upload, saved):
    path = upload(lines(sample(rated=True))).url
    assert upload(SAVED_AS[saved](sample())).url == path
    assert "You had already imported 1 match in this file" in client.get(path, follow=True).text
    assert upload(client.get(path.replace("replay/", "record.json")).content).url == path
    assert Match.objects.count() == 1


def test_only_what_is_new_to_this_player_is_stored(client, upload, importmatches, bob):
    upload(lines(sample()))
    page = client.get(upload(lines(sample(), sample(key=1), sample(key=1), sample("dash"))).url)
    assert "Imported 2 matches. You had already imported 2 matches" in words(page.text)
    upload(lines(sample(players=[{"name": "Gran"}, {"name": "Tom"}])))
    assert Match.objects.count() == 4
    client.force_login(bob)
    upload(lines(sample()))
    assert bob.uploads.count() == 1
    # The command promises a new ID for every record.
    assert len(set(importmatches(one=lines(sample()), two=lines(sample()))[1])) == 2


@pytest.mark.django_db(transaction=True)
def test_two_uploads_at_once_store_each_match_once(ada):
    some = [simulate(GAMES["dash"], key=key) for key in range(5)]
    first, second = together(*[lambda: [imports.keep(imports.prepare(record), ada) for record in some]] * 2)
    assert [match for match, _ in first] == [match for match, _ in second]
    assert sum(is_new for _, is_new in first + second) == Match.objects.count() == 5


def test_a_record_that_was_taken_down_does_not_come_back(client, upload):
    path = upload(lines(sample())).url
    Match.objects.update(has_replay=False)
    client.post(f"{path}remove/"), client.post("/replays/import/remove/")
    assert "A moderator has taken down 1 match" in client.get(upload(lines(sample())).url).text
    assert list(Match.objects.values_list("has_replay", flat=True)) == [False]


def test_only_its_uploader_can_remove_an_import_and_may_bring_it_again(client, upload, ada, bob):
    path, other = upload(lines(sample())).url, upload(lines(sample(key=1))).url
    client.force_login(bob)
    assert "remove/" not in client.get(path, follow=True).text
    assert client.post(f"{path}remove/").status_code == 404
    client.force_login(ada)
    for page in (path, "/replays/import/"):
        assert f'href="{path}remove/"' in client.get(page, follow=True).text
    assert "Remove this import?" in client.get(f"{path}remove/").text
    assert client.get(path, follow=True).status_code == 200
    for _ in range(2):
        page = client.post(f"{path}remove/", follow=True).text
        assert ("The import is removed." in page, path in page, other in page) == (True, False, True)
    for gone in (path, f"{path}frames.json", path.replace("replay/", "record.json")):
        assert client.get(gone).status_code == 404
    assert upload(lines(sample())).url not in (path, other, "/replays/import/")


def test_removing_all_leaves_played_matches_and_other_peoples_imports(client, upload, finish, ada, bob):
    kept = {finish(), imports.keep(imports.prepare(simulate(GAMES["speed"])), bob)[0]}
    upload(lines(sample(), sample(key=1)))
    ada.muted_until = timezone.now() + timedelta(hours=1)
    ada.save()
    assert "You have 2 imports." in client.get("/replays/import/remove/").text
    client.post("/replays/import/remove/")
    assert set(Match.objects.filter(has_replay=True)) == kept


@pytest.mark.django_db(transaction=True)
def test_earlier_imports_become_searchable_and_known(client, upload, ada, bob):
    names = [{"name": "Émile"}, {"name": "Tom", "bot": True}]
    some = [sample(game, players=names, created_at="2020-01-02T03:04:05.678+01:00") for game in GAMES]
    some[1]["events"][0] |= {"type": "sneezed", "how": {"z": 1.5, "a": ["é"]}}
    paths = [upload(lines(record)).url for record in some]
    Upload.objects.update(digest="")
    assert upload(lines(some[0])).url != paths[0]
    imports.keep(imports.prepare(simulate(GAMES["speed"])), bob)
    delete_account(bob)
    call_command("migrate", "replays", "0001", verbosity=0)
    call_command("migrate", verbosity=0)
    assert [upload(lines(record)).url for record in some] == paths
    assert client.get("/replays/?player=ÉMILE").text.count("Listed only for you") == 3
    assert ImportedName.objects.count() == 6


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
    data = json.loads(gather(ada))
    assert [record["id"] for record in data["matches"]] == [played.id]
    assert [f"/matches/{row['match']}/replay/" for row in data["uploads"]] == [path]
    delete_account(ada)
    assert client.get(path).status_code == 404
    assert not ImportedName.objects.exists()
    assert client.get(address(played)).status_code == 200


@pytest.mark.django_db(transaction=True)
async def test_the_export_streams_your_finished_matches_a_batch_at_a_time(registry, finish, ada, bob, eve, monkeypatch):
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


def test_a_correspondence_record_is_imported_as_one_and_its_days_read_as_hours(client, upload):
    record = sample("dash", options={"correspondence": True})
    dealt = next(event for event in record["events"] if event["type"] == "dealt")
    record["events"][-1]["at"] = dealt["at"] + (72 * 60 + 5) * 60_000
    assert verdict(record | {"options": {"correspondence": True, "timed": False}}).startswith("invalid: option")
    assert verdict(record) == "ok"
    upload(lines(record))
    match = Match.objects.get(correspondence=True)
    assert "/ 72h 05m" in client.get(f"/matches/{match.id}/replay/", follow=True).text
