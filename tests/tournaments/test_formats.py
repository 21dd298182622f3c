"""The pure part: pairing and places."""

from collections import Counter
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.tournaments import points
from games.tournaments.formats import arena, round_robin
from games.tournaments.formats.base import Candidate, Field


@st.composite
def fields(draw, *, blocks=True, all_here=False, waits=(0, 5, arena.PATIENCE, 99)):
    ids = range(draw(st.integers(0, 12)))
    met = draw(st.permutations(range(len(ids) + 2)))
    last = {one: other for pair in zip(met[::2], met[1::2], strict=False) for one, other in (pair, pair[::-1])}
    free = [
        Candidate(
            one,
            points=draw(st.integers(0, 8)),
            wins=draw(st.integers(0, 2)),
            waited=draw(st.sampled_from(waits)),
            last_opponent=draw(st.sampled_from([last.get(one), None])),
            is_here=all_here or draw(st.booleans()),
        )
        for one in ids
    ]
    apart = draw(st.sets(st.frozensets(st.integers(0, 12), min_size=2, max_size=2))) if blocks else set()
    return Field(free, busy=draw(st.sampled_from([0, 2])), blocks=apart)


def left_out(field, met):
    return [one for one in field.free if not any(one.id in couple for couple in met)]


def have_just_met(one, other):
    return one.last_opponent == other.id or other.last_opponent == one.id


@given(fields())
def test_an_arena_pairs_only_the_free_each_once_and_never_across_a_block(field):
    met = arena.pair(field)
    named = [one for couple in met for one in couple]
    assert len(named) == len(set(named))
    assert set(named) <= {one.id for one in field.free}
    assert not field.blocks & set(map(frozenset, met))


@given(fields())
def test_no_two_who_could_meet_are_left_waiting_without_a_reason(field):
    met = arena.pair(field)
    for one, other in combinations(left_out(field, met), 2):
        if frozenset((one.id, other.id)) not in field.blocks:
            assert have_just_met(one, other) or one.is_here != other.is_here
            assert min(one.waited, other.waited) < arena.PATIENCE
            assert field.busy or met


@given(fields(blocks=False, all_here=True))
def test_nobody_meets_their_last_opponent_while_another_is_free(field):
    met = arena.pair(field)
    if len(field.free) > 2:
        assert len(met) == len(field.free) // 2
        assert not any(have_just_met(field.free[one], field.free[other]) for one, other in met)


@given(fields(blocks=False, all_here=True))
def test_among_strangers_the_longest_wait_gets_the_nearest_in_points(field):
    free = [one._replace(last_opponent=None, waited=one.id) for one in field.free]
    if len(free) > 1:
        chooser, chosen = arena.pair(Field(free))[0]
        assert chooser == free[-1].id
        distances = [abs(one.points - free[-1].points) for one in free[:-1]]
        assert distances[chosen] == min(distances)


def test_two_who_have_just_met_wait_a_little_for_somebody_else():
    two = [Candidate(1, last_opponent=2), Candidate(2, last_opponent=1)]
    assert arena.pair(Field(two, busy=2)) == []
    assert arena.pair(Field([one._replace(waited=arena.PATIENCE) for one in two], busy=2)) == [(1, 2)]
    assert arena.pair(Field(two, busy=0)) == [(1, 2)]


def test_those_who_are_away_meet_each_other():
    assert arena.pair(Field([Candidate(one, is_here=one % 2 == 0) for one in range(4)])) == [(0, 2), (1, 3)]


@pytest.mark.parametrize("count", range(3, 33))
def test_a_round_robin_has_each_pair_once_in_full_rounds_with_seats_alternating(count):
    fixtures = round_robin.fixtures(range(count))
    assert sorted(map(sorted, fixtures)) == [list(couple) for couple in combinations(range(count), 2)]
    for start in range(0, len(fixtures), count // 2):
        assert len({one for couple in fixtures[start : start + count // 2] for one in couple}) == count // 2 * 2
    for one in range(count):
        seats = [couple.index(one) for couple in fixtures if one in couple]
        assert abs(seats.count(0) - seats.count(1)) <= 1
        assert sum(before == after for before, after in pairwise(seats)) <= 1


@given(st.integers(3, 9), st.randoms())
def test_a_round_robin_leaves_no_two_waiting_in_whatever_order_matches_end(count, random):
    to_play, playing, played = round_robin.fixtures(range(count)), [], []
    while to_play or playing:
        free = set(range(count)).difference(*playing)
        candidates = [Candidate(one, is_here=random.random() < 0.7) for one in free]
        for couple in round_robin.pair(Field(candidates, fixtures=to_play)):
            assert free >= set(couple)
            free -= set(couple)
            to_play.remove(couple)
            playing.append(couple)
        assert not any(free >= set(couple) for couple in to_play)
        played.append(playing.pop(random.randrange(len(playing))))
    assert len(set(played)) == count * (count - 1) // 2


def test_a_round_robin_puts_off_the_matches_of_whoever_is_away():
    free = [Candidate(0, is_here=False), Candidate(1), Candidate(2)]
    assert round_robin.pair(Field(free, fixtures=[(0, 1), (1, 2)])) == [(1, 2)]
    assert round_robin.pair(Field(free, fixtures=[(0, 1)])) == [(0, 1)]


@given(st.lists(st.tuples(st.permutations(range(5)), st.sampled_from([0, 1, "drawn", "void"]))))
def test_a_place_is_one_more_than_the_number_who_did_better(results):
    awards, wins, draws = {one: [] for one in range(5)}, Counter(), Counter()
    for (first, second, *_), outcome in results:
        winner = outcome if outcome in (0, 1) else None
        for one, award in zip((first, second), points.award(winner, drawn=outcome == "drawn"), strict=True):
            awards[one].append(award)
        wins.update([] if winner is None else [(first, second)[winner]])
        draws.update([first, second] if outcome == "drawn" else [])
    merit = {one: (2 * wins[one] + draws[one], wins[one]) for one in awards}
    scores = {one: points.total(got) for one, got in awards.items()}
    places = points.places(scores)
    assert {one: score[:2] for one, score in scores.items()} == merit
    assert places == {one: 1 + sum(other > merit[one] for other in merit.values()) for one in merit}
    assert list(places.values()) == sorted(places.values())
