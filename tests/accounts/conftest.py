import pytest

from games.accounts.models import Player
from tests.support.pages import browser_of


@pytest.fixture
def teacher(db):
    """An administrator's browser."""
    return browser_of(Player.objects.create_user("boss", is_staff=True, is_superuser=True))
