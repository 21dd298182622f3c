"""Django's change list, held to the questions that its page offers, and paged without being counted."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple, TypeVar

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from games.accounts.models import Player
from games.boards.templatetags.times import moment
from games.ratings.paging import page_of
from games.replays.address import number

M = TypeVar("M", bound=Model)

MAX_QUERY = 200


class Choice(NamedTuple):
    key: str
    label: object
    condition: Q | Callable[[], Q]


def choice_filter(name: str, *choices: Choice) -> type[admin.SimpleListFilter]:
    class Filter(admin.SimpleListFilter):
        title = parameter_name = name

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(choice.key, str(choice.label)) for choice in choices]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            for key, _, condition in choices:
                if key == self.value():
                    return queryset.filter(condition() if callable(condition) else condition)
            return queryset.none() if self.value() else queryset

    return Filter


def values_of(field: str, choices: Iterable[tuple[Any, object]]) -> list[Choice]:
    return [Choice(str(key), label, Q(**{field: key})) for key, label in choices]


class UncountedList(ChangeList):
    """Django's counts what it finds, which made a search of 100,000 chat lines take 24 ms and not 9."""

    def get_filters_params(self, params: Any = None) -> dict[str, Any]:
        asked = super().get_filters_params(params)
        return {key: value for key, value in asked.items() if key not in ("page", "player")}

    def get_results(self, request: HttpRequest) -> None:
        self.page = page_of(request, self.queryset, self.list_per_page)
        self.result_list, self.result_count = self.page.rows, len(self.page.rows)


class ListAdmin(admin.ModelAdmin[M]):
    title: str
    date_field = "created_at"
    list_filter: ClassVar[Any] = ()
    ordering = ["-id"]
    actions = None
    sortable_by = ()
    list_per_page = 50
    preserve_filters = False
    empty_value_display = "–"

    def player_condition(self, player: Player) -> Q:
        return Q(player=player)

    def search_condition(self, request: HttpRequest, term: str) -> Q:
        """In place of `search_fields`, which cannot fold a name or take a pasted link."""
        raise NotImplementedError

    def when(self, row: M) -> str:
        return moment(attrgetter(self.date_field)(row))

    @property
    def list_url(self) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django allows any column of the model, so `?seed__startswith=` would spell out a secret."""
        offered = {"q", "page", "player", *(choices.parameter_name for choices in self.list_filter)}
        return lookup in offered and "\0" not in value and len(value) <= MAX_QUERY

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return UncountedList

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[M], term: str) -> tuple[QuerySet[M], bool]:
        if request.GET.get("player"):
            player = _chosen_player(request)
            queryset = queryset.filter(self.player_condition(player)) if player else queryset.none()
        return queryset.filter(self.search_condition(request, term.strip())) if term.strip() else queryset, False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        # Django does not ask about its own parameters, such as the one that sorts.
        allowed = all(self.lookup_allowed(key, value) for key, values in request.GET.lists() for value in values)
        if not allowed and self.has_view_permission(request):
            return render(request, "admin/change_list.html", self.base_context(request), status=400)
        return super().changelist_view(request, {"section": self, "only": _chosen_player(request)})

    def base_context(self, request: HttpRequest) -> dict[str, Any]:
        return self.admin_site.each_context(request) | {"section": self}


def _chosen_player(request: HttpRequest) -> Player | None:
    return Player.objects.filter(pk=number(request.GET.get("player", "")) or 0).first()
