"""Asking a puzzle, taking its answer, and explaining it."""

from contextlib import suppress

import msgspec
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.boards.render import board_context
from games.daily import days, stock
from games.daily.models import Answer, Puzzle
from games.engine import codec
from games.engine.scene import Scene
from games.lobby.guests import known_player, player_or_guest
from games.lobby.views.shortcuts import action, go
from games.rules import find_game, puzzles


@require_safe
@never_cache
def next_puzzle(request: HttpRequest) -> HttpResponse:
    """While the puzzle is being found, this is a page that asks again."""
    is_asking_again = "HX-Request" in request.headers
    try:
        found = stock.next_for(known_player(request))
    except stock.NoMoreForNow:
        return go(request, "next_puzzle") if is_asking_again else render(request, "daily/no_more.html", status=429)
    if found:
        return go(request, found)
    return HttpResponse(status=204) if is_asking_again else render(request, "daily/finding.html")


@require_safe
@never_cache
def puzzle(request: HttpRequest, puzzle_id: int) -> HttpResponse:
    row, player = get_object_or_404(Puzzle, pk=puzzle_id), known_player(request)
    # So that the next has been found by the time it is asked for.
    with suppress(stock.NoMoreForNow):
        stock.next_for(player, after=row)
    scene = row.position.scene(find_game)
    regions = scene.regions()
    context: dict[str, object] = {
        "puzzle": row,
        "is_todays": row.date == days.today(),
        "view": scene.view,
        "their_edges": [edge for edge in reversed(scene.view.edges) if edge.seat != scene.viewer],
    }
    if player and (given := row.answers.filter(player=player).first()):
        own = _outcome(row, scene, msgspec.json.encode(given.edge))
        assert own
        context["solution"] = puzzles.solution(row.position, scene.view, own)
        context["strip"] = scene.view.strips[scene.viewer]
        context["tally"] = player.puzzle_answers.aggregate(all=Count("pk"), solved=Count("pk", filter=Q(right=True)))
        # The board stays as it was asked, but offers no edge.
        regions = {**regions, "choices": scene.game.presentation.regions(None, "ended", None)["choices"]}
    return render(request, "daily/puzzle.html", context | board_context(scene, regions))


@action
def answer(request: HttpRequest, puzzle_id: int) -> HttpResponse:
    row = get_object_or_404(Puzzle, pk=puzzle_id)
    outcome = _outcome(row, row.position.scene(find_game), request.POST.get("edge", ""))
    if not outcome:
        return HttpResponseBadRequest("That is not an edge that can be taken in this puzzle.", "text/plain")
    edge = msgspec.json.decode(msgspec.json.encode(outcome.edge))
    fields = {"date": days.today(), "edge": edge, "right": outcome.right}
    given, _ = Answer.objects.get_or_create(player=player_or_guest(request), puzzle=row, defaults=fields)
    if given.edge != edge:
        messages.info(request, "You had already answered this puzzle. The first answer counts.")
    return go(request, row)


def _outcome(row: Puzzle, scene: Scene, move: str | bytes) -> puzzles.Outcome | None:
    return row.position.outcome_of(codec.move_from_json(scene.game, move))
