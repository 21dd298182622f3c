"""Joining, pausing and leaving. Doing any of it twice is doing it once."""

from django.db import transaction
from django.utils import timezone

from games.accounts.models import Player, lock_players
from games.configuration.models import SiteSettings
from games.engine import referee
from games.lifecycle import operations
from games.tournaments import notifications
from games.tournaments.models import Entrant, Tournament
from games.tournaments.refusals import Refused

Status = Entrant.Status


@transaction.atomic
def join(tournament: Tournament, player: Player) -> Entrant:
    """Enter, or come back. Raises Refused."""
    tournament.lock()
    lock_players(player.pk)
    player.refresh_from_db(fields=["suspended_until", "is_active"])
    check(tournament, player)
    entrant, _ = tournament.entrants.get_or_create(player=player)
    _change(entrant, Status.ACTIVE, Status.PAUSED, Status.WITHDRAWN)
    return entrant


def check(tournament: Tournament, player: Player | None) -> None:
    """Raises Refused unless this player, or a visitor as a new guest, may join now."""
    status = player and tournament.entrants.filter(player=player).values_list("status", flat=True).first()
    if player and (player.is_suspended or not player.is_active):
        raise Refused("suspended")
    if status == Status.REMOVED:
        raise Refused("removed")
    if tournament.is_over or tournament.closing:
        raise Refused("over")
    if status in Entrant.TAKING_PART:
        return
    if not tournament.admits_newcomers:
        raise Refused("started")
    if player and player.is_bot and not tournament.admits_bots:
        raise Refused("no_bots")
    if (not player or player.is_guest) and not tournament.takes_guests(SiteSettings.load()):
        raise Refused("needs_account")
    if not status and tournament.entrants.exclude(status=Status.REMOVED).count() >= tournament.rules.most:
        raise Refused("full")


@transaction.atomic
def pause(tournament: Tournament, player: Player) -> None:
    """No new match until they join again. One that has begun goes on."""
    if entrant := _locked(tournament, player):
        _change(entrant, Status.PAUSED, Status.ACTIVE)


@transaction.atomic
def leave(tournament: Tournament, player: Player) -> None:
    """Before the start it leaves no trace. After it their results stay, and a match not yet dealt is forfeited."""
    entrant = _locked(tournament, player)
    if not entrant or entrant.status == Status.REMOVED:
        return
    if tournament.state == Tournament.State.OPEN:
        entrant.delete()
        notifications.tell_players(player.pk)
        notifications.show_out(player)
    else:
        _forfeit_if_not_dealt(entrant)
        _change(entrant, Status.WITHDRAWN, *Entrant.TAKING_PART)


@transaction.atomic
def remove(tournament: Tournament, player: Player) -> None:
    """By the organiser. They lose their place in the standings, and cannot join again."""
    if entrant := _locked(tournament, player):
        _forfeit_if_not_dealt(entrant)
        _change(entrant, Status.REMOVED, *Entrant.TAKING_PART, Status.WITHDRAWN)
        notifications.show_out(player)


@transaction.atomic
def admit_guests(tournament: Tournament, admits: bool) -> bool:
    """False if it was so already. Guests who are shut out leave the tournament."""
    tournament.lock()
    if tournament.admits_guests == admits:
        return False
    tournament.admits_guests = admits
    tournament.save(update_fields=["admits_guests"])
    if not tournament.takes_guests(SiteSettings.load()):
        guests = list(Player.objects.filter(entries__tournament=tournament, kind=Player.Kind.GUEST))
        lock_players(*(guest.pk for guest in guests))
        for guest in guests:
            leave(tournament, guest)
            notifications.show_out(guest)
    return True


def leave_all(player: Player) -> None:
    """For a suspension or a deleted account. The caller has locked the player, and has ended their matches."""
    entries = Entrant.objects.filter(player=player, status__in=Entrant.TAKING_PART)
    entries.filter(tournament__state=Tournament.State.OPEN).delete()
    entries.filter(tournament__state=Tournament.State.RUNNING).update(status=Status.WITHDRAWN)
    notifications.tell_players(player.pk)


def _locked(tournament: Tournament, player: Player) -> Entrant | None:
    """None also once the tournament is over, when nothing changes any more."""
    tournament.lock()
    lock_players(player.pk)
    return None if tournament.is_over else tournament.entrants.filter(player=player).first()


def _forfeit_if_not_dealt(entrant: Entrant) -> None:
    if match := entrant.match:
        seat = match.seats.get(player=entrant.player_id).number
        operations.act(match, lambda state: referee.resignation(state, seat) if state.board is None else [])


def _change(entrant: Entrant, status: Entrant.Status, *only_from: Entrant.Status) -> None:
    """One statement, since an ending may pause the entrant meanwhile."""
    Entrant.objects.filter(pk=entrant.pk, status__in=only_from).update(status=status, since=timezone.now())
    entrant.refresh_from_db()
    notifications.tell_players(entrant.player_id)
