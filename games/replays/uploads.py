"""Importing records through the site."""

from datetime import timedelta
from itertools import islice
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from games.accounts import limits
from games.accounts.access import signed_up
from games.accounts.models import Player
from games.engine.reading import read
from games.engine.record import MAX_EVENTS, Fault, Record
from games.matches.models import Match
from games.replays.models import Upload
from games.replays.records import store, with_seats
from games.rules import GAMES

# What the server accepts in one request, less room for the rest of the form.
MAX_BYTES = min(1_000_000, settings.DATA_UPLOAD_MAX_MEMORY_SIZE - 10_000)
MAX_RECORDS = 100
RECORDS_A_DAY = 200
TRIES_AN_HOUR = 30


class UploadForm(forms.Form):
    file = forms.FileField(
        widget=forms.FileInput({"data-most-bytes": MAX_BYTES}),
        error_messages={"required": "Choose a file.", "empty": "The file is empty."},
    )

    def __init__(self, player: Player, data: Any = None, files: Any = None) -> None:
        super().__init__(data, files, label_suffix="")
        self.player = player

    def clean_file(self) -> list[Record]:
        file = self.cleaned_data["file"]
        if file.size > MAX_BYTES:
            raise forms.ValidationError("The file is larger than 1 MB.")
        outcomes = list(islice(read(file, GAMES), MAX_RECORDS + 1))
        if len(outcomes) > MAX_RECORDS:
            raise forms.ValidationError(f"The file holds more than {MAX_RECORDS} records. Split it.")
        for number, outcome in enumerate(outcomes, 1):
            if isinstance(outcome, Fault):
                which = f"Record {number}" if len(outcomes) > 1 else "The file"
                raise forms.ValidationError(f"Nothing was imported. {which} is {outcome}.")
        today = self.player.uploads.filter(created_at__gt=timezone.now() - timedelta(days=1)).count()
        if today + len(outcomes) > RECORDS_A_DAY:
            raise forms.ValidationError(f"You can import {RECORDS_A_DAY} records a day, and have imported {today}.")
        return [outcome for outcome in outcomes if isinstance(outcome, Record)]


@require_http_methods(["GET", "HEAD", "POST"])
@signed_up
def upload(request: HttpRequest, player: Player) -> HttpResponse:
    # The names in a file are free text on a page that anybody can open.
    barred = player.is_muted or player.is_suspended
    form, status = UploadForm(player), 200
    if request.method == "POST" and barred:
        status = 403
    elif request.method == "POST":
        if not limits.allow("upload", player.pk, TRIES_AN_HOUR, 3600):
            return render(request, "429.html", status=429)
        form, status = UploadForm(player, request.POST, request.FILES), 400
        if form.is_valid():
            first, *others = _keep(form.cleaned_data["file"], player)
            if not others:
                return redirect("replay", first.id)
            messages.success(request, f"Imported {len(others) + 1} matches.")
            return redirect("upload")
    own = Match.objects.filter(upload__player=player, has_replay=True).order_by("-ended_at")
    context = {
        "form": form,
        "barred": barred,
        "matches": with_seats(own)[:RECORDS_A_DAY],
        "most_records": MAX_RECORDS,
        "most_events": MAX_EVENTS,
    }
    return render(request, "replays/upload.html", context, status=status)


@transaction.atomic
def _keep(records: list[Record], player: Player) -> list[Match]:
    """Unlisted: anybody can write any names and any result into a file."""
    matches = [store(record, imported=True, listed=False) for record in records]
    Upload.objects.bulk_create(Upload(match=match, player=player) for match in matches)
    return matches
