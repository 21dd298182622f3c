"""The limit on chat outlives a test, so each has players of its own."""

from playwright.sync_api import expect

from tests.browser import speed_table
from tests.browser.speed_table import NO_NONCE
from tests.support.access import serious_faults
from tests.support.browser import press_ready
from tests.support.server import PASSWORD


def table(visit, match, name=None, **options):
    page = visit(f"/matches/{match}/", name, **options)
    expect(page.locator("#table")).to_have_attribute("data-connection", "open")
    return page


def seated(site, *names, **terms):
    for name in names:
        site.player(name)
    return site.match(*names, **terms)


def say(page, text):
    page.get_by_label("Your message").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator(".chat-line.mine").last).to_contain_text(text[:4])


def texts(page):
    return page.locator(".chat-text")


def test_a_rated_match_with_chat_from_hello_to_the_leaderboard(site, visit):
    match = seated(site, "cleo", "dora", rated=True, seed=5)
    cleo, dora, eve = table(visit, match, "cleo"), table(visit, match, "dora", size="phone"), table(visit, match, "eve")
    say(eve, "psst")
    cleo.get_by_role("button", name="Good luck!").click()
    expect(texts(eve)).to_have_text(["psst", "Good luck!"])
    expect(texts(dora)).to_have_text(["Good luck!"])
    expect(dora.locator("[data-chat-unread]")).to_have_text("1")
    dora.get_by_label("Chat and match details").click()
    expect(dora.locator("[data-chat-unread]")).to_be_empty()

    expect(cleo.locator("#ratings-before")).to_contain_text("dora 1500?")
    eve.goto("/leaderboard/")
    expect(eve.get_by_text("The top spot is free")).to_be_visible()
    for page in (cleo, dora):
        page.evaluate(NO_NONCE, match)
        press_ready(page)
    expect(dora.locator("[data-phase=waiting]")).to_have_count(0)
    expect(dora.locator("[data-phase=playing]")).to_be_attached()
    assert [event["nonce"] for event in site.events(match) if event["type"] == "ready"] == ["", ""]
    site.run("from tests.support.ratings import make_a_move; make_a_move(Match.objects.get(pk=id), 1)", id=match)
    dora.locator("#resign").click()
    dora.locator("[data-move=resign]").click()
    expect(cleo.locator("[data-rating-change]").first).to_contain_text("Your rating 1581? (provisional) +81")
    expect(dora.locator("[data-rating-change]").first).to_contain_text("Your rating 1419? (provisional) −81")
    expect(texts(cleo)).to_have_text(["psst", "Good luck!"])
    assert serious_faults(cleo) == []
    expect(eve.locator(".ladder tbody th")).to_have_text(["cleo", "dora"])

    dora.goto("/leaderboard/")
    assert serious_faults(dora) == []
    dora.get_by_role("link", name="cleo", exact=True).click()
    expect(dora.get_by_role("img", name="Speed rating: from 1500 to 1581")).to_be_visible()
    expect(dora.get_by_text("You have won 0, lost 1")).to_be_visible()
    assert dora.evaluate("document.documentElement.scrollWidth") == 360
    assert serious_faults(dora) == []


def test_hostile_text_stays_text_and_in_its_box_and_a_refused_line_is_kept(site, visit):
    match = seated(site, "fay", "gus")
    fay, gus = table(visit, match, "fay"), table(visit, match, "gus", size="phone")
    markup = '</bdi></p></div><div id="status" hx-swap-oob="true" hx-get="/" hx-trigger="load">x</div>'
    for text in (markup, "W" * 200, "wide" + "﷽" * 100 + "\u202ex" + "\u0336" * 50):
        say(fay, text)
    expect(texts(gus)).to_have_text([markup, "W" * 200, "wide" + "﷽" * 100 + "x" + "\u0336" * 3])
    assert gus.locator(".chat-text *").count() == 0
    assert gus.evaluate("document.documentElement.scrollWidth") == 360
    assert gus.locator("#chat").bounding_box()["height"] < 400

    site.run("Player.objects.filter(username='fay').update(muted_until='2999-01-01T00:00Z')")
    fay.get_by_label("Your message").fill("one more")
    fay.keyboard.press("Enter")
    expect(fay.locator("#chat-refusal")).to_contain_text("muted")
    expect(fay.get_by_label("Your message")).to_have_value("one more")

    fay.goto("/accounts/delete/")
    fay.locator("main [type=password]").fill(PASSWORD)
    fay.keyboard.press("Enter")
    expect(texts(gus)).to_have_count(0)


