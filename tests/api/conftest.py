import pytest

from games.accounts.models import Player
from games.api import tokens


def make_bot(name):
    bot = Player.objects.create_user(name, kind=Player.Kind.BOT)
    bot.key = tokens.issue(bot)
    return bot


@pytest.fixture
def robo(db):
    return make_bot("robo")


@pytest.fixture
def tinman(db):
    return make_bot("tinman")
