import pytest
from websockets.frames import Frame, Opcode

from games.push import link


@pytest.mark.parametrize("size", [0, 125, 126, 65_535, 65_536])
def test_frames_are_laid_out_as_another_implementation_lays_them_out(size):
    assert link.frame(link.TEXT, b"x" * size) == Frame(Opcode.TEXT, b"x" * size).serialize(mask=False)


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
