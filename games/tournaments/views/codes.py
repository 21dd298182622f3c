from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.tournaments import codes

STATUSES = {"malformed": 400, "unknown": 404, "too_many": 429}


@require_safe
@never_cache
def join_by_code(request: HttpRequest, code: str = "", for_guests: bool = False) -> HttpResponse:
    """Leads to the tournament's page, where joining takes a press. A private site's gate asks `for_guests`."""
    typed = code or request.GET.get("code", "")
    if not typed:
        return render(request, "tournaments/code.html")
    try:
        return redirect(codes.find(request, typed, for_guests))
    except codes.NoTournament as refusal:
        context = {"typed_code": typed[: codes.LONGEST_TYPED], "code_error": refusal.cause}
        return render(request, "tournaments/code.html", context, status=STATUSES[refusal.cause])
