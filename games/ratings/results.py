"""Counting a match when it ends, striking it out, and bringing it back."""

from django.db import transaction

from games.engine.events import ABANDONED, STOPPED
from games.matches import log
from games.matches.models import Match
from games.push import pages
from games.ratings import ledger, skill
from games.ratings.models import Outcome, Result, Standing
from games.ratings.walkovers import FORFEITS, is_walkover

UNDECIDED = (ABANDONED.reason, STOPPED.reason)


def count(match: Match) -> None:
    """In the transaction that ends a match which was dealt."""
    seats = list(match.seats.all())
    results = [
        Result(
            match=match,
            player_id=seat.player_id,
            opponent_id=other.player_id,
            opponent_label=other.label,
            outcome=_outcome(match, seat.number),
            is_walkover=match.rated and seat.number == match.winner and is_walkover(match),
            winning_ms=_time_that_counts(match) if seat.number == match.winner else None,
            game=match.game,
            listed=match.listed,
        )
        for seat, other in zip(seats, reversed(seats), strict=True)
        if seat.player_id
    ]
    results.sort(key=lambda result: result.player_id)
    standings = [Standing.locked(result.player_id, match.game) for result in results]
    if match.rated and match.reason not in UNDECIDED:
        shifts = skill.shifts(standings[0], standings[1], results[0].outcome)
        for standing, result, shift in zip(standings, results, shifts, strict=True):
            result.points = ledger.enter(standing, result, shift).points
    for standing, result in zip(standings, results, strict=True):
        _tally(standing, match, result.outcome)
    Result.objects.bulk_create(results)


@transaction.atomic
def void(match: Match) -> bool:
    """Strike out a finished match and refund its ratings. False if it has not ended, or is void already."""
    if not Match.objects.filter(pk=match.pk, status=Match.Status.ENDED, voided=False).update(voided=True):
        return False
    match.voided = True
    for result in match.results.order_by("player_id"):
        standing = Standing.locked(result.player_id, match.game)
        ledger.reverse(standing, result)
        _tally(standing, match, result.outcome, -1)
    match.results.update(outcome=Outcome.NONE, points=None, winning_ms=None)
    refresh_pages(match)
    return True


@transaction.atomic
def restore(match: Match) -> bool:
    """Undo a void: the result, its time and its ratings count again. False if the match is not void."""
    if not Match.objects.filter(pk=match.pk, voided=True).update(voided=False):
        return False
    match.refresh_from_db()
    seats = dict(match.seats.values_list("player", "number"))
    for result in match.results.order_by("player_id"):
        standing = Standing.locked(result.player_id, match.game)
        change = ledger.reverse(standing, result)
        result.points = change.points if change else None
        result.outcome = _outcome(match, seats[result.player_id])
        result.winning_ms = _time_that_counts(match) if result.outcome == Outcome.WIN else None
        result.save()
        _tally(standing, match, result.outcome)
    refresh_pages(match)
    return True


def refresh_pages(match: Match) -> None:
    for player_id in filter(None, (seat.player_id for seat in match.seats.all())):
        pages.nudge(f"profile:{player_id}", "standings")
    if match.rated:
        pages.nudge(f"leaderboard:{match.game}", "standings")


def _tally(standing: Standing, match: Match, outcome: str, times: int = 1) -> None:
    # A position one card from the end could be won over and over.
    if not match.origin:
        standing.count(outcome, times)
    standing.save()


def _outcome(match: Match, seat: int) -> Outcome:
    if match.winner is None:
        return Outcome.NONE if match.reason in UNDECIDED else Outcome.DRAW
    return Outcome.WIN if match.winner == seat else Outcome.LOSS


def _time_that_counts(match: Match) -> int | None:
    """Cards that were known, or half played, set no record."""
    return None if match.origin else winning_ms(match)


def winning_ms(match: Match) -> int | None:
    """The time in play: no countdown, and no pause."""
    if not match.rulebook.real_time or match.reason in FORFEITS:
        return None
    # Every table waits for an ending, so the log is folded only if it has a pause.
    times = dict(match.events.filter(type__in=("started", "paused", "ended")).values_list("type", "at"))
    if times.keys() == {"started", "ended"}:
        return times["ended"] - times["started"]
    return log.current_state(match).played_ms
