"""What must hold for every registered game, under every combination of its options."""

import json
from functools import cache
from random import Random

import msgspec
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from games.boards import render
from games.engine import bots, codec, review
from games.engine.cards import deck
from games.engine.events import COMMON_EVENTS, Extended, TookOver, is_optional
from games.engine.game import LEVELS
from games.engine.moves import Resign
from games.engine.record import Record, to_json
from games.engine.scene import legal_moves, scene
from games.engine.state import MatchState, fold
from games.rules import GAMES
from tests.contract.places import cards_on, with_hidden_cards_changed
from tests.support.careless import EVERY_SET_UP, TEMPERS, play_out
from tests.support.records import outcomes, splice
from tests.support.table import Table

NAMES = ("ada", "bob")


def seeded(examples):
    # Shrinking takes minutes, and a smaller number for the dice is no simpler a match.
    return settings(
        phases=[Phase.generate],
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def any_options(game):
    return st.fixed_dictionaries(dict.fromkeys(GAMES[game].defaults, st.booleans()))


def drawn(state, event, viewer):
    seen = scene(state, viewer)
    return render.swaps(seen.regions()), render.cues(seen, [event], NAMES)


def sent(state, event, viewer):
    """Everything that a viewer gets, or that acts for them."""
    game, seen = state.game, scene(state, viewer)
    plans = [] if viewer is None else [bots.next_plan(state, viewer, level, "seed") for level in LEVELS]
    told = game.visibility.redact(event, viewer)
    return seen, game.visibility.api_view(seen.view), legal_moves(seen), told, plans, drawn(state, event, viewer)


@pytest.mark.parametrize(
    ("game", "options"), EVERY_SET_UP, ids=["-".join([game, *filter(on.get, on)]) for game, on in EVERY_SET_UP]
)
@seeded(5)
@given(temper=TEMPERS)
def test_a_match_ends_keeps_its_cards_and_is_its_log(game, options, temper):
    table = play_out(game, options, **temper)
    record = table.record()
    for _, state in record.steps():
        assert state.board is None or sorted(cards_on(state)) == sorted(deck(options["jokers"]))

    stored = json.dumps([codec.entry_to_dict(entry) for entry in table.log])
    entries = [codec.entry_from_dict(table.game, fields) for fields in json.loads(stored)]
    assert fold(MatchState(table.game, options), entries) == table.state

    unseeded = msgspec.structs.replace(record, fairness=None)
    assert outcomes(to_json(record) + to_json(unseeded)) == [record, unseeded]
    reactions = table.review().reactions
    assert all(reaction.ms >= 0 for seat in reactions for reaction in seat)
    assert review.reactions(table.game, options, entries) == reactions


@pytest.mark.parametrize("game", GAMES)
@seeded(15)
@given(data=st.data(), temper=TEMPERS)
def test_hidden_cards_change_nothing_that_a_viewer_is_sent(game, data, temper):
    dice = Random(temper["dice"])
    for entry, state in play_out(game, data.draw(any_options(game)), **temper).record().steps():
        for viewer in (0, 1, None) if state.board and not state.result else ():
            other, event = with_hidden_cards_changed(state, entry.event, viewer, dice)
            assert sent(other, event, viewer) == sent(state, entry.event, viewer)


@cache
def asides(game):
    """Asides of every kind that the game has, from real matches."""
    events = [entry.event for dice in range(30) for entry in play_out(game, {}, dice, careless=0.7).log]
    events += [*Table(game).send(0, Resign()), TookOver(), Extended(0)]
    kinds = [kind for kind in COMMON_EVENTS + GAMES[game].rules.events if is_optional(kind)]
    found = [[codec.event_to_dict(event) for event in events if type(event) is kind] for kind in kinds]
    assert all(found), "the random matches must reach every kind of aside"
    return found


@pytest.mark.parametrize("game", GAMES)
@seeded(15)
@given(data=st.data(), temper=TEMPERS)
def test_a_record_replays_whatever_asides_stand_wherever(game, data, temper):
    table = play_out(game, data.draw(any_options(game)), **temper)
    fields, dice = json.loads(to_json(table.record())), Random(temper["dice"])
    for _ in range(60):
        aside = dice.choice(dice.choice(asides(game)))
        if dice.random() < 0.2:
            aside = {"type": aside["type"], dice.choice(["seat", "cards", "note"]): dice.choice([7, "x", None, [[]]])}
        place = dice.choice([dice.randrange(6), dice.randrange(len(fields["events"]))])
        splice(fields, place, place, aside)

    (record,) = outcomes(fields)
    assert isinstance(record, Record)
    assert outcomes(to_json(record)) == [record]
    for entry, state in record.steps():
        assert not (entry.event.moves_cards and state.phase == "paused")
        for viewer in (0, 1, "all"):
            drawn(state, entry.event, viewer)
    assert (cards_on(state), state.result) == (cards_on(table.state), table.state.result)
    record.review()
