"""Driving the admin as a browser would."""

import re

from django.contrib.auth.models import Group

from games.moderation.admin.sites import site
from games.moderation.models import Kind
from games.moderation.templatetags.moderation import admin_page
from tests.support.matches import make_player
from tests.support.pages import browser_of

FOR_ADMINISTRATORS_ONLY = {"sitesettings", "invitation", "sheet"}
MODERATORS_SECTIONS = [section for section in site.sections if section.opts.model_name not in FOR_ADMINISTRATORS_ONLY]
# These are no decision's buttons, and are tested with their own pages.
ADMINISTRATION = {"settings", "invite", "withdraw_invitation", "login_link", "withdraw_login_link"}
ADMINISTRATION |= {"admit_guests", "shut_out_guests", "delete_account"}
DECISIONS = [kind for kind in Kind.values if kind not in ADMINISTRATION]


def make_moderator(name):
    moderator = make_player(name, is_staff=True)
    moderator.groups.add(Group.objects.get(name="Moderators"))
    return moderator


def read(player, page):
    """A page by its path, or the admin's page of a row."""
    response = browser_of(player).get(page if isinstance(page, str) else admin_page(page), follow=True)
    assert response.status_code == 200
    return " ".join(response.text.split())


def form_for(player, row, do, **fields):
    """What the page's form would send if that button were pressed now."""
    seen = re.search(r'name="seen" value="(\d+)"', browser_of(player).get(admin_page(row)).text)
    usual = {"reason": "Against the rules", "mute": "day", "suspend": "week", "seen": seen[1] if seen else 0}
    return usual | {"do": do} | fields


def press(player, row, do, **fields):
    return browser_of(player).post(admin_page(row), form_for(player, row, do, **fields))


def done(player, row, do, **fields):
    response = press(player, row, do, **fields)
    assert response.status_code == 302, response.context["form"].errors
