import pytest

from tests.support.matches import make_player
from tests.support.pages import browser_of


@pytest.fixture
def boss(db):
    return browser_of(make_player("boss", is_staff=True, is_superuser=True))
