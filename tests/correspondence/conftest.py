import pytest

from tests.support.matches import make_player


@pytest.fixture
def ada(db):
    return make_player("ada", email="ada@example.org")
