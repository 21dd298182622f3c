"""What the pages for invitations and for sheets share."""

import secrets
from collections.abc import Callable
from typing import Any

import segno
from django import forms
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_http_methods

from games.accounts.forms import PlainLabels
from games.moderation.admin.details import viewer
from games.moderation.admin.lists import ListAdmin, M

LIFETIMES = [(1, "1 day"), (7, "7 days"), (30, "30 days"), (90, "90 days")]


class LinkForm(PlainLabels):
    # Tells a form that is sent again from a new one.
    key = forms.RegexField("^[0-9a-f]{32}$", initial=lambda: secrets.token_hex(16), widget=forms.HiddenInput)
    days = forms.TypedChoiceField(label="Valid for", choices=LIFETIMES, coerce=int, initial=7)


def qr_code(link: str) -> SafeString:
    """In the page itself: a picture's address would hold the secret. A set mask saves trying all eight."""
    code = segno.make_qr(link, error="m", mask=2)
    return mark_safe(code.svg_inline(light="#fff", omitsize=True, svgclass="qr", lineclass=None, title="QR code"))


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


class WayInAdmin(ListAdmin[M]):
    """For administrators alone. The list has the form that makes a new row."""

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return viewer(request).is_superuser

    def list_view(self, request: HttpRequest) -> HttpResponse:
        raise NotImplementedError

    def row_view(self, request: HttpRequest, row: M) -> HttpResponse:
        raise NotImplementedError

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("", self.list_view, "changelist"),
            self.route("<slug:object_id>/change/", self.row_view, "change"),
        ]

    def route(self, pattern: str, view: Callable[..., HttpResponse], name: str) -> URLPattern:
        def guarded(request: HttpRequest, object_id: str | None = None) -> HttpResponse:
            if not self.has_view_permission(request):
                raise PermissionDenied
            return allowed(request, object_id)

        @require_http_methods(["GET", "HEAD", "POST"])
        def allowed(request: HttpRequest, object_id: str | None) -> HttpResponse:
            if object_id is None:
                return view(request)
            if (row := self.get_object(request, object_id)) is None:
                raise Http404
            return view(request, row)

        name = f"{self.opts.app_label}_{self.opts.model_name}_{name}"
        return path(pattern, self.admin_site.admin_view(guarded), name=name)

    def page(self, request: HttpRequest, template: str, refused: bool, **context: Any) -> HttpResponse:
        return render(request, template, self.base_context(request) | context, status=400 if refused else 200)
