import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from games.engine.record import to_dict
from games.matches.models import Match
from games.tournaments.models import Tournament
from tests.support.matches import play
from tests.support.pages import browser_of
from tests.support.records import outcomes, played
from tests.support.tournaments import direct, make_tournament, table_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def tournament(ada, bob):
    return make_tournament(ada, [ada, bob], started=True, listed=True, name="<b>Club</b>")


@pytest.fixture
def match(tournament):
    play(match := direct(tournament)[0])
    return match


def replay(browser, match):
    return browser.get(f"/matches/{match.id}/replay/", follow=True).text


def test_only_a_tournaments_match_names_it_in_its_record(client, tournament, match, finish):
    record = client.get(f"/matches/{match.id}/record.json").json()
    assert record["tournament"] == to_dict(*outcomes(record))["tournament"] == tournament.id
    assert "tournament" not in client.get(f"/matches/{finish().id}/record.json").json()


@pytest.mark.parametrize("value", [None, 7, True, "", "a\0b", "x" * 65, ["a"], {"round": 2}], ids=repr)
def test_a_field_of_that_name_with_another_shape_is_passed_over(value):
    assert "tournament" not in to_dict(*outcomes(played("speed") | {"tournament": value}))


def test_an_import_neither_counts_for_a_tournament_nor_links_to_it(client, ada, tournament, match):
    record, before = client.get(f"/matches/{match.id}/record.json").json(), table_of(tournament)
    client.force_login(ada)
    client.post("/replays/import/", {"file": SimpleUploadedFile("match.json", json.dumps(record).encode())})
    copy = Match.objects.get(imported=True)
    assert (copy.tournament, table_of(tournament)) == ("", before)
    assert tournament.id not in replay(client, copy) + client.get(f"/matches/{copy.id}/record.json").text


def test_the_replay_links_to_its_tournament_for_those_who_may_know_of_it(client, bob, tournament, match):
    def links():
        link = f'<a href="/tournaments/{tournament.id}/"><bdi>&lt;b&gt;Club&lt;/b&gt;</bdi></a>'
        return [link in replay(browser, match) for browser in (client, browser_of(bob))]

    assert links() == [True, True]
    Tournament.objects.update(listed=False)
    assert links() == [False, True]
    Tournament.objects.update(listed=True, taken_down=True)
    assert links() == [False, False]
