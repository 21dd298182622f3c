from types import SimpleNamespace

import pytest
from websockets.frames import Frame, Opcode

from games.push import link


@pytest.mark.parametrize("size", [0, 125, 126, 65_535, 65_536])
def test_frames_are_laid_out_as_another_implementation_lays_them_out(size):
    assert link.frame(link.TEXT, b"x" * size) == Frame(Opcode.TEXT, b"x" * size).serialize(mask=False)


def sent(payload, opcode=Opcode.TEXT, fin=True, mask=True):
    return Frame(opcode, payload, fin).serialize(mask=mask)


@pytest.mark.parametrize("text", ["x", '{"type":"draw"}', "\0" * 4, "x" * 125])
def test_a_short_text_is_read_as_another_implementation_wrote_it(text):
    assert link.short_text(sent(text.encode())) == text


OTHER_FRAMES = {
    "nothing": b"",
    "empty": sent(b""),
    "long": sent(b"x" * 126),
    "not ASCII": sent("é".encode()),
    "not UTF-8": sent(b"\xff"),
    "binary": sent(b"x", Opcode.BINARY),
    "pong": sent(b"x", Opcode.PONG),
    "fragment": sent(b"x", fin=False),
    "unmasked": sent(b"unmasked", mask=False),
    "cut off": sent(b"xy")[:-1],
    "two": sent(b"x") + sent(b"y"),
}


@pytest.mark.parametrize("kind", OTHER_FRAMES)
def test_any_other_frame_is_left_to_autobahn(kind):
    assert link.short_text(OTHER_FRAMES[kind]) is None


@pytest.mark.parametrize(
    "busy", [{"data": b"\x81"}, {"current_frame": object()}, {"inside_message": True}, {"state": "closing"}, {}]
)
def test_bytes_that_look_like_a_frame_count_as_one_only_between_messages(busy):
    parsed, heard, data = [], [], sent(b"move")
    idle = {"data": b"", "current_frame": None, "inside_message": False, "state": "open", "STATE_OPEN": "open"}
    protocol = SimpleNamespace(dataReceived=parsed.append, **idle | busy)
    link.Link(protocol).listen(heard.append)
    protocol.dataReceived(data)
    assert (parsed, heard) == (([data], []) if busy else ([], ["move"]))


class Crowded:
    """A protocol and its transport, with room for so many bytes in the system's buffer."""

    state = STATE_OPEN = "open"
    dataBuffer = b""

    def __init__(self, room):
        self.transport, self.room, self.written, self.held, self.dropped = self, room, b"", b"", False

    @property
    def _tempDataLen(self):
        return len(self.held)

    def writeSomeData(self, data):
        self.written += data[: self.room]
        return min(len(data), self.room)

    def write(self, data):
        self.held += data

    def dropConnection(self, abort):
        self.dropped = True


def test_nothing_overtakes_what_is_held_back():
    peer = Crowded(room=5)
    link.Link(peer).send("first"), link.Link(peer).send("2")
    assert (peer.written, peer.held) == (b"\x81\x05fir", b"st\x81\x012")


def test_a_peer_that_lets_too_much_pile_up_is_dropped():
    peer = Crowded(room=0)
    link.Link(peer).send("x" * link.MAX_BACKLOG)
    assert not peer.dropped
    link.Link(peer).send("x")
    assert peer.dropped
