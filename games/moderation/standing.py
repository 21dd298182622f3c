"""A player's side: what was decided about them, their appeals, and what became of their reports."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.accounts.models import Player
from games.matches import seating
from games.matches.models import Match
from games.moderation.forms import AppealForm
from games.moderation.models import Kind, Report, Sanction

NOTICES_AT_ONCE = 3
REPORTS_SHOWN = 30


@require_safe
@never_cache
@login_required
def standing(request: HttpRequest) -> HttpResponse:
    return _page(request)


@require_POST
def appeal(request: HttpRequest, sanction_id: int) -> HttpResponse:
    if not isinstance(request.user, Player):
        return render(request, "403.html", status=403)
    sanction = get_object_or_404(Sanction, pk=sanction_id, player=request.user)
    form = AppealForm(request.POST, auto_id=f"%s-{sanction.pk}")
    if not form.is_valid():
        return _page(request, {sanction.pk: form}, status=400)
    still_open = Sanction.objects.filter(pk=sanction.pk, appealed_at=None, lifted=None)
    if still_open.update(appeal=form.cleaned_data["appeal"], appealed_at=timezone.now(), seen=True):
        messages.success(request, "Your appeal is sent. The answer will be shown here.")
    else:
        messages.error(request, "That decision has been appealed or lifted already.")
    return redirect("standing")


@require_safe
@never_cache
def notices(request: HttpRequest) -> HttpResponse:
    return render(request, "moderation/notices.html", news(request.user))


@require_POST
def acknowledge(request: HttpRequest) -> HttpResponse:
    """Only what the page showed, since more may have come in meanwhile."""
    if not isinstance(request.user, Player):
        return render(request, "403.html", status=403)
    shown = {name: [int(pk) for pk in request.POST.getlist(name) if _is_id(pk)] for name in ("sanction", "report")}
    request.user.sanctions.filter(pk__in=shown["sanction"]).update(seen=True)
    _dealt_with(request.user).filter(pk__in=shown["report"]).update(outcome_seen=True)
    if "HX-Request" in request.headers:
        return render(request, "moderation/notices.html", news(request.user))
    return redirect("standing")


def news(player: object) -> dict[str, Any]:
    """What stands at the top of every page. A suspension stays there for as long as it lasts."""
    if not isinstance(player, Player):
        return {}
    wanted = Q(seen=False) | Q(action__kind=Kind.SUSPEND, action__until__gt=timezone.now(), lifted=None)
    sanctions = list(Sanction.objects.filter(wanted, player=player).in_full()[:NOTICES_AT_ONCE])
    reports = list(_dealt_with(player).filter(outcome_seen=False).select_related("case")[:REPORTS_SHOWN])
    if reports and seating.sitting_at(player, Match.Status.RUNNING).exists():
        # It can wait, and would push the board down in mid-play.
        reports = []
    return {
        "sanctions": sanctions,
        "reports": reports,
        "upheld": any(report.case.outcome == "upheld" for report in reports),
    }


def _dealt_with(player: Player) -> QuerySet[Report]:
    return player.reports_made.exclude(case__outcome="")


def _is_id(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 18


def _page(request: HttpRequest, typed: dict[int, AppealForm] | None = None, status: int = 200) -> HttpResponse:
    assert isinstance(request.user, Player)
    sanctions = Sanction.objects.filter(player=request.user).in_full()
    context = {
        "decisions": [(one, (typed or {}).get(one.pk) or AppealForm(auto_id=f"%s-{one.pk}")) for one in sanctions],
        "own_reports": request.user.reports_made.select_related("case", "match").order_by("-id")[:REPORTS_SHOWN],
    }
    return render(request, "moderation/standing.html", context, status=status)
