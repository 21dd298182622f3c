"""What a worker process does for one review. It imports no Django."""

import msgspec

from games.engine.game import AnyGame, Options
from games.engine.review import review
from games.replays.packed import entries_of


def findings(game: AnyGame, options: Options, packed_log: str) -> str:
    text = msgspec.json.encode(review(game, options, entries_of(game, packed_log))).decode()
    # Findings that cannot be read back must count as a failure, or they would be made again for ever.
    msgspec.json.decode(text, type=game.analysis.shape)
    return text
