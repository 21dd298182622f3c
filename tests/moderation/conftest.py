import pytest

from games.chat import talk
from games.engine.simulate import simulate
from games.moderation import reports
from games.moderation.models import Sanction
from games.replays.models import Upload
from games.replays.records import store
from games.rules import GAMES
from tests.support.matches import make_player, played_match
from tests.support.moderation import done, make_moderator
from tests.support.pages import browser_of
from tests.support.tournaments import make_tournament


@pytest.fixture
def mia(db):
    return make_moderator("mia")


@pytest.fixture
def noor(db):
    return make_moderator("noor")


@pytest.fixture
def boss(db):
    return make_player("boss", is_staff=True, is_superuser=True)


@pytest.fixture
def running(ada, bob):
    return played_match(ada, bob, seed=1, until=lambda state: state.seq > 12)


@pytest.fixture
def finished(ada, bob):
    return played_match(ada, bob, rated=True, seed=2)


@pytest.fixture
def imported(bob):
    match = store(simulate(GAMES["dash"]), imported=True, listed=False)
    Upload.objects.create(match=match, player=bob)
    return match


@pytest.fixture
def insult(running, bob):
    return talk.say(running, bob, "you are a turnip")


@pytest.fixture
def case(ada, bob, running, insult):
    """Ada has reported Bob's line."""
    return reports.file(ada, bob, "abuse", "He keeps at it", match=running, line=insult, step=9).case


@pytest.fixture
def where(request, bob, noor):
    """The page and the button of each kind of action."""
    get = request.getfixturevalue

    def appealed():
        done(noor, bob, "mute")
        sanction = Sanction.objects.get()
        browser_of(bob).post(f"/standing/{sanction.pk}/appeal/", {"appeal": "Please"})
        return sanction

    def where(kind):
        if targets := {"hide": "insult", "stop": "running", "void": "finished", "take_down": "imported"}.get(kind):
            return get(targets), f"{kind}:{get(targets).pk}"
        if kind.endswith("_tournament"):
            tournament = make_tournament(bob)
            return tournament, f"{kind}:{tournament.pk}"
        if kind in ("lift", "refuse"):
            return appealed(), kind
        if kind == "close":
            done(noor, get("case").player, "warn")
        return get("case") if kind in ("dismiss", "close") else noor if kind == "retire" else bob, kind

    return where
