import selectors
import socket
from contextlib import ExitStack

import pytest

from cardgames.event_loop import PlayersFirst


@pytest.fixture
def selector():
    with PlayersFirst() as selector:
        yield selector


@pytest.fixture
def ready_socket(selector):
    """One of the crowd, with something to read."""
    with ExitStack() as held:

        def ready_socket():
            ours, theirs = map(held.enter_context, socket.socketpair())
            theirs.send(b"x")
            selector.register(ours, selectors.EVENT_READ)
            selector.add_to_crowd(ours)
            return ours

        yield ready_socket


def turn(selector):
    return [key.fileobj for key, _ in selector.select(0)]


def test_a_turn_has_every_player_first_and_then_a_few_of_the_crowd(selector, ready_socket):
    crowd, players = [ready_socket() for _ in range(100)], [ready_socket() for _ in range(3)]
    for player in players:
        selector.put_first(player)
    served = turn(selector)
    assert set(served[:3]) == set(players)
    assert len(served[3:]) == len(set(served[3:]) & set(crowd)) == 2 + 3


def test_sockets_that_never_fall_silent_starve_no_other(selector, ready_socket):
    crowd = {ready_socket() for _ in range(20)}
    assert {served for _ in range(1000) for served in turn(selector)} == crowd


def test_the_number_of_a_socket_that_has_gone_says_nothing_of_the_next(selector, ready_socket):
    for _ in range(50):
        ready_socket()
    with socket.socket() as gone:
        selector.add_to_crowd(gone)
        number = gone.fileno()
    del gone
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.send(b"x")
        selector.register(ours, selectors.EVENT_READ)
        assert ours.fileno() == number
        assert all(turn(selector)[0] is ours for _ in range(20))
