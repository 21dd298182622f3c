"""The site's forms, sent twice as a browser sends them, with the CSRF check on."""

import re
from copy import deepcopy
from functools import partial
from itertools import count
from types import SimpleNamespace

import pytest
from django.contrib.auth import get_user
from django.core import mail
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import encode_multipart

from games.accounts import repeats
from games.accounts.models import Block, Player
from games.accounts.passwords import reset_path
from games.engine.record import to_json
from games.engine.simulate import simulate
from games.matches.models import Match
from games.moderation.models import Action, Sanction
from games.moderation.templatetags.moderation import admin_page
from games.rules import GAMES
from tests.support.matches import PASSWORD, make_match, make_player
from tests.support.moderation import done, form_for, make_moderator
from tests.support.pages import browser_of
from tests.support.races import together

pytestmark = pytest.mark.django_db(transaction=True)

NEW = "a quite new password"
SIGN_UP = {"username": "grace", "password1": PASSWORD}
boundaries = (f"boundary{number}" for number in count())


def browser(player=None, cookies=None):
    client = browser_of(player, enforce_csrf_checks=True)
    if cookies is not None:
        client.cookies = deepcopy(cookies)
    return client


def form(client, path, fields, *, script=True):
    """Opens a page. Returns `send(client, **changes)`, which presses the form's button."""
    token = re.search(r'"X-CSRFToken": "(\w+)"|name="csrfmiddlewaretoken" value="(\w+)"', client.get("/").text)
    fields = {"csrfmiddlewaretoken": token[1] or token[2], **fields}
    if script:
        fields["page_view"] = next(boundaries)

    def send(client, **changes):
        data = {
            k: SimpleUploadedFile("a.json", v) if isinstance(v, bytes) else v for k, v in (fields | changes).items()
        }
        if script and "csrftoken" in client.cookies:
            data["csrfmiddlewaretoken"] = client.cookies["csrftoken"].value
        boundary = next(boundaries)
        body = encode_multipart(boundary, data)
        return client.post(path, body, content_type=f"multipart/form-data; boundary={boundary}")

    return send


def record(key=0):
    return to_json(simulate(GAMES["dash"], key=key))


def sign_up(w):
    return browser(), "/accounts/signup/", SIGN_UP, lambda client: get_user(client).username == "grace"


def sign_up_as_a_guest(w):
    guest = make_player("Guest0000001", kind="guest")
    return browser(guest), "/accounts/signup/", SIGN_UP, lambda client: get_user(client) == guest


def log_in_over_another_login(w):
    fields = {"username": "ada", "password": PASSWORD}
    return browser(w.bob), "/accounts/login/", fields, lambda client: get_user(client) == w.ada


def log_out(w):
    return browser(w.ada), "/accounts/logout/", {}, lambda client: get_user(client).is_anonymous


def change_password(w):
    fields = {"password": PASSWORD, "new_password": NEW}
    return browser(w.ada), "/accounts/password/", fields, lambda client: get_user(client).check_password(NEW)


def rename(w):
    w.ada.lose_name()
    return browser(w.ada), "/accounts/name/", SIGN_UP, lambda client: get_user(client).username == "grace"


def delete(w):
    return browser(w.ada), "/accounts/delete/", {"password": PASSWORD}, lambda _: not Player.objects.named("ada")


def ask_for_a_reset(w):
    w.settings.EMAIL_URL = "smtp://localhost"
    make_player("grace", email="grace@example.org")
    return browser(), "/accounts/reset/", {"email": "grace@example.org"}, lambda _: len(mail.outbox) == 1


def use_a_reset_link(w):
    path = (client := browser()).get(reset_path(w.ada)).url
    fields = {"new_password1": NEW, "new_password2": NEW}
    return client, path, fields, lambda _: Player.objects.get(pk=w.ada.pk).check_password(NEW)


def warn(w):
    mia = make_moderator("mia")
    return browser(mia), admin_page(w.bob), form_for(mia, w.bob, "warn"), lambda _: Action.objects.count() == 1


def make_a_password_link(w):
    boss = make_player("boss", is_staff=True, is_superuser=True)
    return browser(boss), admin_page(w.bob), form_for(boss, w.bob, "reset_link"), lambda _: Action.objects.count() == 1


def appeal(w):
    done(make_moderator("mia"), w.bob, "warn")
    path = f"/standing/{Sanction.objects.get().pk}/appeal/"
    return browser(w.bob), path, {"appeal": "Please"}, lambda _: Sanction.objects.get().appeal == "Please"


def upload(w):
    return browser(w.ada), "/replays/import/", {"file": record()}, lambda _: Match.objects.count() == 1


def have_bots_play(w):
    return browser(), "/replays/bots/", {"game": "dash"}, lambda _: Match.objects.count() == 1


def block(w):
    return browser(w.ada), f"/blocked/{w.bob.pk}/add/", {}, lambda _: Block.objects.count() == 1


