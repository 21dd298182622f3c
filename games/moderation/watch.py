"""Looks at each finished match, and puts what stands out into the queue. It never sanctions anybody."""

from typing import Any

from django.db import transaction
from django.db.models import Max
from django.dispatch import receiver

from games.matches import afterwards, log
from games.matches.models import Match
from games.matches.signals import match_ended
from games.moderation import notices, patterns
from games.moderation.models import Case, Sample, Signal, hold


@receiver(match_ended)
def _look_afterwards(match: Match, **_: Any) -> None:
    afterwards.do(notices.tell_what_waited, match)
    if match.has_replay:
        afterwards.do(look_at, match)


def look_at(match: Match) -> None:
    seats = list(match.seats.all())
    people = [seat for seat in seats if seat.player_id and not seat.is_bot]
    if not people:
        return
    game = match.rulebook
    samples = patterns.measure(game, game.options(match.options), log.read(match.id, game))
    for seat in people:
        sample = samples[seat.number]
        sample.match, sample.player_id = match, seat.player_id or 0
        sample.rated_against_id = seats[1 - seat.number].player_id if match.rated else None
    for sample in Sample.objects.bulk_create(samples[seat.number] for seat in people):
        if _findings(sample.player_id):
            _raise_signals(sample)


def _findings(player_id: int) -> dict[str, patterns.Finding]:
    latest = list(Sample.objects.filter(player=player_id).order_by("-id")[: patterns.WINDOW])
    used = dict(Signal.objects.filter(case__player=player_id).values_list("kind").annotate(Max("last_sample")))
    return {
        kind: finding
        for kind, look_for in patterns.PATTERNS.items()
        if (finding := look_for([sample for sample in latest if sample.pk > used.get(kind, 0)]))
    }


@transaction.atomic
def _raise_signals(newest: Sample) -> None:
    hold(newest.player_id)
    # Again under the lock, since another process may have ended another of this player's matches.
    for kind, finding in _findings(newest.player_id).items():
        case = Case.open_for(newest.player_id)
        if not case.signals.filter(kind=kind, beneficiary=finding.beneficiary_id).exists():
            signal = case.signals.create(
                kind=kind, figures=finding.figures, beneficiary_id=finding.beneficiary_id, last_sample=newest
            )
            signal.matches.set(Match.objects.filter(pk__in=[sample.match_id for sample in finding.samples]))
