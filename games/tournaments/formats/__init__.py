from games.tournaments.formats import arena, round_robin
from games.tournaments.formats.base import Format

FORMATS = {
    "arena": Format(arena.pair, most=500),
    "round_robin": Format(round_robin.pair, most=32, fewest=3, fixtures=round_robin.fixtures),
}
