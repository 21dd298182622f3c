"""The order of a player's own matches."""

from collections.abc import Sequence

from django.db.models import OuterRef, QuerySet, Subquery

from games.matches.models import Match, Seat


def most_urgent_first(own: QuerySet[Match], player_id: int, reserved: Sequence[str]) -> list[str]:
    """Live matches, moves to make, open tables and challenges. Correspondence that waits for others comes last."""
    due = Subquery(Seat.objects.filter(match=OuterRef("pk"), player=player_id).values("due_at"))
    newest_first = own.annotate(due_at=due).order_by("-status", "-created_at", "pk")
    rows = list(newest_first.values_list("pk", "status", "correspondence", "due_at"))
    live = {status: [pk for pk, has, slow, _ in rows if has == status and not slow] for status in Match.Status}
    moves = [pk for _, pk in sorted((due_at, pk) for pk, _, _, due_at in rows if due_at)]
    waiting = [pk for pk, _, slow, due_at in rows if slow and not due_at]
    return [*live[Match.Status.RUNNING], *moves, *live[Match.Status.OPEN], *reserved, *waiting]
