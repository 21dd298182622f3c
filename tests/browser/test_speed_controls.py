import pytest
from playwright.sync_api import expect

from tests.browser.speed_table import Seat, logged, start
from tests.support.browser import drag, middle


@pytest.fixture
def sit(site, visit):
    def sit(size="laptop", options=None, frozen=False, **position):
        match = start(site, options, **position)
        return match, Seat(visit, match, "ada", size, frozen)

    return sit


def picked(seat):
    return seat.page.locator("[aria-pressed=true] [id] .card").evaluate_all("all => all.map((c) => c.dataset.card)")


def test_mouse(site, sit):
    match, ada = sit()
    ada.pile(0).click()
    expect(ada.page.get_by_text("Pick a card first")).to_be_visible()

    drag(ada.page, ada.card("KD"), ada.page.locator(".far .speed-hand"))
    assert (ada.hand(), picked(ada), ada.sent()) == ("7H 8S 9C KD 2C", [], [])
    drag(ada.page, ada.card("KD"), ada.pile(1))
    ada.expect_top(1, "KD")

    # The 2 does not lead to the 7, so this is a change of mind and not a run.
    for target in (ada.card("2C"), ada.card("7H"), ada.card("8S"), ada.card("9C"), ada.card("9C")):
        target.click()
    assert picked(ada) == ["7H", "8S"]
    drag(ada.page, ada.card("7H"), ada.pile(0))
    ada.expect_top(0, "8S")
    assert ada.hand() == ". . 9C . 2C"

    ada.reserve.click()
    ada.card("8D").click()
    ada.pile(0).click()
    ada.expect_top(0, "8D")
    assert ada.hand() == "AS . 9C 3H 2C"
    assert logged(site, match, "played", "drew") == ["played KD", "played 7H 8S", "drew AS 8D 3H", "played 8D"]


@pytest.mark.parametrize("way", ["drag", "tap"])
@pytest.mark.parametrize(
    ("first", "second"),
    [("8S", "7H"), ("9C", "X2"), ("KD", "X2")],
    ids=["fits nowhere", "before a joker", "fits only the other pile"],
)
def test_an_earlier_pick_that_does_not_fit_stays_in_the_hand(site, sit, way, first, second):
    match, ada = sit(hands=("7H 8S 9C KD X2", "5D 4C X1 QS JC"))
    ada.card(first).click()
    if way == "drag":
        drag(ada.page, ada.card(second), ada.pile(0))
    else:
        ada.card(second).click()
        ada.pile(0).click()
    ada.expect_top(0, second)
    assert (first in ada.hand(), picked(ada)) == (True, [])
    assert logged(site, match, "played", "misplayed") == [f"played {second}"]


def test_a_dragged_card_that_does_not_fit_is_not_swapped_for_one_that_does(sit):
    _, ada = sit(hands=("7H 8S 9C KD X2", "5D 4C X1 QS JC"))
    ada.press("f g")
    drag(ada.page, ada.card("KD"), ada.pile(0))
    assert ada.sent() == ["KD X2 onto 6D"]


def test_touch_with_one_finger_and_with_two(site, sit):
    match, ada = sit("phone")
    screen = ada.page.context.new_cdp_session(ada.page)

    def touch(kind, *fingers):
        points = [{"id": number, **finger} for number, finger in enumerate(fingers)]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    ada.card("KD").tap()
    ada.pile(1).tap()
    ada.expect_top(1, "KD")

    touch("Start", middle(ada.card("7H")))
    touch("Move", middle(ada.pile(0)))
    touch("End")
    ada.expect_top(0, "7H")

    held = middle(ada.card("8S"))
    touch("Start", held)
    touch("Start", held, middle(ada.pile(0)))
    touch("End")
    ada.expect_top(0, "8S")

    touch("Start", middle(ada.card("9C")))
    touch("Move", middle(ada.pile(0)))
    touch("Start", middle(ada.pile(0)), middle(ada.reserve))
    touch("End")
    ada.expect_top(0, "9C")

    # A hurried tap, which slides.
    spot = middle(ada.card("8D"))
    touch("Start", spot)
    touch("Move", {**spot, "x": spot["x"] + 22})
    touch("End")
    ada.pile(0).tap()
    ada.expect_top(0, "8D")
    moves = ["played KD", "played 7H", "played 8S", "drew AS 8D 3H", "played 9C", "played 8D"]
    assert logged(site, match, "played", "drew", "misplayed") == moves
    assert ada.page.evaluate("scrollY") == 0


