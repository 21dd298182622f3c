"""What every section has: a list that answers only the questions it offers, and a page to read and decide on."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple, TypeVar

from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import PermissionDenied
from django.db.models import Model, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_http_methods, require_safe

from games.accounts.models import Player
from games.boards.templatetags.times import moment
from games.matches.models import Match
from games.moderation import decisions, roles
from games.moderation.forms import DecisionForm
from games.moderation.models import Action, Case
from games.moderation.proposals import Proposal
from games.ratings.paging import page_of
from games.replays.address import number

M = TypeVar("M", bound=Model)

MAX_QUERY = 200


class Offer(NamedTuple):
    """The decision that a page puts to the moderator."""

    verdicts: Sequence[Proposal] = ()
    extras: Sequence[Proposal] = ()
    player: Player | None = None
    case: Case | None = None
    match: Match | None = None
    suspects: Sequence[Player] = ()
    """Those of whom the moderator may say that it was their fault."""


def choice_filter(name: str, /, **choices: tuple[str, Any]) -> type[admin.SimpleListFilter]:
    """Each choice is a label and a Q, or a function that gives one."""

    class Filter(admin.SimpleListFilter):
        title = parameter_name = name

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(key, label) for key, (label, _) in choices.items()]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            wanted = choices.get(self.value() or "", ("", Q(pk__in=[]) if self.value() else Q()))[1]
            return queryset.filter(wanted if isinstance(wanted, Q) else wanted())

    return Filter


def viewer(request: HttpRequest) -> Player:
    assert isinstance(request.user, Player)
    return request.user


class UncountedList(ChangeList):
    """Counting a list takes longer as it grows, so this one only knows whether there is another page."""

    def get_filters_params(self, params: Any = None) -> dict[str, Any]:
        asked = super().get_filters_params(params)
        return {key: value for key, value in asked.items() if key not in ("page", "player")}

    def get_results(self, request: HttpRequest) -> None:
        self.page = page_of(request, self.queryset, self.list_per_page)
        self.result_list = self.page.rows


class Pages(admin.ModelAdmin[M]):
    title: str
    page_template: str
    dated_by = "created_at"
    list_filter: ClassVar[Any] = ()
    ordering = ["-id"]
    actions = None
    sortable_by = ()
    list_per_page = 50
    preserve_filters = False
    show_facets = admin.ShowFacets.NEVER
    empty_value_display = "–"

    def of_player(self, player: Player) -> Q:
        return Q(player=player)

    def search(self, request: HttpRequest, term: str) -> Q:
        raise NotImplementedError

    def facts(self, request: HttpRequest, row: M) -> dict[str, Any]:
        return {}

    def offer(self, request: HttpRequest, row: M) -> Offer:
        return Offer()

    def done(self, request: HttpRequest, row: M, actions: Sequence[Action]) -> HttpResponse:
        return redirect(request.path)

    def when(self, row: M) -> str:
        return moment(attrgetter(self.dated_by)(row))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django allows any column of the model, so `?seed__startswith=` would spell out a secret."""
        return lookup in {"q", "page", "player", *(choices.parameter_name for choices in self.list_filter)}

    def get_urls(self) -> list[URLPattern]:
        name, guard = f"{self.opts.app_label}_{self.opts.model_name}", self.admin_site.admin_view
        page = require_http_methods(["GET", "HEAD", "POST"])(self._page)
        return [
            path("", guard(require_safe(self._list)), name=f"{name}_changelist"),
            path("<slug:object_id>/change/", guard(page), name=f"{name}_change"),
        ]

    @property
    def list_url(self) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return UncountedList

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[M], term: str) -> tuple[QuerySet[M], bool]:
        if request.GET.get("player"):
            player = self._chosen_player(request)
            queryset = queryset.filter(self.of_player(player)) if player else queryset.none()
        return queryset.filter(self.search(request, term.strip())) if term.strip() else queryset, False

    def _chosen_player(self, request: HttpRequest) -> Player | None:
        return Player.objects.filter(pk=number(request.GET.get("player", "")) or 0).first()

    def _frame(self, request: HttpRequest) -> dict[str, Any]:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return self.admin_site.each_context(request) | {"section": self, "opts": self.opts}

    def _list(self, request: HttpRequest) -> HttpResponse:
        context = self._frame(request)
        asked = [(key, value) for key, values in request.GET.lists() for value in values]
        if not all(
            self.lookup_allowed(key, text) and "\0" not in text and len(text) <= MAX_QUERY for key, text in asked
        ):
            return render(request, "admin/change_list.html", context, status=400)
        rows: Any = self.get_changelist_instance(request)
        rows.formset = None
        return render(request, "admin/change_list.html", context | {"cl": rows, "only": self._chosen_player(request)})

    def _page(self, request: HttpRequest, object_id: str) -> HttpResponse:
        context = self._frame(request)
        row = self.get_object(request, object_id)
        if row is None:
            raise Http404
        posted = None
        if request.method == "POST":
            offer = self.offer(request, row)
            posted = DecisionForm(offer.verdicts, offer.extras, request.POST, offer.suspects)
            if actions := self._decide(request, offer, posted):
                return self.done(request, row, actions)
            # The page is drawn as things stand now, with what was typed.
            row = self.get_object(request, object_id) or row
        context |= self.facts(request, row) | self._form(request, row, posted) | {"row": row}
        return render(request, self.page_template, context, status=200 if posted is None else 400)

    def _decide(self, request: HttpRequest, offer: Offer, form: DecisionForm) -> list[Action]:
        moderator, digest = viewer(request), form.digest(request.path)
        actions: list[Action] = []
        if form.is_valid():
            reason, seen = form.cleaned_data["reason"], form.cleaned_data["seen"]
            try:
                actions = decisions.decide(
                    moderator, form.proposals, reason, form.until, offer.case, seen, offer.match, digest
                )
            except decisions.Refused as refusal:
                form.add_error(None, str(refusal))
        earlier = [] if actions else decisions.made_with(moderator, digest)
        if taken := actions or earlier:
            done = ", ".join(dict.fromkeys(action.get_kind_display().lower() for action in taken))
            done = f"Done: {done} ({taken[-1].player.name})." if taken[-1].player else f"Done: {done}."
            messages.success(request, f"{done} The form was sent twice, and counted once." if earlier else done)
        return taken

    def _form(self, request: HttpRequest, row: M, posted: DecisionForm | None) -> dict[str, Any]:
        offer, moderator = self.offer(request, row), viewer(request)
        barred = {proposal.key: roles.objection(moderator, proposal) for proposal in (*offer.verdicts, *offer.extras)}
        worth_saying = (
            proposal for proposal in (*offer.verdicts, *offer.extras) if proposal.kind not in roles.FOR_ADMINISTRATORS
        )
        return {
            "form": posted or DecisionForm((), (), None),
            "verdicts": [proposal for proposal in offer.verdicts if not barred[proposal.key]],
            "extras": [proposal for proposal in offer.extras if not barred[proposal.key]],
            "objections": list(dict.fromkeys(filter(None, (barred[proposal.key] for proposal in worth_saying)))),
            "revision": decisions.revision(offer.player, offer.case, offer.match),
            "suspects": offer.suspects,
        }
