"""A row's page: the evidence and a decision, in place of Django's form, which edits the row and logs names as text."""

from collections.abc import Sequence
from typing import Any, ClassVar

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.views.decorators.http import require_http_methods, require_safe

from games.accounts.models import Player
from games.moderation import decisions
from games.moderation.admin.lists import ListAdmin, M
from games.moderation.forms import DecisionForm, DecisionOptions
from games.moderation.models import Action


def viewer(request: HttpRequest) -> Player:
    assert isinstance(request.user, Player)
    return request.user


class DecisionAdmin(ListAdmin[M]):
    change_form_template: ClassVar[str]

    def get_context_data(self, request: HttpRequest, row: M) -> dict[str, Any]:
        raise NotImplementedError

    def get_options(self, request: HttpRequest, row: M) -> DecisionOptions:
        return DecisionOptions()

    def response_decided(self, request: HttpRequest, row: M, actions: Sequence[Action]) -> HttpResponse:
        return redirect(request.path)

    def get_urls(self) -> list[URLPattern]:
        """Without Django's pages that add, edit and delete."""
        name, guard = f"{self.opts.app_label}_{self.opts.model_name}", self.admin_site.admin_view
        page = require_http_methods(["GET", "HEAD", "POST"])(self.detail_view)
        return [
            path("", guard(require_safe(self.changelist_view)), name=f"{name}_changelist"),
            path("<slug:object_id>/change/", guard(page), name=f"{name}_change"),
        ]

    def detail_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if (row := self.get_object(request, object_id)) is None:
            raise Http404
        form = DecisionForm(self.get_options(request, row), request.POST if request.method == "POST" else None)
        if form.is_bound:
            if actions := _decide(request, form):
                return self.response_decided(request, row, actions)
            # The page is drawn as things stand now, with what was typed.
            row = self.get_object(request, object_id) or row
        options = self.get_options(request, row) if form.is_bound else form.options
        context = self.base_context(request) | self.get_context_data(request, row)
        context |= {"row": row, "form": form, "options": options.open_to(viewer(request))}
        return render(request, self.change_form_template, context, status=400 if form.is_bound else 200)


def _decide(request: HttpRequest, form: DecisionForm) -> list[Action]:
    moderator, digest = viewer(request), form.digest(request.path)
    new = form.save(moderator, digest)
    if actions := new or decisions.made_with(moderator, digest):
        kinds = list(dict.fromkeys(action.get_kind_display() for action in actions))
        context = {"kinds": kinds, "player": actions[-1].player, "repeated": not new}
        messages.success(request, render_to_string("admin/_done.html", context))
    return actions