def test_keyboard(site, sit):
    match, ada = sit()
    assert ada.page.locator("#speed kbd:visible").all_inner_texts() == [*"j←k→asdfg", "space"]
    ada.press("g Escape")
    assert picked(ada) == []
    ada.press("a s d j")
    ada.expect_top(0, "9C")
    ada.press("Space f ArrowRight")
    ada.expect_top(1, "KD")

    # A French keyboard has its Q in this place.
    ada.page.locator("body").dispatch_event("keydown", {"code": "KeyA", "key": "q"})
    expect(ada.slots.first.locator("kbd")).to_have_text("q")
    ada.press("k")
    ada.expect_top(1, "AS")

    ada.page.get_by_role("button", name="two of clubs").press("Space")
    ada.page.get_by_role("button", name="Right pile: ace of spades").press("Enter")
    ada.expect_top(1, "2C")
    expect(ada.pile(1)).to_be_focused()
    expect(ada.page.locator("#cues")).to_have_text("You played the two of clubs on the right.")
    moves = ["played 7H 8S 9C", "drew AS 8D 3H", "played KD", "played AS", "played 2C"]
    assert logged(site, match, "played", "drew", "misplayed") == moves


def test_keys_do_nothing_while_typing_in_a_dialog_or_as_shortcuts(sit):
    _, ada = sit()
    ada.page.evaluate("document.body.append(Object.assign(document.createElement('input'), {id: 'field'}))")
    ada.page.locator("#field").press_sequentially("a j")
    expect(ada.page.locator("#field")).to_have_value("a j")
    ada.page.locator("#resign").click()
    ada.press("a j Escape Alt+a")
    assert (picked(ada), ada.sent()) == ([], [])
    ada.press("a j")
    assert ada.sent() == ["7H onto 6D"]


def test_without_batches_a_second_pick_replaces_the_first_and_quick_plays_go_singly(site, sit):
    match, ada = sit(options={"batches": False})
    ada.press("s a")
    assert picked(ada) == ["7H"]
    ada.hold_moves()
    ada.press("j s j d j")
    ada.release_moves()
    ada.expect_top(0, "9C")
    assert logged(site, match, "played") == ["played 7H", "played 8S", "played 9C"]


@pytest.mark.parametrize("keys", ["a s j", "a s d j"])
def test_without_batches_a_run_is_refused_for_that_reason_and_costs_nothing(site, sit, keys):
    match, ada = sit(options={"batches": False})
    ada.press(keys)
    expect(ada.page.locator("#refusal")).to_have_text("This table plays one card at a time.")
    ada.expect_answered()
    ada.press("a j")
    ada.expect_top(0, "7H")
    assert logged(site, match, "played", "misplayed") == ["played 7H"]


def test_digits_pick_cards_on_any_layout(sit):
    _, ada = sit()
    for key, code in [("&", "Digit1"), ("2", "Digit2"), ("3", "Numpad3"), ("о", "KeyJ")]:
        ada.page.locator("body").dispatch_event("keydown", {"key": key, "code": code})
    assert ada.sent() == ["7H 8S 9C onto 6D"]


def test_keys_work_while_a_copied_link_has_the_focus(sit):
    _, ada = sit()
    link = "Object.assign(document.createElement('input'), {readOnly: true, value: location.href})"
    ada.page.evaluate(f"document.body.appendChild({link}).select()")
    ada.press("a j")
    ada.page.locator("body > input").press("Space")
    assert ada.sent() == ["7H onto 6D", "draw"]


def test_cards_move_before_the_server_answers_and_play_goes_on_from_there(sit):
    _, ada = sit()
    ada.hold_moves()
    ada.press("a j f k s j d j Space")
    assert (ada.top(0), ada.top(1), ada.hand()) == ("9C", "KD", "? ? ? . 2C")
    assert ada.sent() == ["7H onto 6D", "KD onto AH"]
    ada.release_moves()
    ada.expect_answered()
    assert (ada.top(0), ada.top(1), ada.hand()) == ("9C", "KD", "AS 8D 3H . 2C")
    assert ada.sent()[2:] == ["8S 9C onto 7H", "draw"]


def test_a_beaten_play_slides_back_with_those_behind_it_and_nothing_is_locked(site, visit, sit):
    match, ada = sit(frozen=True)
    bob = Seat(visit, match, "bob", "phone", reduced_motion="reduce")
    ada.hold_moves()
    ada.press("a j s j")
    ada.release_moves_once_covered(0, "5D")
    bob.press("a j")
    expect(ada.page.locator("#refusal")).to_contain_text("Beaten")
    [beaten] = [event for event in site.events(match) if event["type"] == "beaten"]
    expect(ada.pile(0).locator(".speed-late")).to_have_text(f"Beaten by {beaten['late_by']} ms", use_inner_text=True)
    assert (ada.top(0), ada.hand()) == ("5D", "7H 8S 9C KD 2C")

    # These fingers were already on their way to the 8.
    ada.press("d j")
    ada.press("f k")
    ada.expect_top(1, "KD")
    assert ada.sent() == ["7H onto 6D", "KD onto AH"]
    assert logged(site, match, "misplayed") == []


