"""From a pasted list to accounts."""

from functools import partial

import pytest

from games.accounts.models import LoginLink, Player, Pupil, Sheet
from games.accounts.pasted_names import MOST_NAMES
from games.moderation import sheets
from games.moderation.models import Action
from games.moderation.templatetags.moderation import admin_page
from tests.support.invitations import SHEETS, links_on, preview, print_sheet, renewal
from tests.support.pages import browser_of, words
from tests.support.races import together


def accounts():
    return [(pupil.name, pupil.player.username) for pupil in Pupil.objects.all()]


def test_the_preview_makes_nothing_and_can_be_corrected(teacher):
    form = preview(teacher, "Name\tEmail\nAda Lovelace\ta@x.org\nBo <i>\tb@x.org\nCy Young\tc@x.org")
    assert (form["account"], form["wanted"]) == (["", "Ada_Lovelace", "Bo_i", "Cy_Young"], ["2", "3", "4"])
    assert Player.objects.count() == 1
    form["account"][1], form["wanted"] = "countess", ["2", "3"]
    slips = teacher.post(SHEETS, form | {"title": ""})
    assert accounts() == [("Ada Lovelace", "countess"), ("Bo <i>", "Bo_i")]
    assert (len(links_on(slips)), "Bo &lt;i&gt;" in slips.text, "no-store" in slips["Cache-Control"]) == (2, True, True)
    assert not any(player.email or player.has_usable_password() for player in Player.objects.all())


def test_a_pasted_name_never_reaches_an_existing_account(teacher, ada):
    assert "is taken" in teacher.post(SHEETS, {"names": "Ada"}).text
    form = preview(teacher, "ADA\nboss\nNew")
    assert form["account"] == ["ADA2", "boss2", "New"]
    for name in ("ada", "b0ss", "new", "", "no spaces"):
        refusal = teacher.post(SHEETS, form | {"account": ["fine", name, "New"]})
        assert (refusal.status_code, refusal.text.count('aria-invalid="true"')) == (400, 1)
        assert 'value="fine"' in refusal.text
    assert (Player.objects.count(), Sheet.objects.count(), LoginLink.objects.count()) == (2, 0, 0)


def test_a_name_taken_at_the_last_moment_undoes_everything(teacher, monkeypatch):
    form, make_accounts = preview(teacher, "Ann\nBen"), sheets.make_accounts

    def overtaken(*arguments):
        Player.objects.create_user("ben")
        make_accounts(*arguments)

    monkeypatch.setattr(sheets, "make_accounts", overtaken)
    assert "That name is taken" in teacher.post(SHEETS, form).text
    assert (Player.objects.count(), Sheet.objects.count(), Action.objects.count()) == (2, 0, 0)


def test_two_pupils_with_one_name_are_pointed_out(teacher):
    assert "Row 1 has the same name" in teacher.post(SHEETS, {"names": "Sam Lee\nsam lee"}).text
    print_sheet(teacher, "Sam Lee\nSam Lee")
    assert accounts() == [("Sam Lee", "Sam_Lee"), ("Sam Lee", "Sam_Lee2")]


def test_pasting_the_class_again_adds_only_the_newcomer(teacher):
    print_sheet(teacher, "Ann\nBen")
    assert "has that name too" in teacher.post(SHEETS, {"names": "Ann"}).text
    add = f"{SHEETS}{Sheet.objects.get().pk}/add/"
    assert len(links_on(teacher.post(add, preview(teacher, "ann\nBen\nCat", add)))) == 1
    assert [name for name, _ in accounts()] == ["Ann", "Ben", "Cat"]
    assert [link.state for link in LoginLink.objects.all()] == ["valid"] * 3


@pytest.mark.django_db(transaction=True)
def test_a_form_sent_twice_makes_nothing_twice_and_shows_the_same_slips(teacher):
    def both(path, form):
        presses = [partial(browser_of(Player.objects.get(username="boss")).post, path, form) for _ in range(2)]
        first, second = map(links_on, together(*presses))
        assert first == second == links_on(teacher.post(path, form))
        return first

    old = both(SHEETS, preview(teacher, "Ann\nBen"))
    new = both(admin_page(Sheet.objects.get()), renewal("all"))
    assert (len({*old, *new}), len(accounts()), LoginLink.objects.count(), Action.objects.count()) == (4, 2, 4, 4)


@pytest.mark.parametrize(
    ("names", "said"),
    [
        ("Ada\n" * (MOST_NAMES + 1), "200 names at most"),
        ("x" * 50_001, "50,000 characters"),
        (" \t\n\ufeff", "one name"),
    ],
    ids=["names", "characters", "nothing"],
)
def test_a_list_past_a_limit_is_refused_and_kept(teacher, names, said):
    refusal = teacher.post(SHEETS, {"names": names})
    assert (refusal.status_code, said in refusal.text, names in refusal.text) == (400, True, True)


def test_the_longest_list_hashes_no_password(teacher, monkeypatch):
    monkeypatch.setattr("django.contrib.auth.hashers.get_hasher", pytest.fail)
    assert len(set(print_sheet(teacher, "Name\n" + "Ada Lovelace\n" * MOST_NAMES))) == MOST_NAMES


def test_the_log_has_each_account_and_nothing_stored_has_a_code(teacher):
    links = print_sheet(teacher, "Ann\nBen")
    teacher.post(admin_page(Sheet.objects.get()), {"withdraw": Pupil.objects.last().pk})
    log = [(action.kind, action.player.name) for action in Action.objects.order_by("pk")]
    assert log == [("login_link", "Ann"), ("login_link", "Ben"), ("withdraw_login_link", "Ben")]
    pages = [teacher.get(admin_page(row)).text for row in (*Action.objects.all(), Sheet.objects.get())]
    assert "Link withdrawn" in words(pages[-1])
    stored = str([*LoginLink.objects.values(), *Action.objects.values(), *pages]).replace("-", "")
    assert not any(link[-10:-1].replace("-", "") in stored for link in links)


def test_removing_a_sheet_keeps_the_accounts(teacher, client):
    (link,) = print_sheet(teacher, "Ann")
    teacher.post(admin_page(Sheet.objects.get()), {"remove": 1})
    assert (accounts(), Player.objects.named("ann").exists(), client.post(link).status_code) == ([], True, 410)
