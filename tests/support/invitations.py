"""Invitations and login sheets."""

import re
import secrets
from datetime import timedelta
from html import unescape

from django.utils import timezone

from games.accounts.models import Invitation

SHEETS = "/admin/accounts/sheet/"


def make_invitation(uses=1, days=1, **fields):
    return Invitation.objects.create(uses=uses, expires_at=timezone.now() + timedelta(days=days), **fields)


def preview(teacher, names, path=SHEETS, **options):
    """What the preview's form sends if nothing in it is changed."""
    page = teacher.post(path, {"names": names, **options})
    assert page.status_code == 200, page.text
    form = {
        name: [unescape(value) for value in re.findall(f'name="{name}" value="([^"]*)"', page.text)]
        for name in ("source", "called", "account", "key")
    }
    ticked = re.findall(r'name="wanted" value="(\d+)" checked', page.text)
    return form | {"wanted": ticked, "title": "7b", "days": 7, "make": 1}


def links_on(slips):
    assert slips.status_code == 200, slips.text
    return re.findall('data-link="http://testserver([^"]*)"', slips.text)


def print_sheet(teacher, names):
    return links_on(teacher.post(SHEETS, preview(teacher, names)))


def renewal(whom):
    return {"renew": whom, "key": secrets.token_hex(16), "days": 7}
