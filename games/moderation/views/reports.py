"""Reporting somebody. Each form is a page, or a dialog when htmx asks for it."""

from collections.abc import Sequence

from django.db.models import Max
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from games.accounts import limits
from games.accounts.models import Player
from games.chat import talk
from games.chat.models import Line
from games.configuration.models import SiteSettings
from games.matches.access import match_or_404
from games.matches.models import Match
from games.moderation import reports
from games.moderation.forms import ReportForm, TournamentReportForm
from games.moderation.models import Report
from games.moderation.proposals import uploader
from games.replays.address import number
from games.tournaments.models import Entrant, Tournament

REPORTS_AN_HOUR = 10
# Guests cost nothing to make.
REPORTS_AN_ADDRESS_AN_HOUR = 40

form_page = require_http_methods(["GET", "HEAD", "POST"])


@form_page
@never_cache
def of_player(request: HttpRequest, player_id: int) -> HttpResponse:
    """Only somebody with a profile: a guest is reported from their table, their line or their tournament."""
    player = get_object_or_404(Player, pk=player_id, kind__in=(Player.Kind.PERSON, Player.Kind.BOT))
    return _report(request, [player])


@form_page
@never_cache
def of_line(request: HttpRequest, match_id: str, line_id: int) -> HttpResponse:
    line = get_object_or_404(Line.objects.select_related("author", "match"), pk=line_id, match=match_id)
    match = line.match
    if line.by_spectator and match.status != Match.Status.ENDED and request.user.pk in talk.players_of(match):
        raise Http404
    if request.method != "POST" and not _may_quote(request, line):
        raise Http404
    return _report(request, [line.author], match=match, line=line, step=_last_step(match))


@form_page
@never_cache
def of_match(request: HttpRequest, match_id: str) -> HttpResponse:
    match = match_or_404(request, match_id)
    last, asked = _last_step(match), number(request.GET.get("step", ""))
    step = last if asked is None or last is None else min(max(asked, 1), last)
    if match.imported:
        return _report(request, [uploader(match)] if match.has_replay else [], match=match, step=step)
    seated = Player.objects.filter(seats__match=match).exclude(kind=Player.Kind.DELETED).order_by("seats__number")
    return _report(request, list(seated), match=match, step=step)


@form_page
@never_cache
def of_tournament(request: HttpRequest, tournament_id: str) -> HttpResponse:
    """Or of one of its players. Only the organiser is still shown those who were removed."""
    tournament = get_object_or_404(Tournament, pk=tournament_id, taken_down=False)
    entrants = tournament.entrants.exclude(player=tournament.organiser_id).exclude(player__kind=Player.Kind.DELETED)
    if request.user.pk != tournament.organiser_id:
        entrants = entrants.exclude(status=Entrant.Status.REMOVED)
    players = [entrant.player for entrant in entrants.select_related("player").order_by("player__folded_name")]
    return _report(request, [tournament.organiser, *players], tournament=tournament)


def _may_quote(request: HttpRequest, line: Line) -> bool:
    return not line.hidden and talk.site_allows(line.text, SiteSettings.for_request(request))


def _last_step(match: Match) -> int | None:
    last: int | None = match.events.aggregate(last=Max("seq"))["last"]
    return last


def _report(
    request: HttpRequest,
    suspects: Sequence[Player | None],
    match: Match | None = None,
    line: Line | None = None,
    step: int | None = None,
    tournament: Tournament | None = None,
) -> HttpResponse:
    reporter, posted = request.user, request.method == "POST"
    suspects = [suspect for suspect in suspects if suspect != reporter]
    data = request.POST if posted else None
    if tournament:
        form: ReportForm = TournamentReportForm(tournament, suspects, data)
    else:
        form = ReportForm(suspects, data, initial={"reason": line and Report.Reason.ABUSE})
    if not isinstance(reporter, Player):
        stage, status = "visitor", 403
    elif reporter.is_suspended:
        stage, status = "suspended", 403
    elif not suspects:
        stage, status = "nobody", 403
    elif line and line.hidden:
        stage, status = "hidden", 200
    elif not form.is_valid():
        stage, status = "form", 400
    else:
        reason, note = form.cleaned_data["reason"], form.cleaned_data["note"]
        new = Report(
            reporter=reporter, reason=reason, note=note, match=match, line=line, step=step, tournament=tournament
        )
        if earlier := reports.repeated_by(new, form.suspect).last():
            stage, status = "answered" if earlier.outcome else "sent", 200
        elif _within_limits(request):
            reports.file(reporter, form.suspect, reason, note, match, line, step, tournament)
            stage, status = "sent", 200
        else:
            form.add_error(None, "You have sent a lot of reports. Try again in an hour.")
            stage, status = "form", 429
    context = {"stage": stage, "form": form, "suspects": suspects, "match": match, "line": line, "step": step}
    context |= {"tournament": tournament, "may_quote": line and _may_quote(request, line)}
    if "HX-Request" in request.headers:
        # htmx shows only what comes with a 200.
        return render(request, f"moderation/report_{'form' if posted else 'dialog'}.html", context | {"dialog": True})
    return render(request, "moderation/report.html", context, status=status if posted else 200)


def _within_limits(request: HttpRequest) -> bool:
    if not limits.allow("report", request.user.pk, REPORTS_AN_HOUR, 3600):
        return False
    return limits.allow("report-address", limits.address(request), REPORTS_AN_ADDRESS_AN_HOUR, 3600)
