"""A tournament and its copies. Each points at the one before, whether it was run again or came round by itself."""

from django.db import transaction

from games.tournaments import notifications, services
from games.tournaments.models import Tournament


def later_copies(tournament: Tournament) -> list[str]:
    """Their IDs, the earliest first."""
    return _followed(dict(_links(tournament)), tournament.pk)


@transaction.atomic
def end_series(tournament: Tournament) -> None:
    """This occurrence is the last. A later one that has not started is cancelled."""
    earlier = _followed({copy: previous for previous, copy in _links(tournament)}, tournament.pk)
    repeating = Tournament.objects.exclude(repeats="").select_for_update(no_key=True).order_by("pk")
    # Whoever held a lock meanwhile may have added an occurrence.
    while series := list(repeating.filter(pk__in=[*earlier, tournament.pk, *later_copies(tournament)])):
        Tournament.objects.filter(pk__in=[one.pk for one in series]).update(repeats="")
        for one in series:
            if one.state == Tournament.State.OPEN and one != tournament:
                services.end(one)
            elif not one.is_over or one == tournament:
                notifications.tell_everybody(one)
    tournament.repeats = ""


def _links(tournament: Tournament) -> list[tuple[str, str]]:
    copies = Tournament.objects.filter(organiser=tournament.organiser_id, previous__isnull=False)
    return list(copies.values_list("previous", "pk"))


def _followed(links: dict[str, str], start: str) -> list[str]:
    found = [start]
    while found[-1] in links:
        found.append(links[found[-1]])
    return found[1:]
