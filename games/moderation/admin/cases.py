from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.moderation import evidence, proposals, roles
from games.moderation.admin.details import DecisionAdmin, viewer
from games.moderation.admin.lists import Choice, choice_filter, values_of
from games.moderation.former_names import ever_named_like
from games.moderation.forms import DecisionOptions
from games.moderation.models import Action, Case, Report, Signal
from games.replays.address import number

REPORTS_SHOWN = 30


def _contains(model: type[Report] | type[Signal], **fields: Any) -> Q:
    return Q(Exists(model.objects.filter(case=OuterRef("pk"), **fields)))


class CaseAdmin(DecisionAdmin[Case]):
    title, change_form_template = "Cases", "admin/case.html"
    search_help_text = "Player's name or case number"
    list_display = ["__str__", "about", "state", "when"]
    date_field = "opened_at"
    list_filter = [
        choice_filter("state", Choice("open", "Open", Q(outcome="")), *values_of("outcome", Case.Outcome.choices)),
        choice_filter(
            "about",
            *(Choice(key, label, _contains(Report, reason=key)) for key, label in Report.Reason.choices),
            *(Choice(key, label, _contains(Signal, kind=key)) for key, label in Signal.Kind.choices),
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        cases = super().get_queryset(request) & evidence.readable_cases(viewer(request))
        return cases.select_related("player").prefetch_related("reports", "signals")

    def search_condition(self, request: HttpRequest, term: str) -> Q:
        return Q(player__in=ever_named_like(term)) | Q(pk=number(term[:15]) or 0)

    def about(self, case: Case) -> str:
        return ", ".join(case.topics)

    def state(self, case: Case) -> str:
        return case.get_outcome_display() or "Open"

    def get_options(self, request: HttpRequest, row: Case) -> DecisionOptions:
        if row.outcome or roles.is_party(viewer(request), row):
            return DecisionOptions(player=row.player, case=row)
        verdicts = [*proposals.against(row.player), *proposals.for_closing(row)]
        extras = proposals.for_evidence(row, evidence.readable_chat(viewer(request)))
        return DecisionOptions(verdicts, extras, row.player, row)

    def response_decided(self, request: HttpRequest, row: Case, actions: Sequence[Action]) -> HttpResponse:
        return redirect("admin:index")

    def get_context_data(self, request: HttpRequest, row: Case) -> dict[str, Any]:
        moderator = viewer(request)
        if roles.is_party(moderator, row):
            return {"conflict_of_interest": roles.PART_OF_IT}
        reports = list(row.reports.select_related("reporter", "match", "tournament").order_by("-id")[:REPORTS_SHOWN])
        # A board's elements have fixed ids, so a page holds one board.
        at_tables = [report for report in reports if report.match]
        asked = [report for report in at_tables if str(report.pk) == request.GET.get("report")]
        shown = next(iter(asked or at_tables), None)
        board = {}
        if shown and shown.match:
            step = number(request.GET.get("step", ""))
            board = evidence.board_context(shown.match, shown.step if step is None else step)
        return {
            **board,
            **(evidence.player_context(row.player, moderator) if row.player else {}),
            "shown": shown,
            "reports": [evidence.around_report(moderator, report) for report in reports],
            "signals": row.signals.select_related("beneficiary").prefetch_related("matches"),
            "taken": row.actions.select_related("moderator", "player").order_by("id"),
        }
