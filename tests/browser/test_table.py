"""The page around the boards."""

import re

import pytest
from playwright.sync_api import expect

from games.rules import GAMES
from tests.support.access import serious_faults

LONG_NAME = "Wolfgang_Maximilian"

# Lets the clocks move for both players, with no time passing, until the scene's `sign` is true of one.
LEAVE_TO_THE_CLOCKS = """
from games.engine import clocks, shuffle
from games.engine.scene import scene
from games.engine.state import fold, stamp
match = Match.objects.get(pk=id)
state = play(match, until=lambda state: state.board is not None)
while not any(signs := getattr(scene(state, None), sign)):
    entries = stamp(state, clocks.due_events(state, clocks.next_clock(state).at, shuffle.dealer(match.seed)), 0)
    operations.append(id, entries)
    state = fold(state, entries)
result = signs.index(True)
"""

# With seed 5 both players can move at the start, so neither has a clock of their own.
SILENT_FOR = """
from datetime import timedelta
from django.db import transaction
with transaction.atomic():
    match = make_match(occupant("ada"), occupant("bob"), seed=5)
    play(match, until=lambda state: state.phase == "playing")
    Match.objects.filter(pk=match.id).update(created_at=match.created_at - timedelta(seconds=seconds))
result = match.id
"""


@pytest.fixture
def table(site):
    def table(opponent="bob", **terms):
        for name in ("ada", "bob", LONG_NAME):
            site.player(name)
        return site.match("ada", opponent, **terms)

    return table


@pytest.fixture
def sit(visit):
    def sit(match, name=None, **options):
        page = visit(f"/matches/{match}/", name, **options)
        expect(page.locator("#table")).to_have_attribute("data-connection", "open")
        return page

    return sit


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("size", ["phone", "sideways"])
def test_the_table_fits_the_screen_and_the_board_never_moves(table, sit, game, size):
    match = table(LONG_NAME, game=game)
    pages = [sit(match, "ada", size=size), sit(match, LONG_NAME)]
    boxes = [page.locator(".board-area").bounding_box() for page in pages]
    for page in pages:
        expect(page.locator("[data-move=ready]")).to_be_in_viewport(ratio=1)
        page.locator("[data-move=ready]").click()
    for page, box in zip(pages, boxes, strict=True):
        expect(page.locator(".table-call")).to_be_hidden()
        expect(page.locator(".tabletop")).to_be_in_viewport(ratio=0.999)
        expect(page.locator("#resign")).to_be_in_viewport(ratio=0.999)
        assert page.locator(".board-area").bounding_box() == box
        assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_a_match_from_ready_to_resignation_by_keyboard(table, sit):
    match = table(game="dash", rated=True)
    ada, bob = sit(match, "ada"), sit(match, "bob")
    expect(ada).to_have_title(re.compile("^● Ready"))
    expect(ada.locator("#status")).to_contain_text("Rated")
    assert serious_faults(ada) == []
    ada.keyboard.press("Enter")
    expect(bob.locator("#seat-0")).to_contain_text("Ready")
    expect(ada).to_have_title(re.compile("^Dead Man"))
    bob.keyboard.press("Enter")
    expect(ada).to_have_title(re.compile("^● Your move"))
    expect(ada.locator("#clock-0")).to_have_text(re.compile(r"1:[0-5]\d"))

    ada.locator("#resign").press("Enter")
    expect(ada.get_by_role("button", name="Keep playing")).to_be_focused()
    ada.keyboard.press("Enter")
    expect(ada.locator("#resigning")).to_be_hidden()
    bob.locator("#resign").press("Enter")
    bob.locator("[data-move=resign]").press("Enter")

    expect(ada.locator("[data-result=resigned]")).to_contain_text("You win")
    expect(ada.locator("[data-result]")).to_be_focused()
    expect(bob.locator("[data-result]")).to_contain_text("ada wins")
    expect(bob.locator("#cues")).to_contain_text("Your opponent won. The match ended by resignation.")
    expect(ada.get_by_role("link", name="Review")).to_have_attribute("href", f"/matches/{match}/replay/")
    expect(ada.get_by_role("button", name="Play again")).to_be_visible()
    expect(ada.locator("#resign")).to_be_hidden()
    assert serious_faults(ada) == []
    bob.get_by_role("button", name="Play again").click()
    expect(ada.get_by_role("button", name="Accept")).to_be_visible()


@pytest.mark.parametrize("usual", [True, False])
def test_the_rules_in_short_fit_the_table_and_the_device(table, sit, usual):
    match = table(options={"doubles": usual, "auto_draw": not usual})
    ada = sit(match, "ada", size="laptop" if usual else "phone")
    for words in ("With doubles", "Refill your hand", "Keys:"):
        expect(ada.locator("#status").get_by_text(words)).to_be_visible(visible=usual)


def test_the_result_shows_both_ratings_and_opens_the_chat(site, table, sit):
    match = table(LONG_NAME, game="dash", rated=True)
    site.run("play(Match.objects.get(pk=id), until=lambda state: state.board and state.board.started)", id=match)
    ada = sit(match, "ada", reduced_motion="reduce")
    everybody_reads = ada.get_by_text("Players and spectators can all read this.")
    expect(everybody_reads).to_be_hidden()
    ada.locator("#resign").click()
    ada.locator("[data-move=resign]").click()
    ada.get_by_role("button", name="Play again").click()
    expect(ada.locator("#aftermath")).to_contain_text("Rematch offered")
    expect(ada.locator("[data-rating-change]")).to_have_count(2)
    expect(everybody_reads).to_be_visible()
    expect(ada.get_by_text("You see their messages when the match ends")).to_be_hidden()


