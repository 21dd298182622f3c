"""How far a player has climbed. It follows from their results, so a void takes a level back."""

from django.db.models import Max

from games.accounts.models import Player
from games.engine.game import AnyGame
from games.ratings.models import Outcome, Result


def next_level(player: Player | None, game: AnyGame) -> int:
    """The one above the highest that they have beaten, or the top one again."""
    if player is None:
        return min(game.levels)
    wins = Result.objects.filter(player=player, game=game.name, opponent=None, outcome=Outcome.WIN)
    highest = wins.filter(match__origin__isnull=True).aggregate(level=Max("match__seats__level"))["level"] or 0
    return min(highest + 1, max(game.levels))