def play_a_bot(w):
    return browser(), "/play/speed/bot/", {"level": "easy"}, lambda client: get_user(client).seats.count() == 1


def join(w):
    return browser(), f"/matches/{make_match(w.ada).id}/join/", {}, lambda client: get_user(client).seats.count() == 1


def cancel(w):
    path = f"/matches/{make_match(w.ada).id}/cancel/"
    return browser(w.ada), path, {}, lambda _: Match.objects.get().status == "ended"


FORMS = [
    *(sign_up, sign_up_as_a_guest, log_in_over_another_login, log_out, change_password, rename, delete),
    *(ask_for_a_reset, use_a_reset_link, warn, make_a_password_link, appeal, upload, have_bots_play, block),
    *(play_a_bot, join, cancel),
]


@pytest.mark.parametrize("when", ["at once", "first answer dropped", "first answer's cookies kept"])
@pytest.mark.parametrize("prepare", FORMS)
def test_a_form_sent_twice_is_done_once_and_says_so(ada, bob, settings, prepare, when):
    client, path, fields, is_done = prepare(SimpleNamespace(ada=ada, bob=bob, settings=settings))
    send = form(client, path, fields)
    other = client if "kept" in when else browser(cookies=client.cookies)
    clicks = partial(send, other), partial(send, client)
    first, second = together(*clicks) if when == "at once" else [click() for click in clicks]
    assert first.status_code == second.status_code == (200 if prepare is make_a_password_link else 302)
    assert (first.get("Location"), first.content) == (second.get("Location"), second.content)
    assert is_done(client)
    if second.status_code == 302:
        assert '"notice error" role="status"' not in client.get(second.url, follow=True).text


def test_without_the_script_a_repeat_is_known_even_after_its_token_was_replaced():
    send = form(client := browser(), "/accounts/signup/", SIGN_UP, script=False)
    assert [send(client).status_code for _ in range(3)] == [302] * 3


def test_block_unblock_block_blocks(ada, bob):
    add, remove = (form(client := browser(ada), f"/blocked/{bob.pk}/add/", {}), f"/blocked/{bob.pk}/remove/")
    by_form = partial(form(client, remove, {}), client)
    by_htmx = partial(
        client.post, remove, headers={"HX-Request": "true", "X-CSRFToken": client.cookies["csrftoken"].value}
    )
    for unblock in (by_form, by_htmx):
        add(client), unblock()
        assert not Block.objects.exists()
        add(client)
        assert Block.objects.exists()


def test_another_showing_of_the_page_another_field_or_another_file_is_no_repeat(ada):
    send = form(client := browser(ada), "/replays/bots/", {"game": "dash"})
    assert len({send(client, **change).url for change in ({}, {"page_view": "2"}, {"game": "speed"})}) == 3
    send = form(client, "/replays/import/", {})
    assert len({send(client, file=record(key)).url for key in (1, 2)}) == 2


def test_an_answer_is_forgotten(monkeypatch):
    monkeypatch.setattr(repeats, "KEPT_FOR", 0)
    send = form(client := browser(), "/replays/bots/", {"game": "dash"})
    assert send(client).url != send(client).url


def test_a_program_that_asks_for_several_bot_matches_gets_them():
    send = form(client := browser(), "/replays/bots/", {"game": "dash"}, script=False)
    assert send(client).url != send(client).url


def test_a_refusal_is_worked_out_afresh(ada):
    send = form(client := browser(), "/accounts/login/", {"username": "ada", "password": "wrong"})
    assert ["Too many" in send(client).text for _ in range(6)] == [False] * 5 + [True]


def test_another_browser_cannot_be_made_to_repeat_a_login(ada):
    send = form(client := browser(), "/accounts/login/", {"username": "ada", "password": PASSWORD}, script=False)
    assert send(client).status_code == 302
    (victim := browser()).get("/")
    assert [send(other).status_code for other in (victim, browser())] == [403, 403]
    assert get_user(victim).is_anonymous


def test_the_cache_is_not_shown_the_login(monkeypatch):
    kept = {}
    monkeypatch.setattr(cache, "set_many", lambda entries, timeout: kept.update(entries))
    form(client := browser(), "/accounts/signup/", SIGN_UP)(client)
    assert kept
    assert client.session.session_key not in str(kept)


def test_a_repeat_does_not_wait_for_ever_on_a_process_that_died(monkeypatch):
    send = form(client := browser(), "/accounts/signup/", SIGN_UP)
    monkeypatch.setattr(repeats, "LONGEST_WAIT", 0.2)
    add = cache.add
    monkeypatch.setattr(cache, "add", lambda key, *rest: not key.startswith("form:") and add(key, *rest))
    assert send(client).status_code == 302


@pytest.mark.parametrize("content_type", ["multipart/form-data", "application/x-www-form-urlencoded"])
def test_a_broken_form_is_refused_plainly(content_type):
    (client := browser()).get("/")
    assert client.generic("POST", "/accounts/login/", "a=1&" * 2000, content_type).status_code == 400
