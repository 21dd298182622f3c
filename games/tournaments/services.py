"""Setting a tournament up, starting it and ending it. The caller has checked who may."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from games.accounts.models import Player, lock_players
from games.lifecycle import operations
from games.matches.models import Match
from games.rules import GAMES
from games.tournaments import notifications, schedule
from games.tournaments.models import Entrant, Pairing, Tournament
from games.tournaments.refusals import Refused

State = Tournament.State

SHORTEST, USUAL, LONGEST = 10, 30, 120
MAX_UNFINISHED = 5
MAX_A_DAY = 20
FURTHEST_START = timedelta(days=30)
# What a repeat of a tournament has in common with it.
TERMS = ("name", "organiser", "game", "options", "format", "minutes", "listed", "rated", "has_chat", "admits_bots")


@transaction.atomic
def set_up(tournament: Tournament) -> Tournament:
    """Takes an unsaved one with valid terms. Raises Refused. Administrators have no limits."""
    organiser = tournament.organiser
    lock_players(organiser.pk)
    organiser.refresh_from_db(fields=["suspended_until", "muted_until", "is_active"])
    if organiser.is_suspended or not organiser.is_active:
        raise Refused("suspended")
    if organiser.is_guest:
        raise Refused("needs_account")
    if not organiser.is_superuser:
        _check_limits(organiser)
    # Its name is free text.
    tournament.listed = tournament.listed and not organiser.is_muted
    return store(tournament)


def store(tournament: Tournament) -> Tournament:
    """With no limit checked. Raises ValueError for an option that the game does not have."""
    tournament.options = GAMES[tournament.game].options({**tournament.options, "timed": True})
    tournament.minutes = None if tournament.rules.fixtures else tournament.minutes or USUAL
    unfinished = Tournament.objects.filter(state__in=Tournament.UNFINISHED)
    while not tournament.code or unfinished.filter(code=tournament.code).exists():
        tournament.code = str(100_000 + secrets.randbelow(900_000))
    tournament.save(force_insert=True)
    return tournament


def copy_of(tournament: Tournament) -> Tournament:
    """Unsaved, with the same terms and a Start button."""
    return Tournament(**{term: getattr(tournament, term) for term in TERMS})


@transaction.atomic
def run_again(tournament: Tournament) -> Tournament:
    """The same one however often it is asked for. Raises Refused."""
    tournament.lock()
    if tournament.taken_down:
        raise Refused("over")
    again = Tournament.objects.filter(previous=tournament).first()
    if not again:
        again = copy_of(tournament)
        again.previous = tournament
        set_up(again)
        notifications.tell_everybody(tournament)
    return again


@transaction.atomic
def start(tournament: Tournament) -> None:
    """Raises Refused. The director makes the first pairings."""
    tournament.lock()
    if tournament.is_over:
        raise Refused("over")
    if tournament.state == State.RUNNING:
        return
    entrants = tournament.entrants.filter(status__in=Entrant.TAKING_PART)
    ids = list(entrants.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))
    if len(ids) < tournament.rules.fewest:
        raise Refused("too_few")
    now = timezone.now()
    entrants.update(since=now)
    if fixtures := tournament.rules.fixtures:
        Pairing.objects.bulk_create(
            Pairing(tournament=tournament, first_id=first, second_id=second) for first, second in fixtures(ids)
        )
    _recur(tournament)
    tournament.state, tournament.starts_at, tournament.ticked_at = State.RUNNING, now, now
    tournament.ends_at = now + timedelta(minutes=tournament.minutes) if tournament.minutes else None
    _save(tournament)


@transaction.atomic
def end(tournament: Tournament) -> None:
    """No more matches begin, and the director finishes it after the last. One that never started is cancelled."""
    tournament.lock()
    if tournament.state == State.OPEN:
        close(tournament, State.CANCELLED)
    elif tournament.is_pairing:
        tournament.closing = True
        _save(tournament)


@transaction.atomic
def stop(tournament: Tournament) -> bool:
    """By a moderator: its matches are stopped too, and nobody has won it. False if it was over."""
    tournament.lock()
    if tournament.is_over:
        return False
    for match in Match.objects.filter(pk__in=tournament.entrants.values("match")).order_by("pk"):
        operations.stop(match)
    close(tournament, State.CANCELLED)
    return True


def close(tournament: Tournament, state: Tournament.State) -> None:
    """The caller has locked it."""
    _recur(tournament)
    tournament.state, tournament.ends_at = state, timezone.now()
    _save(tournament)


def _recur(tournament: Tournament) -> None:
    """In the transaction in which an occurrence starts or is cancelled, so a series always has one that is to come."""
    if tournament.state != State.OPEN or not tournament.repeats or not tournament.starts_at:
        return
    following = copy_of(tournament)
    if not following.organiser.is_superuser:
        tournament.repeats = ""
        return
    following.previous, following.repeats, following.time_zone = tournament, tournament.repeats, tournament.time_zone
    following.first_start = first = tournament.first_start or tournament.starts_at
    after = max(tournament.starts_at, timezone.now())
    following.starts_at = schedule.next_start(first, tournament.repeats, tournament.time_zone, after)
    store(following)


def _save(tournament: Tournament) -> None:
    tournament.save()
    notifications.tell_everybody(tournament)


def _check_limits(organiser: Player) -> None:
    if organiser.organised.filter(state__in=Tournament.UNFINISHED).count() >= MAX_UNFINISHED:
        raise Refused("too_many_unfinished")
    if organiser.organised.filter(created_at__gt=timezone.now() - timedelta(days=1)).count() >= MAX_A_DAY:
        raise Refused("too_many_today")
