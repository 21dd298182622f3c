import pytest
from django.test import Client

from games.configuration.forms import LONGEST_PAGE
from games.configuration.models import LegalPage, SiteSettings
from games.moderation.models import Action
from tests.support.configuration import SETTINGS, save_settings, settings_tab
from tests.support.moderation import make_moderator
from tests.support.pages import browser_of, words


def test_only_an_administrator_sees_or_sends_it(boss):
    moderator = browser_of(make_moderator("mia"))
    assert SETTINGS in boss.get("/admin/").text
    assert SETTINGS not in moderator.get("/admin/").text
    assert [moderator.get(SETTINGS).status_code, moderator.post(SETTINGS).status_code] == [403, 403]
    assert Client().post(SETTINGS).url.startswith("/admin/login/")


def test_a_save_is_one_line_of_the_audit_log_however_often_it_is_sent(boss):
    send = settings_tab(boss)
    for _ in range(2):
        assert send(name="<b>7B</b>", guests=False, chat="phrases", terms="Be kind. " * 30).status_code == 302
    site, action = SiteSettings.load(), Action.objects.get()
    assert (site.name, site.guests, site.chat, site.uploads) == ("<b>7B</b>", False, "phrases", True)
    assert (action.moderator.name, action.reason) == ("boss", "Changed: name, guests, chat, terms.")
    page = words(boss.get(f"/admin/moderation/action/{action.pk}/change/").text.replace("<d", " <d"))
    assert "Name From cardgames To &lt;b&gt;7B&lt;/b&gt; Guests From On To Off" in page
    assert "Chat From Free To Ready-made phrases only Terms From Empty To A text of 269 characters" in page
    assert action.reason in boss.get("/admin/moderation/action/").text


def test_a_save_that_changes_nothing_is_not_logged(boss):
    save_settings(boss, welcome="one\r\ntwo", colour="#AA0000")
    save_settings(boss, welcome="one\r\ntwo\r\n")
    assert Action.objects.count() == 1


def test_two_tabs_keep_each_others_changes(boss):
    first, second = settings_tab(boss), settings_tab(boss)
    first(guests=False, terms="Be kind", colour="#aa0000")
    assert second(banner="Back at noon").status_code == 302
    site = SiteSettings.load()
    assert (site.guests, site.legal_pages, site.colour, site.banner) == (False, ["terms"], "#aa0000", "Back at noon")


def test_a_change_is_replaced_only_by_somebody_who_has_seen_it(boss):
    first, second = settings_tab(boss), settings_tab(boss)
    first(name="Class 7B", guests=False)
    refusal = second(name="Class 8A", banner="Hello")
    assert "It is now: Class 7B." in refusal.text
    assert (SiteSettings.load().name, SiteSettings.load().banner, Action.objects.count()) == ("Class 7B", "", 1)
    assert second().status_code == 302
    site = SiteSettings.load()
    assert (site.name, site.banner, site.guests) == ("Class 8A", "Hello", False)


def test_a_refusal_does_not_make_a_stale_tab_look_fresh(boss):
    stale = settings_tab(boss)
    save_settings(boss, guests=False)
    assert stale(contact="nobody").status_code == 400
    assert stale(contact="a@example.org").status_code == 302
    assert not SiteSettings.load().guests


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("name", " "),
        ("name", "x" * 41),
        ("name", "\u200b"),
        ("name", "a\x1bb"),
        ("name", "=?utf-8?q?=0A?="),
        ("colour", "red"),
        ("colour", "#123456;}"),
        ("banner", "x" * 201),
        ("welcome", "a\0b"),
        ("contact", "a@b@c"),
        ("chat", "loud"),
        pytest.param("terms", "x" * (LONGEST_PAGE + 1), id="long terms"),
        pytest.param("terms", "|a" * 99 + "\n" + "|-" * 99 + "\na" * 99, id="a vast table"),
        ("seen", "[1]"),
        ("seen", "{"),
        ("seen", "9" * 5000),
        ("seen", "[" * 5000),
        ("seen", None),
    ],
)
def test_a_refused_form_saves_nothing_and_keeps_what_was_typed(boss, field, value):
    response = settings_tab(boss)(privacy="We keep <little>.", **{field: value})
    assert (response.status_code, "Nothing was saved" in response.text) == (400, True)
    assert "We keep &lt;little&gt;.</textarea>" in response.text
    assert (Action.objects.count(), LegalPage.objects.count()) == (0, 0)


def test_a_line_break_counts_as_one_character(boss):
    save_settings(boss, terms="x\r\n" * (LONGEST_PAGE // 2))
    assert len(LegalPage.objects.get().text) == LONGEST_PAGE - 1


def test_a_private_site_says_what_it_overrules(boss, settings):
    assert "This site is private" not in boss.get(SETTINGS).text
    settings.PRIVATE = True
    assert "This site is private" in boss.get(SETTINGS).text
