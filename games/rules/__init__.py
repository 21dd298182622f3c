"""The registry: the one place that names the games."""

from games.engine.game import AnyGame, UnknownRules
from games.rules.dash import DASH
from games.rules.dash import puzzles as puzzles
from games.rules.speed import SPEED

# Every version that was ever released stays here, each game's oldest first.
VERSIONS: tuple[AnyGame, ...] = (SPEED, DASH)
# The newest of each, for new matches. A stored match or a record goes through `find_game`.
GAMES = {game.name: game for game in VERSIONS}


def find_game(name: str, version: int) -> AnyGame:
    known = {game.version: game for game in VERSIONS if game.name == name}
    if not known:
        raise UnknownRules(f"game {name[:40]!r}; this release has {', '.join(GAMES)}")
    if version not in known:
        versions = " and ".join(map(str, known))
        raise UnknownRules(f"version {version} of the rules of {name}; this release has version {versions}")
    return known[version]
