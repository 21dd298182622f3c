"""Importing records through the site, and removing them again."""

from collections import Counter
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods

from games.accounts import limits
from games.accounts.decorators import signed_up
from games.accounts.models import Player
from games.configuration.models import SiteSettings
from games.engine.record import MAX_EVENTS
from games.matches.models import Match
from games.ratings.paging import page_of
from games.replays import imports
from games.replays.records import with_seats

# What the server accepts in one request, less room for the rest of the form. upload.js sends a larger file in parts.
MAX_BYTES = min(1_000_000, settings.DATA_UPLOAD_MAX_MEMORY_SIZE - 10_000)
TRIES_AN_HOUR = 60
TRIES_A_DAY = 200
IMPORTS_A_PAGE = 25


class UploadForm(forms.Form):
    file = forms.FileField(
        widget=forms.FileInput({"data-most-bytes": MAX_BYTES}),
        error_messages={"required": "Choose a file.", "empty": "The file is empty."},
    )

    def clean_file(self) -> list[imports.Prepared]:
        file = self.cleaned_data["file"]
        if file.size > MAX_BYTES:
            raise forms.ValidationError("The file is larger than 1 MB. Split it between two lines.")
        checked = imports.check(file.read())
        if isinstance(checked, imports.Refused):
            raise self.refusal(*checked)
        return checked

    def refusal(self, fault: str, number: int, alone: bool) -> forms.ValidationError:
        if alone:
            return forms.ValidationError(f"Nothing was imported. The file is {fault}.")
        return forms.ValidationError(f"Nothing was imported. Record {number} is {fault}.")


class PartForm(UploadForm):
    """One part of a large file."""

    records_before = forms.IntegerField(min_value=0)
    field_order = ("records_before",)

    def refusal(self, fault: str, number: int, alone: bool) -> forms.ValidationError:
        return forms.ValidationError(f"Record {self.cleaned_data.get('records_before', 0) + number} is {fault}.")


@require_http_methods(["GET", "HEAD", "POST"])
@signed_up
def upload(request: HttpRequest, player: Player) -> HttpResponse:
    # The names in a file are free text on a page that anybody can open.
    barred = player.is_muted or player.is_suspended
    form, status = UploadForm(label_suffix=""), 200
    if request.method == "POST" and (barred or not SiteSettings.for_request(request).uploads):
        status = 403
    elif request.method == "POST":
        if not (
            limits.allow("upload", player.pk, TRIES_AN_HOUR, 3600)
            and limits.allow("uploads_today", player.pk, TRIES_A_DAY, 24 * 3600)
        ):
            return render(request, "429.html", status=429)
        if "records_before" in request.POST:
            return _take_part(PartForm(request.POST, request.FILES), player)
        form, status = UploadForm(request.POST, request.FILES, label_suffix=""), 400
        if form.is_valid():
            return _take_file(request, form.cleaned_data["file"], player)
    context: dict[str, Any] = {
        "form": form,
        "barred": barred,
        "page": page_of(request, with_seats(imports.uploaded_by(player).order_by("-ended_at", "-pk")), IMPORTS_A_PAGE),
        "most_events": MAX_EVENTS,
        "tries_an_hour": TRIES_AN_HOUR,
        "tries_a_day": TRIES_A_DAY,
    }
    return render(request, "replays/upload.html", context, status=status)


@require_http_methods(["GET", "HEAD", "POST"])
@signed_up
def remove(request: HttpRequest, player: Player, match_id: str | None = None) -> HttpResponse:
    """One of the player's imports, or all of them."""
    matches, match = imports.uploaded_by(player), None
    if match_id:
        match = get_object_or_404(with_seats(Match.objects.filter(upload__player=player)), pk=match_id)
        matches = matches.filter(pk=match_id)
    if request.method == "POST":
        imports.remove(matches)
        messages.success(request, "The import is removed." if match else "All your imports are removed.")
    elif count := matches.count():
        return render(request, "replays/remove.html", {"match": match, "count": count})
    return redirect("upload")


def _take_file(request: HttpRequest, records: list[imports.Prepared], player: Player) -> HttpResponse:
    kept = [imports.keep(record, player) for record in records]
    (match, is_new), *others = kept
    if others or not is_new:
        messages.success(request, render_to_string("replays/imported.txt", _tally(kept)).strip())
    return redirect("replay", match.id) if match.has_replay and not others else redirect("upload")


def _take_part(form: PartForm, player: Player) -> JsonResponse:
    if not form.is_valid():
        return JsonResponse({"errors": [error for errors in form.errors.values() for error in errors]}, status=400)
    return JsonResponse(_tally([imports.keep(record, player) for record in form.cleaned_data["file"]]))


def _tally(kept: list[tuple[Match, bool]]) -> dict[str, int]:
    counts = Counter("new" if is_new else "known" if match.has_replay else "taken_down" for match, is_new in kept)
    return {kind: counts[kind] for kind in ("new", "known", "taken_down")}
