"""The registry: the one place that names the games."""

from games.engine.game import AnyGame
from games.rules.dash import DASH
from games.rules.speed import SPEED

GAMES: dict[str, AnyGame] = {SPEED.name: SPEED, DASH.name: DASH}
