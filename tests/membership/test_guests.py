"""A tournament's link may admit guests, to that tournament alone."""

import pytest

from games.accounts.models import Block, Player
from games.chat import talk
from games.moderation.models import Action
from games.tournaments import entries, services
from tests.support.configuration import configure
from tests.support.matches import make_player, played_match
from tests.support.pages import browser_of, log_in, seen, words
from tests.support.tournaments import decide, direct, make_tournament, table_of


def is_sent_to_log_in(response):
    return response.status_code == 302 and response["Location"].startswith("/accounts/login/?next=")


def test_a_stranger_logs_in_and_goes_on_to_where_they_were_going(ada, bob):
    client, path = browser_of(), f"/matches/{played_match(ada, bob).id}/replay/?step=3&view=all"
    page = client.get(path, follow=True)
    assert log_in(client, "ada", query_params={"next": page.context["next"]})["Location"] == path


def test_a_form_or_a_fragment_leads_back_to_its_page(db):
    posted = browser_of().post("/play/speed/bot/", headers={"Referer": "http://testserver/rules/speed/"})
    assert posted["Location"] == "/accounts/login/?next=/rules/speed/"
    fetched = browser_of().get("/lobby/own/", headers={"HX-Request": "true", "HX-Current-URL": "http://testserver/"})
    assert fetched["HX-Redirect"] == "/accounts/login/?next=/"
    assert not Player.objects.exists()


def test_the_link_shows_a_stranger_no_name_until_they_have_joined(open_day):
    client, link = browser_of(), open_day.get_absolute_url()
    before = words(client.get(link).text).split()
    assert "nickname" in before
    assert not {"ada", "boss", "Zoe"} & set(before)
    assert is_sent_to_log_in(client.get(f"{link}standings.json"))
    after = words(client.post(f"{link}join/", {"nickname": "Yuki"}, follow=True).text).split()
    assert {"ada", "Zoe", "Yuki"} <= set(after)
    assert client.get("/")["Location"] == link


def test_the_link_lets_nobody_new_in_once_it_is_over_and_its_guests_keep_the_results(open_day, guest):
    services.stop(open_day)
    link = open_day.get_absolute_url()
    assert is_sent_to_log_in(browser_of().get(link))
    assert is_sent_to_log_in(browser_of().post(f"{link}join/", {"nickname": "Yuki"}))
    assert "ada" in seen(link, guest)


def test_a_code_tells_a_stranger_only_of_tournaments_that_admit_guests(open_day, bob):
    closed, client = make_tournament(bob, listed=True), browser_of()
    assert client.get("/join/", {"code": open_day.code})["Location"] == open_day.get_absolute_url()
    wrong = client.get("/join/", {"code": closed.code})
    assert wrong.status_code == 404
    assert "No tournament with that code admits guests." in wrong.text
    assert is_sent_to_log_in(client.get(f"/join/{closed.code}/"))


def test_a_guest_plays_talks_and_reviews_but_starts_nothing_else(open_day, ada, guest):
    (match,), client = direct(open_day), browser_of(guest)
    table = match.get_absolute_url()
    assert client.post(f"{table}chat/say/", {"text": "Hello!"}).status_code == 200
    decide(match, guest)
    for rest in ("", "chat/", "points/", "tournament/", "replay/", "replay/frames.json", "record.json"):
        assert client.get(table + rest, follow=True).resolver_match.kwargs == {"match_id": match.id}, rest
    for path in (f"{table}rematch/", f"{table}from/4/", "/play/speed/bot/", "/daily/deal/"):
        assert is_sent_to_log_in(client.post(path)), path


def test_a_guest_is_not_told_a_members_rating(open_day, guest):
    (match,) = direct(open_day)
    assert is_sent_to_log_in(browser_of(guest).get(f"{match.get_absolute_url()}ratings/"))


