"""A player's page at a game of Speed, and a way to start from a written-out position."""

from playwright.sync_api import expect

# Lets a test keep a page's moves from the server, as a slow link would, and see what was sent.
LINK = """
window.link = {sent: [], held: null};
link.release = () => { link.held.forEach((go) => go()); link.held = null; };
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
  const {id, ...move} = JSON.parse(text);
  if (!id) return send.call(this, text);
  link.sent.push(move);
  link.socket = this;
  link.held ? link.held.push(() => send.call(this, text)) : send.call(this, text);
};
"""

DEAL = """
from games.engine.events import Ready, Started
from games.rules.speed.events import Dealt
dealt = Dealt(*[tuple(tuple(pile.split()) for pile in pair) for pair in piles])
operations.act(Match.objects.get(pk=id), lambda state: [Ready(0, ""), Ready(1, ""), dealt, Started()])
"""

# Before Ready. A browser's own nonce would make the deal a matter of chance, whatever the seed.
NO_NONCE = """(match) => (localStorage[`receipt:${match}`] = '{"nonce": ""}')"""

# A tab in the background, until `showTab()`. Against a bot, it does not say ready.
HIDDEN = """
Object.defineProperty(document, "hidden", {value: true, configurable: true});
window.showTab = () => { delete document.hidden; document.dispatchEvent(new Event("visibilitychange")); };
"""

SEND = """async (move) => {
  const seat = await import(document.querySelector("script[src$='/site.js']").src.replace("site.js", "seat.js"));
  return (window.sendMove = seat.send)(move);
}"""

# With a joker in hand, bob is never stuck, so no stall changes the piles under a test.
POSITION = {
    "hands": ("7H 8S 9C KD 2C", "5D 4C X1 QS JC"),
    "reserves": ("AS 8D 3H", "TD TC"),
    "sides": ("4H 4S", "JH JS"),
    "centre": ("6D", "AH"),
}


def start(site, options=None, **position):
    """The ID of an untimed match in which play has just started."""
    site.player("ada"), site.player("bob")
    match = site.match("ada", "bob", options={"timed": False, **(options or {})})
    site.run(DEAL, id=match, piles=list((POSITION | position).values()))
    return match


class Seat:
    def __init__(self, visit, match, name, size="laptop", frozen=False, **options):
        """If `frozen`, the page's clock and timers move only by `page.clock.run_for`."""
        self.page = page = visit("about:blank", name, size, **options)
        self.number = ("ada", "bob").index(name)
        page.add_init_script(LINK)
        if frozen:
            page.clock.install(time=0)
            page.clock.pause_at(3600)
        page.goto(f"/matches/{match}/")
        expect(page.locator("#table")).to_have_attribute("data-connection", "open")
        self.slots = page.locator("button.speed-slot")
        self.reserve = page.locator("button.speed-reserve")
        self.lock = page.locator(".near .speed-lock")

    def card(self, code):
        return self.page.locator(f".speed-slot:has([id] [data-card='{code}'])")

    def pile(self, number):
        return self.page.locator(f".speed-pile[data-pile='{number}']")

    def hand(self):
        """What the player sees in each slot: a card, ? for a back, or a dot."""
        read = """(slots) => slots.map((slot) => [...slot.querySelectorAll(".card")]
            .findLast((card) => card.checkVisibility({visibilityProperty: true})))
            .map((card) => card ? card.dataset.card ?? "?" : ".").join(" ")"""
        return self.slots.evaluate_all(read)

    def top(self, pile):
        return self.pile(pile).locator(".speed-top .card").last.get_attribute("data-card")

    def expect_top(self, pile, code):
        """Waits until the server has this card on top."""
        expect(self.page.locator(f"#pile-{pile} .card")).to_have_attribute("data-card", code)

    def expect_answered(self):
        expect(self.page.locator("[data-laid], .speed-coming:not([hidden])")).to_have_count(0)

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def send(self, move):
        assert self.page.evaluate(SEND, move)

    def sent(self):
        moves = self.page.evaluate("link.sent")
        return [f"{' '.join(m['cards'])} onto {m['onto']}" if "cards" in m else m["type"] for m in moves]

    def hold_moves(self):
        self.page.evaluate("link.held = []")

    def release_moves(self):
        self.page.evaluate("link.release()")

    def release_moves_once_covered(self, pile, code):
        """From within the page, so that a busy machine cannot make them too late to count as beaten."""
        script = """(covered) => document.addEventListener("board:changed",
            () => link.held && document.querySelector(covered) && link.release())"""
        self.page.evaluate(script, f"#pile-{pile} [data-card='{code}']")


def logged(site, match, *types):
    events = [event for event in site.events(match) if event["type"] in types]
    return [f"{event['type']} {' '.join(event['cards'])}" for event in events]
