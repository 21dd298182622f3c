from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.moderation import evidence, proposals, roles
from games.moderation.admin.base import Offer, Pages, choice_filter, viewer
from games.moderation.former_names import ever_named_like
from games.moderation.models import Action, Case, Report, Signal
from games.replays.address import number

REPORTS_SHOWN = 30


def _holds(model: type[Report] | type[Signal], **fields: Any) -> Q:
    return Q(Exists(model.objects.filter(case=OuterRef("pk"), **fields)))


class CaseAdmin(Pages[Case]):
    title, page_template = "Cases", "admin/case.html"
    search_help_text = "Player's name or case number"
    list_display = ["case", "about", "state", "when"]
    dated_by = "opened_at"
    list_filter = [
        choice_filter(
            "state",
            open=("Open", Q(outcome="")),
            **{key: (str(label), Q(outcome=key)) for key, label in Case.Outcome.choices},
        ),
        choice_filter(
            "about",
            **{key: (str(label), _holds(Report, reason=key)) for key, label in Report.Reason.choices},
            **{key: (str(label), _holds(Signal, kind=key)) for key, label in Signal.Kind.choices},
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        """Nobody learns who has reported them, or that anybody has."""
        cases = super().get_queryset(request).exclude(player=viewer(request))
        return cases.select_related("player").prefetch_related("reports", "signals")

    def search(self, request: HttpRequest, term: str) -> Q:
        return Q(player__in=ever_named_like(term)) | Q(pk=number(term[:15]) or 0)

    def case(self, case: Case) -> str:
        return str(case)

    def about(self, case: Case) -> str:
        return ", ".join(case.topics)

    def state(self, case: Case) -> str:
        return case.get_outcome_display() or "Open"

    def offer(self, request: HttpRequest, row: Case) -> Offer:
        if row.outcome or roles.is_party(viewer(request), row):
            return Offer(player=row.player, case=row)
        verdicts = [*proposals.against(row.player), *proposals.for_closing(row)]
        return Offer(verdicts, proposals.for_evidence(row, evidence.readable_chat(viewer(request))), row.player, row)

    def done(self, request: HttpRequest, row: Case, actions: Sequence[Action]) -> HttpResponse:
        return redirect("admin:index")

    def facts(self, request: HttpRequest, row: Case) -> dict[str, Any]:
        moderator = viewer(request)
        if roles.is_party(moderator, row):
            return {"part_of_it": roles.PART_OF_IT}
        reports = list(row.reports.select_related("reporter", "match").order_by("-id")[:REPORTS_SHOWN])
        # A board's elements have fixed ids, so a page holds one board.
        at_tables = [report for report in reports if report.match]
        asked = [report for report in at_tables if str(report.pk) == request.GET.get("report")]
        shown = next(iter(asked or at_tables), None)
        step = number(request.GET.get("step", ""))
        return {
            **(evidence.history(row.player, moderator) if row.player else {}),
            **(evidence.moment(shown.match, shown.step if step is None else step) if shown and shown.match else {}),
            "shown": shown,
            "exhibits": [self._exhibit(request, report) for report in reports],
            "signals": row.signals.select_related("beneficiary").prefetch_related("matches"),
            "taken": row.actions.select_related("moderator", "player").order_by("id"),
        }

    def _exhibit(self, request: HttpRequest, report: Report) -> dict[str, Any]:
        earlier = Q(pk__lte=report.line_id) if report.line_id else Q(created_at__lte=report.created_at)
        return {
            "report": report,
            "chat": evidence.chat_around(viewer(request), report.match_id, earlier) if report.match_id else [],
            "record": evidence.track_record(report.reporter, report.case) if report.reporter else None,
        }