def test_blocking_from_a_line_unblocking_and_hiding_the_chat(site, visit):
    match = seated(site, "hal", "ivy")
    hal, ivy = table(visit, match, "hal"), table(visit, match, "ivy")
    say(ivy, "first")
    hal.get_by_label("Block or report ivy").click()
    hal.get_by_role("button", name="Block", exact=True).click()
    expect(hal.locator("#chat")).to_contain_text("You have blocked ivy")
    expect(texts(hal)).to_have_count(0)

    hal.goto("/blocked/")
    assert serious_faults(hal) == []
    hal.get_by_role("button", name="Unblock ivy").click()
    expect(hal.get_by_text("You have blocked nobody")).to_be_visible()

    hal.goto(f"/matches/{match}/")
    expect(texts(hal)).to_be_visible()
    hal.get_by_label("Show chat").uncheck()
    hal.reload()
    expect(hal.get_by_label("Show chat")).not_to_be_checked()
    expect(texts(hal)).to_be_hidden()


def test_typing_plays_no_card_and_a_quick_phrase_leaves_the_keys_with_the_game(site, visit):
    page = speed_table.Seat(visit, speed_table.start(site), "ada").page
    page.get_by_label("Your message").click()
    page.keyboard.type("aj sk dj fk gj")
    page.keyboard.press("Enter")
    expect(texts(page)).to_have_text(["aj sk dj fk gj"])
    assert page.evaluate("link.sent") == []

    page.keyboard.press("Escape")
    page.get_by_role("button", name="Oops!").click()
    expect(texts(page)).to_have_count(2)
    page.keyboard.type("aj")
    assert [move["cards"] for move in page.evaluate("link.sent")] == [["7H"]]
    expect(page.locator("#chat :focus")).to_have_count(0)


def test_a_spectator_fetches_nothing_for_a_line(site, visit):
    match = seated(site, "jon", "kim")
    jon, spectator, asked = table(visit, match, "jon"), visit("/rules/speed/"), []
    spectator.on("request", lambda request: "/chat/" in request.url and asked.append(request.url))
    spectator.goto(f"/matches/{match}/")
    for text in ("one", "two", "three"):
        say(jon, text)
    expect(texts(spectator)).to_have_text(["one", "two", "three"])
    assert asked == []


def test_lines_typed_on_a_slow_link_arrive_whole_and_in_order(site, visit):
    page, held = table(visit, seated(site, "lou", "meg"), "lou"), []
    page.route("**/chat/say/", lambda route: held.append(route))
    page.get_by_label("Your message").click()
    page.keyboard.type("first\nsecond\n")
    page.get_by_role("button", name="Oops!").dblclick()
    page.keyboard.type("third\nhalf a li")
    expect(page.locator("#chat-outbox bdi")).to_have_text(["first", "second", "Oops!", "third"])
    assert len(held) == 1
    page.route("**/chat/say/", lambda route: route.continue_())
    held[0].continue_()
    expect(texts(page)).to_have_text(["first", "second", "Oops!", "third"])
    expect(page.locator("#chat-outbox li")).to_have_count(0)
    expect(page.get_by_label("Your message")).to_have_value("half a li")


def test_a_line_whose_answer_is_lost_is_kept_and_said_once(site, visit):
    page = table(visit, seated(site, "ned", "oda"), "ned", size="phone")
    page.route("**/chat/say/", lambda route: (route.fetch(), route.abort()), times=1)
    say(page, "did you get this?")
    page.get_by_label("Your message").fill("the next")
    expect(page.locator("#chat-outbox").get_by_text("Not sent.")).to_be_visible()
    assert not page.evaluate("document.dispatchEvent(new Event('upgrade:reload', {cancelable: true}))")
    assert serious_faults(page) == []
    page.get_by_role("button", name="Send again").tap()
    expect(page.locator("#chat-outbox li")).to_have_count(0)
    expect(page.get_by_label("Your message")).to_have_value("the next")
    assert site.run("result = occupant('ned').chat_lines.count()") == 1

    page.get_by_label("Your message").fill("x" * 201)
    page.get_by_label("Your message").press("Enter")
    expect(page.locator("#chat-refusal")).to_contain_text("200 characters")
    expect(page.get_by_label("Your message")).to_have_value("x" * 201)
