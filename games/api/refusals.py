"""Why a program's move was turned down, in plain text."""

import html

from games.engine.game import AnyGame
from games.engine.moves import Refusal
from games.live.consumers import explain


def sentence(game: AnyGame, refusal: Refusal) -> str:
    return " ".join(html.unescape(explain(game, refusal)).split())
