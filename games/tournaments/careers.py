"""One player's results in tournaments. A place is counted when it is read, so it follows a later void."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from games.accounts.models import Player
from games.tournaments import standings
from games.tournaments.models import Entrant, Tournament


def results(player: Player, viewer: Player | None) -> QuerySet[Any]:
    """The latest first. Unlisted tournaments are for their own players, and for staff."""
    entries = player.entries.filter(tournament__state=Tournament.State.FINISHED, tournament__taken_down=False)
    entries = entries.filter(played__gt=0).exclude(status=Entrant.Status.REMOVED)
    if viewer is None:
        entries = entries.filter(tournament__listed=True)
    elif viewer != player and not viewer.is_staff:
        took_part = Exists(Entrant.objects.filter(tournament=OuterRef("tournament"), player=viewer))
        entries = entries.filter(Q(tournament__listed=True) | Q(took_part))
    return standings.with_places(entries.order_by("-pk"))
