"""What a worker process does for one review. It imports no Django."""

from collections.abc import Sequence

import msgspec

from games.engine.events import Entry
from games.engine.game import Options
from games.engine.review import review
from games.rules import find_game


def findings(name: str, rules: int, options: Options, entries: Sequence[Entry]) -> str:
    game = find_game(name, rules)
    text = msgspec.json.encode(review(game, options, entries)).decode()
    # Findings that cannot be read back must count as a failure, or they would be made again for ever.
    msgspec.json.decode(text, type=game.analysis.shape)
    return text
