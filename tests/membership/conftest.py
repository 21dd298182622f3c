import pytest

from games.accounts.models import Player
from tests.support.matches import make_player
from tests.support.tournaments import make_tournament


@pytest.fixture(autouse=True)
def _private(settings):
    settings.PRIVATE = True


@pytest.fixture
def boss(db):
    return make_player("boss", is_staff=True, is_superuser=True)


@pytest.fixture
def guest(db):
    return make_player("Zoe", kind=Player.Kind.GUEST)


@pytest.fixture
def open_day(boss, ada, guest):
    """It admits guests, and has one."""
    return make_tournament(boss, [ada, guest], name="Open day", admits_guests=True, started=True)
