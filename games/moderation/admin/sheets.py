"""From a pasted list to accounts, and the slips that log them in."""

from django.contrib import messages
from django.db import IntegrityError
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse

from games.accounts import login_links
from games.accounts.models import LoginLink, Pupil, Sheet
from games.accounts.pasted_names import MOST_NAMES
from games.boards.links import public_link
from games.moderation import sheets
from games.moderation.admin import sheet_forms
from games.moderation.admin.details import viewer
from games.moderation.admin.sheet_forms import AccountsForm, PasteForm
from games.moderation.admin.ways_in import LinkForm, WayInAdmin, posted, qr_code
from games.ratings.paging import page_of


class SheetAdmin(WayInAdmin[Sheet]):
    title = "Login sheets"

    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.route("<slug:object_id>/add/", self.list_view, "add")]

    def list_view(self, request: HttpRequest, row: Sheet | None = None) -> HttpResponse:
        """With a sheet, the names are added to it."""
        if "make" in request.POST:
            return self._make_accounts(request, row)
        paste = PasteForm(posted(request))
        if paste.is_valid():
            lines = sheet_forms.suggested(paste.reading, paste.cleaned_data["style"] == "initial", row)
            title = row.title if row else next((line.source for line in lines if line.remark == "title"), "")
            form = AccountsForm(initial={"title": title[:60]})
            shown = {"paste": paste, "remarks": paste.reading.remarks, "lines": lines, "form": form}
            return self.page(request, "admin/sheets/preview.html", False, row=row, **shown)
        page = page_of(request, self.get_queryset(request).annotate(size=Count("pupils")), self.list_per_page)
        return self.page(request, "admin/sheets/list.html", paste.is_bound, row=row, paste=paste, page=page)

    def _make_accounts(self, request: HttpRequest, row: Sheet | None) -> HttpResponse:
        form = AccountsForm(request.POST)
        # Checked first: if the first of two presses has taken the names by then, the log below shows it.
        lines = sheet_forms.corrected(request.POST)
        if form.is_valid():
            printing = sheets.Printing(viewer(request), form.cleaned_data["key"], form.cleaned_data["days"])
            people = [(line.called, line.account) for line in lines if line.wanted]
            if printing.logged():
                return self._slips(request, printing, again=True)
            if not 0 < len(people) <= MOST_NAMES:
                form.add_error(None, f"Tick between 1 and {MOST_NAMES} rows.")
            elif any(line.error for line in lines):
                form.add_error(None, "No account has been made yet. Correct or untick the marked rows.")
            else:
                sheet = row or Sheet()
                sheet.title = form.cleaned_data["title"]
                try:
                    sheets.make_accounts(printing, sheet, people)
                    return self._slips(request, printing)
                except IntegrityError:
                    lines = sheet_forms.corrected(request.POST)
                    form.add_error(None, "No account has been made yet: somebody has just taken one of the names.")
        return self.page(request, "admin/sheets/preview.html", True, row=row, lines=lines, form=form)

    def row_view(self, request: HttpRequest, row: Sheet) -> HttpResponse:
        pupils = list(row.pupils.select_related("player"))
        if "remove" in request.POST:
            sheets.remove(viewer(request), row)
            messages.success(request, "The sheet is removed, and its links are withdrawn. The accounts stay.")
            return redirect(self.list_url)
        if whom := request.POST.get("withdraw"):
            withdrawn = sheets.withdraw(viewer(request), row, _chosen(pupils, whom))
            messages.success(request, f"Links withdrawn: {withdrawn}. Whoever is logged in stays so.")
            return redirect(request.path)
        form = LinkForm(posted(request))
        if form.is_valid() and (whom := request.POST.get("renew")):
            key = f"{form.cleaned_data['key']}:{row.pk}:{whom}"
            printing = sheets.Printing(viewer(request), key, form.cleaned_data["days"])
            again = bool(printing.logged())
            sheets.renew(printing, row, _chosen(pupils, whom))
            return self._slips(request, printing, again, row)
        newest = {link.player_id: link for link in LoginLink.objects.filter(player__pupil__sheet=row)}
        lines = [(pupil, newest.get(pupil.player_id), login_links.may_have_one(pupil.player)) for pupil in pupils]
        shown = {"lines": lines, "form": form, "absent": len(_chosen(pupils, "absent"))}
        return self.page(request, "admin/sheets/sheet.html", form.is_bound, row=row, **shown)

    def _slips(
        self, request: HttpRequest, printing: sheets.Printing, again: bool = False, row: Sheet | None = None
    ) -> HttpResponse:
        """Only as the answer to a form. A redirect or a message would leave the links in an address or a cookie."""
        slips = []
        for slip in sheets.slips(printing):
            row = row or slip.pupil.sheet
            link = public_link(request, reverse("login_link", args=[slip.code]))
            slips.append(slip._asdict() | {"address": link, "qr": qr_code(link)})
        start = public_link(request, reverse("login_code"))
        # A browser adds https by itself, and some also add it where it is wrong.
        shown = {"slips": slips, "again": again, "start": start.removeprefix("https://")}
        return self.page(request, "admin/sheets/slips.html", False, row=row, **shown)


def _chosen(pupils: list[Pupil], whom: str) -> list[Pupil]:
    if whom == "absent":
        return [pupil for pupil in pupils if not pupil.player.last_login]
    return [pupil for pupil in pupils if whom in ("all", str(pupil.pk))]
