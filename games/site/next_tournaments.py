"""The tournaments that the front page offers. It reads only unfinished ones, so the past adds nothing to its cost."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from games.accounts.models import Player
from games.tournaments.formats import FORMATS
from games.tournaments.models import Entrant, Tournament

State = Tournament.State

SHOWN = 2
SOON = timedelta(minutes=15)
# After this, nobody may be there to press a Start button.
FRESH = timedelta(hours=1)


class Offered(NamedTuple):
    pressing: Tournament | None
    """The viewer's or the site's own, if it is on or about to be. It leads the page."""
    others: list[Tournament]


def offered_to(player: Player | None, *, own_only: bool = False) -> Offered:
    """The viewer's own first, then the site's, which are its administrators', and then anybody's."""
    now = timezone.now()
    unfinished = Tournament.objects.filter(state__in=Tournament.UNFINISHED, taken_down=False).select_related(
        "organiser"
    )
    if not unfinished.exists():
        return Offered(None, [])
    # "running" sorts after "open".
    soonest = ("-state", Coalesce("starts_at", "created_at"), "pk")
    alive = Q(starts_at__isnull=False) | Q(created_at__gt=now - FRESH)
    late_entry = [name for name, rules in FORMATS.items() if not rules.fixtures]
    public = unfinished.filter(alive, Q(state=State.OPEN) | Q(closing=False, format__in=late_entry), listed=True)
    public = public.none() if own_only else public.filter(organiser__kind=Player.Kind.PERSON)
    own = []
    if player:
        entry = Entrant.objects.filter(tournament=OuterRef("pk"), player=player)
        takes_part = Q(Exists(entry.filter(status__in=Entrant.TAKING_PART)))
        own = list(unfinished.filter(takes_part | Q(alive, organiser=player)).order_by(*soonest)[:1])
        public = public.exclude(Exists(entry.filter(status=Entrant.Status.REMOVED))).exclude(pk__in=[t.pk for t in own])
    found = [*own, *public.order_by("-organiser__is_superuser", *soonest)[: SHOWN - len(own)]]

    def is_pressing(one: Tournament) -> bool:
        is_near = one.starts_at <= now + SOON if one.starts_at else one.created_at > now - FRESH
        return is_near and (one in own or one.organiser.is_superuser)

    pressing = next(filter(is_pressing, found), None)
    return Offered(pressing, [one for one in found if one != pressing])
