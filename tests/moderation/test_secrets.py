"""What the admin must not show or change, whoever asks."""

import json
import re

import pytest
from django.contrib.admin.models import LogEntry
from django.db.models import ProtectedError

from games.accounts.models import Player
from games.api import tokens
from games.chat import talk
from games.engine import codec
from games.lifecycle import operations
from games.matches import log
from games.matches.models import Event, Match, Unalterable
from games.moderation import reports
from games.moderation.admin.sites import site
from games.moderation.models import Action
from games.moderation.templatetags.moderation import admin_page
from games.rules import GAMES
from tests.support.matches import make_match, make_player, play
from tests.support.moderation import MODERATORS_SECTIONS, done, read
from tests.support.pages import browser_of
from tests.support.tournaments import make_tournament

CARD = re.compile(r'"([A2-9TJQK][SHDC])"')


def swap_hidden_cards(match):
    """Rewrites the stored log, so that every card that a spectator has not seen is another such card."""
    game, entries = match.rulebook, log.read(match.id, match.rulebook)
    state = log.current_state(match)
    heard = [codec.event_to_dict(told) for entry in entries if (told := game.visibility.redact(entry.event, None))]
    first_turned = next(seq for seq, _, event in entries if event.type == "started")
    start = log.fold(log.MatchState(game, state.options), entries[:first_turned])
    views = [game.visibility.api_view(game.visibility.view(board, None)) for board in (start.board, state.board)]
    every = set(CARD.findall(json.dumps([codec.entry_to_dict(entry) for entry in entries])))
    hidden = sorted(every - set(CARD.findall(json.dumps([heard, views]))))
    # Within a rank, so that who is stuck, which is public, stays as it was.
    ranks = [[card for card in hidden if card[0] == rank] for rank in "A23456789TJQK"]
    other = {card: same[place - 1] for same in ranks for place, card in enumerate(same)}
    assert sum(card != twin for card, twin in other.items()) > 20
    for event in Event.objects.filter(match=match):
        data = CARD.sub(lambda found: f'"{other.get(found[1], found[1])}"', json.dumps(event.data))
        Event._base_manager.filter(pk=event.pk).update(data=json.loads(data))
    Match.objects.filter(pk=match.pk).update(seed="f" * 64)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("ended", [False, True])
def test_no_page_depends_on_the_hidden_cards_or_the_seed_until_the_end(boss, ada, bob, game, ended):
    def pages():
        paths = [f"{admin_page(row)}?step={step}" for row in (match, case) for step in (4, 7, 999)]
        texts = [read(boss, path) for path in [*paths, "/admin/matches/match/"]]
        return [
            re.sub(
                r'(middlewaretoken" value="|CSRFToken": "|data-(now|since)=")[\w-]+|\bnow\b|\w+\sseconds? ago', "", t
            )
            for t in texts
        ]

    match = make_match(ada, bob, game=game, seed=3)
    play(match, until=lambda state: state.seq > 9)
    case = reports.file(ada, bob, "cheating", match=match, step=8).case
    if ended:
        operations.stop(match)
    before = pages()
    swap_hidden_cards(match)
    assert (pages() != before) == ended


@pytest.mark.parametrize(
    "probe",
    [
        "matches/match/?seed__startswith=0",
        "matches/match/?events__data__contains=AS",
        "matches/match/?o=1",
        "matches/match/?_to_field=seed&_popup=1",
        "accounts/player/?password__startswith=md5",
        "accounts/player/?email__contains=a",
        "accounts/player/?token__digest__gt=8",
        "chat/line/?match__seed__gt=8",
        "moderation/case/?player__password__gt=m",
        "moderation/action/?match__seed__gt=8",
    ],
)
def test_the_query_string_cannot_probe_a_column(boss, probe):
    assert browser_of(boss).get(f"/admin/{probe}").status_code == 400


def test_no_search_finds_and_no_page_shows_a_seed_a_hash_or_a_token(boss, mia, bob, running, case):
    bot = make_player("robby", kind=Player.Kind.BOT)
    secrets = [running.seed, bob.password, tokens.issue(bot), Player.objects.get(pk=bot.pk).token.digest]
    done(mia, case, "warn")
    for section in site.sections:
        for page in [section.list_url, *section.model.objects.all()]:
            text = read(boss, page)
            assert not any(secret in text for secret in secrets)
    # The others have no search.
    for section in MODERATORS_SECTIONS:
        for secret in secrets:
            assert not browser_of(boss).get(section.list_url, {"q": secret}).context["cl"].result_list


def test_staff_at_a_table_do_not_overhear_its_spectators(boss, mia, ada, eve):
    match = make_match(boss, ada)
    line = talk.say(match, eve, "play the seven")
    case = reports.file(mia, eve, "cheating", match=match, line=line).case
    assert "play the seven" in read(mia, match)
    for page in (match, eve, case, "/admin/chat/line/"):
        assert "play the seven" not in read(boss, page)
    done(boss, case, "warn")
    assert browser_of(boss).get(admin_page(line)).status_code == 404


def test_nothing_edits_or_deletes_the_audit_log_or_the_events(boss, mia, bob, running, case):
    def logs():
        return list(Action.objects.values()), list(Event.objects.values())

    done(mia, case, "warn")
    make_tournament(bob)
    before, client = logs(), browser_of(boss)
    for section in MODERATORS_SECTIONS:
        row = section.model.objects.first()
        bulk = {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"}
        assert client.post(section.list_url, bulk).status_code == 405
        # Only an account has a page that deletes it, and this one is the administrator's own.
        assert client.post(f"{section.list_url}{row.pk}/delete/", bulk).status_code == (403 if row == boss else 404)
        assert client.post(admin_page(row), {"reason": "Edited", "_save": "1"}).status_code == 400
    for section in set(site.sections) - set(MODERATORS_SECTIONS):
        assert client.post(f"{section.list_url}1/delete/", bulk).status_code == 404
        assert client.post(section.list_url, bulk).status_code in (400, 405)
    for change in (Action.objects.get().save, Action.objects.get().delete, Action.objects.all().delete):
        with pytest.raises(Unalterable):
            change()
    for row in (mia, bob, case, running):
        with pytest.raises(ProtectedError):
            row.delete()
    assert logs() == before
    assert not LogEntry.objects.exists()
