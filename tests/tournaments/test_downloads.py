"""standings.json and the CSV."""

import pytest

from games.tournaments.spreadsheet import as_text
from tests.support.matches import make_player
from tests.support.tournaments import decide, direct, make_tournament


@pytest.fixture
def played(ada):
    players = [ada, make_player("Маша"), make_player("007")]
    tournament = make_tournament(ada, players[:2], started=True, name='5b "Кубок"; ../cup')
    (tournament.match,) = direct(tournament)
    decide(tournament.match, players[1])
    tournament.entrants.create(player=players[2])
    return tournament


def test_the_json(played, client):
    assert client.get(f"/tournaments/{played.pk}/standings.json").json() == {
        "id": played.pk,
        "name": played.name,
        "game": "speed",
        "format": "arena",
        "state": "running",
        "standings": [
            {"place": 1, "name": "Маша", "points": 2, "wins": 1, "played": 1},
            {"place": 2, "name": "ada", "points": 0, "wins": 0, "played": 1},
            {"place": 2, "name": "007", "points": 0, "wins": 0, "played": 0},
        ],
        "matches": [played.match.pk],
    }


def test_the_csv(played, client):
    response = client.get(f"/tournaments/{played.pk}/standings.csv")
    lines = ["\ufeffplace,name,points,wins,played", "1,Маша,2,1,1", "2,ada,0,0,1", "2,'007,0,0,0", ""]
    assert response.content.decode() == "\r\n".join(lines)
    assert response["Content-Disposition"] == f'attachment; filename="5b-cup-{played.pk}.csv"'


@pytest.mark.parametrize(
    "name", ["=1+1", "+a", "-a", "@a", "\ta", "＝a", "007", "1e5", "3-4", "٣٤", "Mar-1", "sept2", "März-07", "TRUE"]
)
def test_a_name_that_a_spreadsheet_would_convert_gets_an_apostrophe(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize("name", ["ada", "pupil12", "May", "Jan-Erik", "Trude", "李明", "Deleted player"])
def test_any_other_name_is_left_alone(name):
    assert as_text(name) == name
