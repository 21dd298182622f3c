"""Blocking somebody, and taking it back. The other player is not told."""

from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe

from games.accounts import limits
from games.accounts.models import Block, Player, lock_players
from games.chat.models import BlockPeriod, Line
from games.lifecycle import operations
from games.push import pages
from games.push.consumers import player_topic
from games.ratings.paging import page_of

BLOCKS_A_PAGE = 50
BLOCKS_AN_HOUR = 60


@require_safe
@login_required
def blocked(request: HttpRequest) -> HttpResponse:
    blocks = Block.objects.filter(blocker=request.user.pk).select_related("blocked").order_by("-id")
    return render(request, "chat/blocked.html", {"page": page_of(request, blocks, BLOCKS_A_PAGE)})


@require_POST
def block(request: HttpRequest, player_id: int) -> HttpResponse:
    if not isinstance(request.user, Player):
        return render(request, "403.html", status=403)
    other = get_object_or_404(
        Player.objects.exclude(pk=request.user.pk).exclude(kind=Player.Kind.DELETED), pk=player_id
    )
    if not Block.objects.filter(blocker=request.user, blocked=other).exists():
        if not limits.allow("block", request.user.pk, BLOCKS_AN_HOUR, 3600):
            return render(request, "429.html", status=429)
        _begin(request.user, other)
    return _done(request, request.user)


@require_POST
def unblock(request: HttpRequest, player_id: int) -> HttpResponse:
    if not isinstance(request.user, Player):
        return render(request, "403.html", status=403)
    # One answer for every number, so that a private site's guest cannot count its accounts.
    if other := Player.objects.filter(pk=player_id).first():
        _end(request.user, other)
    return _done(request, request.user)


@transaction.atomic
def _begin(player: Player, other: Player) -> None:
    lock_players(player.pk, other.pk)
    _, is_new = Block.objects.get_or_create(blocker=player, blocked=other)
    if is_new:
        BlockPeriod.objects.create(blocker=player, blocked=other, began=timezone.now())
        operations.cancel_between(player, other)


@transaction.atomic
def _end(player: Player, other: Player) -> None:
    lock_players(player.pk, other.pk)
    if not Block.objects.filter(blocker=player, blocked=other).delete()[0]:
        return
    # A block from an earlier release has no date, and left its offers open.
    period, _ = BlockPeriod.objects.get_or_create(
        blocker=player, blocked=other, ended=None, defaults={"began": player.date_joined}
    )
    operations.cancel_between(player, other)
    if Line.objects.filter(author__in=(player, other), created_at__gte=period.began).exists():
        period.ended = timezone.now()
        period.save()
    else:
        period.delete()


def _done(request: HttpRequest, player: Player) -> HttpResponse:
    for changed in ("chat", "tables"):
        pages.nudge(player_topic(player.pk), changed)
    if "HX-Request" in request.headers:
        return HttpResponse(status=204)
    back = request.POST.get("next", "")
    is_ours = back.startswith("/") and back.isprintable() and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if is_ours else "blocked")
