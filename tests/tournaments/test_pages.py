"""The lists, a tournament's page and its organiser's buttons."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.accounts.models import Player
from games.engine import referee
from games.lifecycle import operations
from games.matches.models import Match
from games.tournaments import entries, regions, scoring, services
from games.tournaments.models import Entrant, Tournament
from tests.support.matches import make_player
from tests.support.pages import browser_of
from tests.support.tournaments import decide, direct, make_players, make_tournament, players_of

pytestmark = pytest.mark.django_db


def page(viewer, tournament, rest=""):
    response = browser_of(viewer).get(tournament.get_absolute_url() + rest)
    assert response.status_code == 200
    return response.text


def press(player, tournament, rest):
    response = browser_of(player).post(tournament.get_absolute_url() + rest, follow=True)
    tournament.refresh_from_db()
    return response


def row_of(html, player):
    return re.search(rf'<tr id="player-{player.pk}">.*?</tr>', html)[0]


def crowd(tournament, count, **score):
    players = [make_player(f"runner{'abcdefgh'[n // 8]}{'abcdefgh'[n % 8]}") for n in range(count)]
    Entrant.objects.bulk_create(Entrant(tournament=tournament, player=player, **score) for player in players)
    return players


def test_the_list_has_listed_ones_and_ones_own(ada, bob, eve):
    assert "No tournament is listed yet" in browser_of(None).get("/tournaments/").text
    make_tournament(ada, name="For all", listed=True)
    make_tournament(ada, [bob], name="For Bob")
    make_tournament(ada, [bob], name="Rude", listed=True, taken_down=True)
    entries.remove(make_tournament(ada, [bob], name="Without Bob"), bob)

    def listed_for(viewer):
        return set(re.findall("<b><bdi>(.*?)</bdi></b></a>", browser_of(viewer).get("/tournaments/").text))

    assert listed_for(None) == listed_for(eve) == {"For all"}
    assert listed_for(bob) == {"For all", "For Bob"}
    assert listed_for(ada) == {"For all", "For Bob", "Without Bob"}


def test_one_that_nobody_played_in_is_not_among_the_finished(ada, bob, client):
    played, empty = (make_tournament(ada, players, started=True, listed=True) for players in ([ada, bob], []))
    decide(*direct(played), ada)
    for tournament in (played, empty):
        services.close(tournament, Tournament.State.FINISHED)
    assert re.findall(r'href="/tournaments/(\w{12})/"', client.get("/tournaments/?list=finished").text) == [played.pk]


def test_a_long_list_is_paged(client):
    boss = make_player("boss", is_superuser=True)
    for number in range(26):
        make_tournament(boss, name=f"Cup {number}", listed=True)
    assert "?list=coming" in client.get("/tournaments/").text
    assert client.get("/tournaments/?list=coming").text.count("Cup ") == 25
    assert client.get("/tournaments/?list=coming&page=2").text.count("Cup ") == 1
    for query in ("list=coming&page=3", "list=all", "page=x"):
        assert client.get(f"/tournaments/?{query}").status_code == 404


def test_the_page_says_how_to_join_and_keeps_its_name_text(ada, client, settings):
    settings.SITE_URL = "http://testserver"
    tournament = make_tournament(ada, name='<i>"A" & B</i>')
    for rest in ("", "projector/"):
        html = page(None, tournament, rest)
        assert f"<span>{tournament.code[:3]}</span> <span>{tournament.code[3:]}</span>" in html
        assert "testserver/join" in html
        assert "<i>" not in html
    assert 'og:title" content="&lt;i&gt;&quot;A&quot; &amp; B&lt;/i&gt;"' in page(None, tournament)
    assert client.get(f"/tournaments/{tournament.pk}/qr.svg")["Content-Type"] == "image/svg+xml"


@pytest.mark.parametrize("rest", ["", "projector/", "qr.svg", "standings.json", "standings.csv"])
def test_one_that_is_taken_down_is_there_only_for_staff_and_has_no_downloads(ada, rest):
    address = make_tournament(ada, taken_down=True).get_absolute_url() + rest
    assert browser_of(ada).get(address).status_code == 404
    assert browser_of(make_player("mia", is_staff=True)).get(address).status_code == (
        404 if "standings" in rest else 200
    )


def test_a_result_links_to_the_table_and_then_to_the_replay_while_there_is_one(ada, bob):
    tournament = make_tournament(ada, [ada, bob], started=True)
    (match,) = direct(tournament)
    row = row_of(page(None, tournament), ada)
    assert f'href="/matches/{match.pk}/"' in row
    assert ">Playing<" in row
    decide(match, ada)
    html = page(None, tournament)
    assert f'href="/matches/{match.pk}/replay/" title="Won against bob"' in row_of(html, ada)
    assert 'title="Lost to ada"' in row_of(html, bob)
    Match.objects.update(has_replay=False, voided=True)
    scoring.rescore(Match.objects.get())
    html = page(None, tournament)
    assert match.pk not in html
    assert "Voided, against bob" in html


def test_a_forfeit_has_no_link_and_a_guest_no_profile(ada):
    guest = make_player("Sam", kind=Player.Kind.GUEST)
    tournament = make_tournament(ada, [ada, guest], started=True)
    (match,) = direct(tournament)
    operations.act(match, lambda state: referee.resignation(state, players_of(match).index(guest)))
    html = page(None, tournament)
    assert "Won by forfeit against Sam" in row_of(html, ada)
    assert 'href="/players/ada/"' in row_of(html, ada)
    assert "href" not in row_of(html, guest)
    assert ">Paused<" in row_of(html, guest)


def test_a_row_has_the_latest_results_and_leads_to_all(ada, bob, monkeypatch):
    monkeypatch.setattr(regions, "RESULTS_A_ROW", 2)
    tournament = make_tournament(ada, [ada, bob], started=True)
    for _ in range(3):
        decide(*direct(tournament), ada)
    row = row_of(page(None, tournament), ada)
    assert row.count("/replay/") == 2
    rest = re.search(r'(entrants/\d+/)" title="All results">\+1', row)[1]
    assert page(None, tournament, rest).count("/replay/") == 3


def test_standings_are_paged_and_a_player_finds_their_row_in_as_many_queries(ada, bob):
    tournament = make_tournament(ada, [bob], started=True)

    def queries():
        client = browser_of(bob)
        with CaptureQueriesContext(connection) as made:
            client.get(tournament.get_absolute_url())
        return len(made)

    few = queries()
    crowd(tournament, 40, points=2)
    assert queries() == few
    assert f'<tr id="player-{bob.pk}"' not in page(bob, tournament)
    response = browser_of(bob).get(tournament.get_absolute_url() + "?page=own", follow=True)
    assert response.redirect_chain[0][0].endswith(f"?page=2#player-{bob.pk}")
    assert "<span>41</span>" in row_of(response.text, bob)


def test_a_crosstable_keeps_the_column_but_not_the_name_of_a_removed_player(ada):
    players = make_players(3)
    tournament = make_tournament(ada, players, started=True, format="round_robin")
    (match,) = direct(tournament)
    winner, loser = players_of(match)
    decide(match, winner)
    entries.remove(tournament, loser)
    html = page(None, tournament)
    assert re.findall('class="opponent"><bdi>(.*?)<', html)[::2] == [winner.name, "Removed"]
    assert re.search('<td class="self"></td><td></td><td><a [^>]*"Won against a removed player"', row_of(html, winner))
    assert loser.name not in html
    assert ">1</b> of 3 played" in html


@pytest.mark.parametrize(
    ("points", "steps"),
    [
        ([6, 4, 2, 1], {"1": "a", "2": "b", "3": "c"}),
        ([4, 4, 2, 2], {"1": "ab", "3": "cd"}),
        ([4, 2, 2, 1], {"1": "a", "2": "bc"}),
        ([2, 0], {"1": "a"}),
        ([0, 0], {}),
        ([2] * 8, {"1": "abcdef"}),
    ],
)
def test_the_podium(ada, points, steps):
    players = make_players(len(points))
    tournament = make_tournament(ada, players, started=True)
    for player, got in zip(players, points, strict=True):
        player.entries.update(points=got)
    services.close(tournament, Tournament.State.FINISHED)
    html = page(None, tournament)
    shown = re.findall(r'data-step="(\d)">(.*?)</li>', html)
    assert {place: "".join(re.findall("pupil(.)", names)) for place, names in shown} == steps
    assert ("Nobody scored" in html) == (not steps)
    assert ("and 2 more" in html) == (len(points) == 8)


def test_start_says_why_it_cannot_yet(ada):
    *two, third = make_players(3)
    tournament = make_tournament(ada, two, format="round_robin")
    assert "It needs 1 more player before" in page(ada, tournament)
    assert "needs at least 3 players" in press(ada, tournament, "start/").text
    entries.join(tournament, third)
    assert "Each will play 2 matches" in page(ada, tournament)
    assert "Everybody meets everybody once" in page(None, tournament)
    for _ in range(2):
        press(ada, tournament, "start/")
    assert tournament.state == "running"
    assert tournament.pairings.count() == 3


def test_only_the_organiser_has_the_buttons(ada, bob):
    tournament = make_tournament(ada, [bob], repeats="daily")
    removal = f"entrants/{tournament.entrants.get().pk}/remove/"
    assert "/start/" not in page(bob, tournament) + page(bob, tournament, "projector/")
    for rest in ("start/", "end/", "again/", "stop-repeating/", removal):
        assert press(bob, tournament, rest).status_code == press(None, tournament, rest).status_code == 403
    assert removal in page(ada, tournament, removal.removesuffix("remove/"))
    press(ada, tournament, removal)
    press(ada, tournament, "stop-repeating/")
    assert (tournament.entrants.get().status, tournament.repeats) == ("removed", "")


def test_running_it_again_makes_one_and_offers_it_to_everybody(ada, bob):
    tournament = make_tournament(ada, [bob])
    press(ada, tournament, "again/")
    assert Tournament.objects.count() == 1
    assert "called off" in press(ada, tournament, "end/").text
    went_to = {press(ada, tournament, "again/").redirect_chain[0][0] for _ in range(2)}
    assert went_to == {tournament.again.get_absolute_url()}
    assert f'href="{went_to.pop()}">Go to the new one' in page(bob, tournament)