def test_players_are_told_who_is_there(table, sit):
    match = table()
    ada = sit(match, "ada")
    expect(ada.locator("#seat-1")).to_contain_text("Not connected")
    bob, spectator = sit(match, "bob"), sit(match)
    expect(ada.locator("#seat-1 [data-away]")).to_have_count(0)
    expect(ada.locator("#spectators")).to_have_text("1 watching")
    expect(spectator.locator("[data-move], #resign")).to_have_count(0)
    bob.close()
    expect(ada.locator("#seat-1")).to_contain_text("Not connected")
    expect(ada.locator("#table-news")).to_have_text("Your opponent is not connected.")


def test_a_refusal_shows_in_place_and_goes_away(table, sit):
    ada = sit(table(), "ada")
    ada.locator("[data-move=ready]").evaluate("(button) => (button.dataset.move = 'draw')")
    ada.locator("[data-move=draw]").click()
    expect(ada.locator("#refusal")).to_have_text("Play has not started yet.")
    expect(ada.locator("#refusal > p")).to_be_hidden()


@pytest.mark.parametrize(("sign", "words"), [("moved_for", "Clock moved for you"), ("last_warning", "Move or lose")])
def test_running_out_of_time_is_said_beside_the_clock(site, table, sit, sign, words):
    match = table(game="dash", seed=1)
    seat = site.run(LEAVE_TO_THE_CLOCKS, id=match, sign=sign)
    page = sit(match, ("ada", "bob")[seat], size="phone")
    expect(page.locator(f"#clock-{seat}").get_by_text(words)).to_be_in_viewport(ratio=1)
    expect(page.locator(f"#clock-{1 - seat}")).not_to_contain_text(words)


def test_an_outage_is_explained_and_then_the_pause(site, table, sit):
    ada = sit(table(), "ada")
    site.stop()
    expect(ada.get_by_text("Connection lost.")).to_be_visible()
    expect(ada).to_have_title(re.compile("^Offline"))
    site.start()
    expect(ada.get_by_text("Connection lost.")).to_be_hidden()
    expect(ada.locator("[data-phase=paused] [data-until]")).to_have_text(re.compile(r"0:\d\d"))


def test_the_mute_switch_silences_every_sound_and_is_remembered(table, sit):
    ada = sit(table(), "ada")
    voices_started = """async () => {
        const sound = await import(new URL("sound.js", document.querySelector("script[src$='/site.js']").src));
        let voices = 0;
        OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => voices++;
        Object.defineProperty(AudioContext.prototype, "state", { value: "running", configurable: true });
        sound.play("win");
        return voices;
    }"""
    ada.keyboard.press("x")  # Browsers allow no audio before a press.
    assert ada.evaluate(voices_started) > 0
    ada.get_by_label("Table sound").uncheck()
    assert ada.evaluate(voices_started) == 0
    ada.reload()
    expect(ada.get_by_label("Table sound")).not_to_be_checked()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("size", ["phone", "sideways"])
def test_on_a_phone_a_notice_is_seen_during_play_and_covers_no_card(site, sit, game, size):
    player, rival = f"{game}{size}", f"{LONG_NAME[:12]}{game[0]}{size[0]}"
    site.player(player), site.player(rival)
    page = sit(site.match(player, "easy", game=game, options={"timed": False}), player, size=size)
    expect(page.locator("[data-phase=setup], [data-phase=playing]")).to_be_attached()
    site.run("make_match(occupant(host), invited=occupant(guest), options={'jokers': True})", host=rival, guest=player)
    page.evaluate("htmx.trigger(document.body, 'pushed:tables')")

    expect(page.get_by_role("button", name="Accept")).to_be_in_viewport(ratio=1)
    page.locator(".toast").evaluate("(toast) => toast.getAnimations().forEach((arrival) => arrival.finish())")
    toast = page.locator(".toast").bounding_box()
    assert toast["y"] + toast["height"] <= page.locator(".board-area").bounding_box()["y"]


def test_a_silence_in_timed_speed_is_warned_of_until_a_card_moves(site, sit):
    site.player("ada"), site.player("bob")
    ada = sit(site.run(SILENT_FOR, seconds=70), "ada", size="phone")
    warning = ada.get_by_text("Unless a card moves, the match is abandoned in")
    expect(warning).to_be_in_viewport(ratio=1)
    expect(warning).to_contain_text(re.compile(r"0:[0-4]\d"))
    ada.keyboard.type("fj")
    expect(ada.locator("#pile-0 .card")).to_have_attribute("data-card", "QH")
    expect(warning).to_be_hidden()


def test_ready_counts_though_it_is_pressed_before_the_scripts_have_come(site, visit):
    site.player("ada"), site.player("bob")
    page, held = visit("/robots.txt", "ada", "phone"), []
    page.route("**/seat.js", lambda route: held.append(route))
    with page.expect_request("**/seat.js"):
        page.goto(f"/matches/{site.match('ada', 'bob')}/", wait_until="commit")
    page.get_by_role("button", name="Ready", exact=True).tap()
    expect(page.locator("#table")).to_have_attribute("data-connection", "opening")
    held[0].continue_()
    expect(page.locator("#status")).to_contain_text("You are ready")