def test_a_play_names_the_top_that_it_was_aimed_at(visit, sit):
    match, ada = sit(frozen=True, hands=("7H 8S 9C KD 2C", "5D 4C X1 4D 3C"))
    bob = Seat(visit, match, "bob", "phone", reduced_motion="reduce")
    ada.hold_moves()

    def aim(before, covered, ms_later, after):
        ada.press(before)
        bob.press(covered[0])
        ada.expect_top(*covered[1:])
        ada.page.clock.run_for(ms_later)
        ada.press(after)
        # As if the link had dropped it, so that the next case starts from the same hand.
        ada.page.evaluate("document.dispatchEvent(new CustomEvent('board:offline', {detail: {}}))")
        return ada.sent()[-1]

    assert aim("", ("a j", 0, "5D"), 100, "a j") == "7H onto 6D", "covered a blink before the pick"
    assert aim("f", ("d k", 1, "X1"), 600, "k") == "KD onto X1", "the newer of two that would do"
    assert aim("f", ("s k", 1, "4C"), 600, "k") == "KD onto X1", "covered after the pick"
    assert aim("", ("g k", 1, "3C"), 600, "g k") == "2C onto 3C"
    assert aim("", ("f k", 1, "4D"), 600, "g k") == "2C onto 4D", "covered long before the pick"


def test_a_misplay_locks_plays_but_not_draws(site, sit):
    match, ada = sit(frozen=True)
    ada.press("f k d j")
    expect(ada.page.locator("#refusal")).to_contain_text("does not fit")
    expect(ada.lock).to_be_visible()
    ada.press("a j Space")
    ada.expect_answered()
    assert (ada.top(0), ada.hand()) == ("6D", "7H 8S 9C AS 2C")
    assert logged(site, match, "played", "misplayed", "drew") == ["played KD", "misplayed 9C", "drew AS"]
    assert ada.sent() == ["KD onto AH", "9C onto 6D", "draw"]
    ada.page.clock.run_for(749)
    expect(ada.lock).to_be_visible()
    ada.page.clock.run_for(1)
    expect(ada.lock).to_be_hidden()


def test_unanswered_moves_slide_back_when_the_connection_is_lost(site, sit):
    match, ada = sit()
    ada.hold_moves()
    ada.press("a j s j Space")
    ada.page.route("**/socket.js", lambda knock: knock.abort())
    ada.page.evaluate("link.socket.close()")
    expect(ada.page.locator("#table")).to_have_attribute("data-connection", "lost")
    ada.press("f k")
    assert (ada.top(0), ada.top(1), ada.hand()) == ("6D", "AH", "7H 8S 9C KD 2C")

    ada.release_moves()
    ada.page.unroute("**/socket.js")
    expect(ada.page.locator("#table")).to_have_attribute("data-connection", "open")
    ada.press("g k")
    ada.expect_top(1, "2C")
    assert logged(site, match, "played", "drew") == ["played 2C"]


def test_no_press_is_lost_while_the_opponent_plays_flat_out_on_the_same_pile(site, visit, sit):
    # Not a real deck: every card fits every other, and each player keeps drawing the one just played.
    match, ada = sit(hands=("6C 6D 5C X1 X2", "5S 5H 5D 6S 6H"), reserves=("6C " * 20, "5S " * 60))
    bob = Seat(visit, match, "bob", "phone", reduced_motion="reduce")
    spots = [middle(target) for target in (ada.slots.first, ada.pile(0), ada.reserve)]
    bob.send({"type": "play", "pile": 0, "cards": ["5S"]})
    # Two plays during each press, which is as fast as the server allows. Tied to the presses, so that
    # a busy machine slows both players and does not bury one page in messages.
    two_plays = """() => [30, 110].forEach((ms) => setTimeout(() =>
        [{type: "draw"}, {type: "play", pile: 0, cards: ["5S"]}].forEach((move) => sendMove(move)), ms))"""
    for left in range(19, 11, -1):
        for spot in spots:
            bob.page.evaluate(two_plays)
            ada.page.mouse.click(**spot, delay=150)
        expect(ada.page.locator("#reserve-0")).to_have_text(str(left))
    expect(ada.page.locator("#reserve-1")).to_have_text("12")
    plays = logged(site, match, "played")
    assert plays.count("played 6C") == 8
    assert plays.count("played 5S") >= 48
