"""What a worker process does when a visitor has two bots play. It imports no Django."""

from typing import Any

from games.engine.record import to_dict
from games.engine.simulate import simulate
from games.rules import GAMES


def play(name: str, key: str) -> dict[str, Any]:
    """As plain data, since a `Game` that was pickled would not be the registry's own."""
    return to_dict(simulate(GAMES[name], levels=("hard", "medium"), key=key))
