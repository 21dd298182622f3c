from datetime import timedelta

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from games.accounts import codes, pasted_names
from games.accounts.models import Invitation, Player, lock_players
from games.boards.links import public_link
from games.moderation.admin.details import viewer
from games.moderation.admin.ways_in import LinkForm, WayInAdmin, posted, qr_code
from games.moderation.models import Action, Kind
from games.moderation.templatetags.moderation import admin_page
from games.ratings.paging import page_of

MOST_USES = 1000


class InvitationForm(LinkForm):
    note = forms.CharField(
        label="Note (optional)", max_length=60, required=False, help_text="Whom it is for. Only administrators see it."
    )
    uses = forms.IntegerField(label="How many people may sign up with it", min_value=1, max_value=MOST_USES, initial=1)
    field_order = ["note", "uses", "days"]


class InvitationAdmin(WayInAdmin[Invitation]):
    title = "Invitations"

    def list_view(self, request: HttpRequest) -> HttpResponse:
        form = InvitationForm(posted(request))
        if form.is_valid():
            return redirect(admin_page(_invite(viewer(request), **form.cleaned_data)))
        page = page_of(request, self.get_queryset(request), self.list_per_page)
        return self.page(request, "admin/invitations/list.html", form.is_bound, form=form, page=page)

    def row_view(self, request: HttpRequest, row: Invitation) -> HttpResponse:
        if request.method == "POST":
            _withdraw(viewer(request), row)
            messages.success(request, "The invitation is withdrawn. Whoever has signed up with it keeps their account.")
            return redirect(request.path)
        link = public_link(request, row.get_absolute_url())
        shown = {"link": link, "qr": qr_code(link), "code": codes.grouped(row.code)}
        return self.page(request, "admin/invitations/invitation.html", False, row=row, **shown)


@transaction.atomic
def _invite(administrator: Player, key: str, note: str, uses: int, days: int) -> Invitation:
    lock_players(administrator.pk)
    details = {"uses": uses, "days": days}
    for action in Action.objects.filter(kind=Kind.INVITE, moderator=administrator, form_digest=key):
        # After Back, the same form may ask for something else.
        made = Invitation.objects.get(pk=(action.details or {})["invitation"])
        if action.details == details | {"invitation": made.pk} and made.note == pasted_names.plain(note):
            return made
    expires_at = timezone.now() + timedelta(days=days)
    invitation = Invitation.objects.create(note=pasted_names.plain(note)[:60], uses=uses, expires_at=expires_at)
    Action.objects.create(
        moderator=administrator,
        kind=Kind.INVITE,
        reason=f"Invitation {invitation.pk}.",
        details=details | {"invitation": invitation.pk},
        form_digest=key,
    )
    return invitation


@transaction.atomic
def _withdraw(administrator: Player, invitation: Invitation) -> None:
    if Invitation.objects.filter(pk=invitation.pk, withdrawn=False).update(withdrawn=True):
        Action.objects.create(
            moderator=administrator,
            kind=Kind.WITHDRAW_INVITATION,
            reason=f"Invitation {invitation.pk}.",
            details={"invitation": invitation.pk},
        )
