import io

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError

from games.accounts.models import Player
from tests.support.matches import PASSWORD, make_player
from tests.support.names import refusal

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("taken", "wanted", "why"),
    [
        ("Bill", "bILL", "taken"),
        ("Bill", "  Bill ", "taken"),
        ("Bill", "Ｂｉｌｌ", "taken"),
        ("Bill", "BiIl", "lookalike"),
        ("Bill", "Bi1l", "lookalike"),
        ("Bill", "Вill", "lookalike"),
        ("Bill", "Bíll", "lookalike"),
        ("ANNA", "ΑΝΝΑ", "lookalike"),
        ("bob", "b0b", "lookalike"),
        ("tom", "torn", "lookalike"),
        ("a_b", "a-b", "lookalike"),
        ("Ярослав", "ярослав", "taken"),
    ],
)
def test_a_name_is_unique_regardless_of_case_and_lookalikes(taken, wanted, why):
    make_player(taken)
    assert refusal(wanted) == why
    with pytest.raises(IntegrityError):
        make_player(wanted)


@pytest.mark.parametrize(
    ("why", "wanted"),
    [
        ("bot", ["easy", "MEDIUM", "hаrd", "hard_bot", "Hard2"]),
        ("bot", [f"level{gap}{number}" for gap in ("", "_", "-") for number in range(1, 11)]),
        ("bot", ["LEVEL_1O", "1eve1_4", "lеvel_З", "Level__7_", "level·5", "level_04", "level3bot", "level_9_bot"]),
        ("bot", ["EasyBot", "Easy__Bot", "Hard·Bot", "Medium'B0t", "Level-4-Bot2", "Level_11_Bot", "Еasy_Воt"]),
        ("guest", ["GuestOtter", "Guest_Otter_42", "guestotter42", "GUEST-0TTER", "Guеst·Owl", "Guest_Okapi"]),
        ("characters", ["Easy Bot", "Guest Otter", "Guest\u00a0Otter"]),
        ("staff", ["admin", "Adm1n", "admin7", "the_mod", "RealAdmin", "xModeratorx", "Staff"]),
        ("placeholder", ["Guest1234567", "Player1", "deleted", "You"]),
        ("length", ["", "a", "x" * 21]),
        (
            "characters",
            ["a b", "level 4", "<b>", "a/b", "..", "_ada", "a\0b", "a\u202eb", "ada\u3164", "ax\u0301\u0302\u0303"],
        ),
    ],
)
def test_refusals_say_why(why, wanted):
    assert [refusal(name) for name in wanted] == [why] * len(wanted)


@pytest.mark.parametrize("name", ["ada", "Zoë", "badminton", "Richard", "modesty", "小明", "नमस्ते", "x-ray_7", "mybot"])
def test_ordinary_names_are_free(name):
    assert Player.objects.check_name(f" {name} ") == name


@pytest.mark.parametrize("name", ["level", "level11", "level_42", "leveller", "level4life", "next_level4"])
def test_a_name_that_is_no_bots_level_is_free(name):
    assert Player.objects.check_name(name) == name


@pytest.mark.parametrize("name", ["Otter", "Otter42", "guesthouse", "Guestavo", "Be_my_guest", "easygoing"])
def test_a_name_that_only_shares_a_word_with_a_guest_or_a_bot_is_free(name):
    assert Player.objects.check_name(name) == name


def test_an_account_from_before_its_name_was_kept_for_a_bot_goes_on_working(client):
    make_player("level_4"), make_player("level5", kind=Player.Kind.BOT)
    assert client.post("/accounts/login/", {"username": "level_4", "password": PASSWORD}).status_code == 302
    assert client.get("/players/level_4/").status_code == 200
    call_command("apitoken", "level5", stdout=(token := io.StringIO()))
    assert token.getvalue().strip()


def test_an_administrator_may_look_like_staff_but_not_like_a_bot_or_a_player(ada):
    call_command("createsuperuser", username="admin", email="", interactive=False, verbosity=0)
    assert Player.objects.get(username="admin").is_superuser
    for name, why in [("hard", "built-in bots"), ("аda", "too much like ada")]:
        with pytest.raises(CommandError, match=why):
            call_command("createsuperuser", username=name, email="", interactive=False)


def test_a_name_taken_away_cannot_be_taken_back_but_another_can(client, ada):
    client.force_login(ada)
    assert client.post("/accounts/name/", {"username": "grace"}).status_code == 302
    assert Player.objects.get().username == "ada"

    ada.lose_name()
    assert Player.objects.get().username.startswith("Player")
    assert client.login(username="Ada", password=PASSWORD)
    assert not client.login(username="", password=PASSWORD)
    assert "out of use" in client.post("/accounts/name/", {"username": "ADA"}).text
    client.post("/accounts/name/", {"username": "grace"})
    assert not Player.objects.named("GRACE").get().must_rename
