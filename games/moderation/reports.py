"""Filing a report in its player's case."""

from django.db import transaction
from django.db.models import QuerySet

from games.accounts.models import Player
from games.chat.models import Line
from games.matches.models import Match
from games.moderation.models import Case, Report
from games.tournaments.models import Tournament


@transaction.atomic
def file(
    reporter: Player,
    suspect: Player | None,
    reason: str,
    note: str = "",
    match: Match | None = None,
    line: Line | None = None,
    step: int | None = None,
    tournament: Tournament | None = None,
) -> Report:
    """The same report twice, as from a double click, is kept once."""
    case = Case.open_for(suspect.pk if suspect else None)
    report = Report(case=case, reporter=reporter, reason=reason, note=note, match=match, line=line, step=step)
    report.tournament, report.tournament_name = tournament, tournament.name if tournament else ""
    if earlier := repeated_by(report, suspect).filter(case=case).first():
        return earlier
    # Read under the lock: the account may have been deleted while the form was open.
    report.name = Player.objects.get(pk=suspect.pk).name if suspect else ""
    report.save()
    return report


def repeated_by(new: Report, suspect: Player | None) -> QuerySet[Report]:
    """The reports that an unsaved one would repeat."""
    same = Report.objects.filter(
        reporter=new.reporter, case__player=suspect, reason=new.reason, note=new.note, match=new.match, line=new.line
    ).filter(tournament=new.tournament)
    if not new.match:
        # It points at nothing that stays as it is, so once it is answered the same words may be about something new.
        return same.filter(outcome="")
    # A line's step is wherever the match had got to when the report came in.
    return same if new.line else same.filter(step=new.step)