def test_a_refused_nickname_does_not_spell_out_a_members_name(open_day):
    make_player("Amélie_K")
    page = browser_of().post(f"{open_day.get_absolute_url()}join/", {"nickname": "arnelie-k"}).text
    assert "looks too much like" in page
    assert "Amélie" not in page


def test_a_guest_can_block_only_people_of_their_tournament(open_day, ada, bob, eve, guest):
    talk.say(direct(open_day)[0], eve, "From the stands")
    for other in (ada, bob, eve):
        browser_of(guest).post(f"/blocked/{other.pk}/add/")
    assert {block.blocked for block in Block.objects.all()} == {ada, eve}


def test_a_guest_who_is_removed_sees_no_more(open_day, guest):
    (match,) = direct(open_day)
    entries.remove(open_day, guest)
    page = words(seen(open_day.get_absolute_url(), guest))
    assert "The organiser has removed you" in page
    assert "ada" not in page.split()
    assert is_sent_to_log_in(browser_of(guest).get(match.get_absolute_url()))


def test_only_an_administrator_admits_guests_and_it_is_logged_once(boss, ada):
    tournament = make_tournament(ada)
    link = tournament.get_absolute_url()
    assert "Admit guests" not in seen(link, ada)
    assert browser_of(ada).post(f"{link}guests/", {"guests": "on"}).status_code == 403
    assert is_sent_to_log_in(browser_of().get(link))
    assert "Admit guests" in seen(link, boss)
    for _ in range(2):
        browser_of(boss).post(f"{link}guests/", {"guests": "on"})
    assert "Your nickname" in seen(link)
    action = Action.objects.get(moderator=boss, kind="admit_guests", tournament=tournament)
    assert "Guests admitted" in seen(f"/admin/moderation/action/{action.pk}/change/", boss)
    assert tournament.name in seen("/admin/moderation/action/", boss)


def test_guests_who_are_shut_out_leave_and_keep_their_points(open_day, boss, guest):
    decide(direct(open_day)[0], guest)
    browser_of(boss).post(f"{open_day.get_absolute_url()}guests/", {"guests": "off"})
    assert is_sent_to_log_in(browser_of(guest).get(open_day.get_absolute_url()))
    assert table_of(open_day)[0] == (1, "Zoe", 2, 1, 1)
    assert direct(open_day, after=600) == []


def test_a_copy_admits_no_guests(open_day):
    services.stop(open_day)
    assert not services.run_again(open_day).admits_guests


@pytest.mark.parametrize("admits", [False, True])
def test_a_public_site_without_guests_admits_them_in_the_same_way(settings, boss, guest, admits):
    settings.PRIVATE = False
    configure(guests=False)
    tournament = make_tournament(boss, admits_guests=admits)
    link = tournament.get_absolute_url()
    assert ("You need an account to play in this tournament." in seen(link)) != admits
    for client, nickname in ((browser_of(), "Yuki"), (browser_of(guest), "Zoe")):
        client.post(f"{link}join/", {"nickname": nickname})
    assert tournament.entrants.count() == (2 if admits else 0)
    assert Player.objects.filter(username="Yuki").exists() == admits


def test_the_login_leads_to_the_code_only_while_a_tournament_admits_guests(open_day):
    assert 'href="/join/"' in seen("/accounts/login/")
    services.stop(open_day)
    assert 'href="/join/"' not in seen("/accounts/login/")


def test_a_guest_of_a_tournament_that_was_taken_down_is_not_led_to_it(open_day, guest):
    open_day.taken_down = True
    open_day.save()
    assert is_sent_to_log_in(browser_of(guest).get("/"))


def test_unblocking_does_not_tell_which_accounts_exist(open_day, guest, bob):
    answers = [browser_of(guest).post(f"/blocked/{number}/remove/") for number in (bob.pk, bob.pk + 1000)]
    assert [answer["Location"] for answer in answers] == ["/blocked/", "/blocked/"]
