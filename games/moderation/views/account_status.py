"""A player's side: what was decided about them, their notices and appeals, and what became of their reports."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.accounts.models import Player
from games.moderation import notices
from games.moderation.forms import AppealForm
from games.moderation.models import Sanction

REPORTS_SHOWN = 30


@require_safe
@never_cache
@login_required
def account_status(request: HttpRequest) -> HttpResponse:
    return _page(request)


@require_safe
@never_cache
def unread_notices(request: HttpRequest) -> HttpResponse:
    return _notices(request)


@require_POST
def acknowledge(request: HttpRequest) -> HttpResponse:
    """Only what the page showed, since more may have come in meanwhile."""
    if not isinstance(request.user, Player):
        return render(request, "403.html", status=403)
    notices.sanctions_told_to(request.user).filter(pk__in=_ids(request, "sanction")).update(seen=True)
    request.user.reports_made.exclude(outcome="").filter(pk__in=_ids(request, "report")).update(outcome_seen=True)
    return _notices(request) if "HX-Request" in request.headers else redirect("account_status")


@require_POST
def appeal(request: HttpRequest, sanction_id: int) -> HttpResponse:
    if not isinstance(request.user, Player):
        return render(request, "403.html", status=403)
    sanction = get_object_or_404(notices.sanctions_told_to(request.user), pk=sanction_id)
    form = AppealForm(request.POST, auto_id=f"%s-{sanction.pk}")
    if not form.is_valid():
        return _page(request, {sanction.pk: form}, status=400)
    text = form.cleaned_data["appeal"]
    if sanction.can_be_appealed:
        still_open = Sanction.objects.filter(pk=sanction.pk, appealed_at=None, lifted=None)
        still_open.update(appeal=text, appealed_at=timezone.now(), seen=True)
    sanction.refresh_from_db()
    if sanction.appeal != text:
        # The page says why, and keeps what was typed.
        return _page(request, {sanction.pk: form}, status=409)
    if sanction.awaits_answer:
        messages.success(request, "Your appeal is sent. The answer will be shown here.")
    else:
        messages.success(request, "Your appeal was sent, and its answer is below.")
    return redirect("account_status")


def _page(request: HttpRequest, typed: dict[int, AppealForm] | None = None, status: int = 200) -> HttpResponse:
    assert isinstance(request.user, Player)
    sanctions = notices.sanctions_told_to(request.user).in_full()
    context = {
        "decisions": [(one, (typed or {}).get(one.pk) or AppealForm(auto_id=f"%s-{one.pk}")) for one in sanctions],
        "clean_record": not any(one.is_on_record for one in sanctions),
        "own_reports": request.user.reports_made.select_related("match", "tournament", "case").order_by("-id")[
            :REPORTS_SHOWN
        ],
    }
    return render(request, "moderation/account_status.html", context, status=status)


def _notices(request: HttpRequest) -> HttpResponse:
    return render(request, "moderation/notices.html", notices.context(request.user, request.GET.get("table", "")))


def _ids(request: HttpRequest, field: str) -> list[int]:
    return [int(pk) for pk in request.POST.getlist(field) if pk.isascii() and pk.isdigit() and len(pk) < 18]
