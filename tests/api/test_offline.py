"""`cardgames simulate --program`, with real child processes."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from games.api import program as child
from games.engine.record import from_dict
from games.engine.scene import legal_moves, scene
from games.engine.verify import verify
from games.rules import GAMES, find_game
from tests.support.docs import documented
from tests.support.server import ROOT

# Keeps what it is told in the file `told`, and answers with the value of an expression.
SCRIPT = """
import json, sys
with open("told", "a") as told:
    for line in sys.stdin:
        told.write(line)
        state = json.loads(line)
        first = state["legal"][0]
        print(json.dumps(first if state["phase"] == "waiting" and READY else eval(ANSWER)), flush=True)
"""


def answering(expression, ready=True):
    return shlex.join([sys.executable, "-S", "-c", f"ANSWER, READY = {expression!r}, {ready}{SCRIPT}"])


def shell(script):
    return shlex.join(["sh", "-c", script])


def told():
    return [json.loads(line) for line in Path("told").read_text().splitlines()]


def events(record, kind, **fields):
    return [event for event in record["events"] if event["type"] == kind and fields.items() <= event.items()]


@pytest.fixture
def play(cardgames):
    """The records of a run that succeeds, each verified, and its warnings."""

    def play(game, program, *more, bots="program,medium", count=1):
        status, lines, warnings = cardgames(
            "simulate", game, "--bots", bots, "--program", program, "--seed", "7", "--count", str(count), *more
        )
        records = [json.loads(line) for line in lines]
        assert (status, len(records)) == (0, count), warnings
        for record in records:
            verify(from_dict(record, find_game))
        return records, warnings

    return play


@pytest.fixture
def failure(cardgames):
    def failure(program, bots="program,medium"):
        status, lines, (message,) = cardgames("simulate", "dash", "--bots", bots, "--program", program)
        assert (status, lines) == (1, [])
        return message

    return failure


@pytest.mark.parametrize("bots", ["program,medium", "easy,program", "program,program"])
@pytest.mark.parametrize("game", GAMES)
def test_it_plays_either_seat_or_both_on_the_bot_apis_states(play, game, bots):
    records, warnings = play(game, answering("first"), bots=bots, count=3)
    assert warnings == []
    assert play(game, answering("first"), bots=bots, count=3)[0] == records
    for record in records:
        assert [player["name"] for player in record["players"]] == bots.split(",")
        assert not any(event.get("auto") for event in record["events"])
    states = {
        (record["fairness"]["commitment"], entry.seq): state
        for record in records
        for entry, state in from_dict(record, find_game).steps()
    }
    assert {shown["seat"] for shown in told()} == {n for n, name in enumerate(bots.split(",")) if name == "program"}
    for shown in told():
        seen = scene(states[shown["match"]["commitment"], shown["seq"]], shown["seat"])
        assert list(shown) == ["type", "seq", "seat", "match", "phase", "view", "legal", "result", "due_in"]
        assert len(shown["legal"]) == len(legal_moves(seen)) > 0
        assert shown["view"] == (seen.view and json.loads(json.dumps(seen.game.visibility.api_view(seen.view))))


@pytest.mark.parametrize("game", GAMES)
def test_the_bot_in_the_docs_plays_offline_as_the_docs_say(cardgames, game):
    Path("bot.py").write_text(documented("bot-api.md", "python"))
    command = documented("bot-api.md", "sh offline").partition(">")[0].replace("python", shlex.quote(sys.executable))
    arguments = [*shlex.split(command.replace("dash", game, 1))[1:], "--count", "5"]
    status, lines, warnings = cardgames(*arguments)
    assert (status, len(lines), warnings) == (0, 5, [])
    assert cardgames(*arguments)[1] == lines
    for line in lines:
        assert verify(from_dict(json.loads(line), find_game)).entries[-1].event.reason not in ("timeout", "abandoned")
        assert '"auto"' not in line


@pytest.mark.parametrize(
    ("move", "takes"), [("first", 500), ("first | {'after': 0}", 0), ("first | {'after': 7.6}", 8)]
)
def test_a_move_takes_its_time(play, move, takes):
    (record,), _ = play("dash", answering(move))
    assert events(record, "strip_set", seat=0)[0]["at"] - events(record, "dealt")[0]["at"] == takes


def test_it_is_asked_again_when_the_state_changes_sooner(play):
    (record,), _ = play("dash", answering("first | {'after': 9000}"))
    theirs, ours = events(record, "strip_set")
    assert (ours["seat"], ours["at"] - theirs["at"]) == (0, 9000)
    dealt = events(record, "dealt")[0]
    assert [(shown["seq"], shown["due_in"]) for shown in told() if shown["phase"] == "setup"] == [
        (dealt["seq"], 120_000),
        (theirs["seq"], 120_000 - (theirs["at"] - dealt["at"])),
    ]


def test_neither_seat_wins_every_tie(play):
    records, _ = play("speed", answering("first"), bots="program,program", count=20)
    assert {event["seat"] for record in records for event in events(record, "beaten")} == {0, 1}


@pytest.mark.parametrize("answer", ["None", "first | {'after': 1e300}"])
@pytest.mark.parametrize("timed", ["true", "false"])
@pytest.mark.parametrize("game", GAMES)
def test_one_that_never_moves_is_left_to_the_clocks(play, game, timed, answer):
    (record,), _ = play(game, answering(answer), "--option", f"timed={timed}", bots="program,program")
    assert record["events"][-1]["reason"] in ("abandoned", "timeout")
    assert len({(shown["seq"], shown["seat"]) for shown in told()}) == len(told())


def test_its_nonce_goes_into_the_deal_and_it_may_resign(play):
    (plain,), _ = play("dash", answering("{'type': 'resign'}"))
    (mixed,), _ = play("dash", answering("first | {'nonce': '9f2c'} if 'nonce' in first else first", ready=False))
    assert events(plain, "ended", winner=1, reason="resigned")
    assert events(mixed, "ready", seat=0, nonce="9f2c")
    assert events(plain, "dealt")[0]["hands"] != events(mixed, "dealt")[0]["hands"]


def test_a_refusal_is_explained_once_and_counted_and_the_match_goes_on(play):
    move = "{'type': 'set_strip', 'cards': [], 'after': 5000} if first['type'] == 'set_strip' else first"
    records, (why, total) = play("dash", answering(move), count=3)
    assert 'illegal: A strip takes ten different cards. It answered \'{"type": "set_strip"' in why
    assert total.endswith("3 in all refused as illegal: A strip takes ten different cards.")
    assert all(events(record, "strip_set", seat=0, auto=True) for record in records)


def test_a_misplay_is_in_the_record_and_cannot_be_repeated_for_ever(play):
    move = "{'type': 'play', 'pile': 0, 'cards': [next(filter(None, state['view']['hand']))], 'after': 0}"
    (record,), warnings = play("speed", answering(move))
    assert events(record, "misplayed", seat=0)
    assert "misplay: That does not fit." in warnings[0] or "misplay: That does not fit." in warnings[1]
    assert len(told()) < len(record["events"])


@pytest.mark.parametrize(
    ("program", "says"),
    [
        (shell("exit 3"), "exited with status 3. It answered nothing"),
        (shell("read state; kill -9 $$"), "exited on signal 9"),
        (shell("read state; printf '{\"ty'"), "exited with status 0. It answered '{\"ty'"),
        (shell("read state; echo hello"), "neither a move nor null: JSON is malformed"),
        (shell(r"read state; printf '\377\033[2J\n'"), r"\x1b[2J"),
        (shell("read state; echo"), "neither a move nor null"),
        ("yes null", "more than one line"),
        ("cat /dev/zero", "a line of more than 65,536 bytes"),
        (answering("{'type': 'draw'}"), "invalid value 'draw' at `type`"),
        (answering("first | {'nonce': 'XYZ'}", ready=False), "0 to 32 of 0-9 and a-f"),
        (answering("{'type': 'edge', 'turn': first['turn'], 'kind': 'target'} if 'turn' in first else first"), "lacks"),
        *((answering(f"first | {{'after': {bad}}}"), "gave an `after`") for bad in ("-1", "'5'", "True", "None")),
        (answering("None", ready=False), "did not say ready in time"),
        (answering("{'type': 'resign'}", ready=False), "never dealt"),
    ],
    ids=lambda text: text[:30] if not text.startswith(sys.executable) else "python",
)
def test_a_faulty_program_ends_the_command_with_the_last_exchange(failure, program, says):
    message, _, state = failure(program, bots="program,program").rpartition(' to {"type":"state"')
    assert says in message
    assert json.loads('{"type":"state"' + state)["legal"]


@pytest.mark.parametrize(
    ("script", "says"),
    [
        ("sleep 600", "was silent for 0.1 s"),
        ("printf null; sleep 600", "was silent"),
        ("exec >&-; sleep 600", "It ans"),
    ],
)
def test_a_program_that_hangs_is_given_up_on(failure, monkeypatch, script, says):
    monkeypatch.setattr(child, "PATIENCE", 0.1)
    monkeypatch.setattr(child, "TIME_TO_EXIT", 0.1)
    assert says in failure(shell(script))


def test_a_program_that_never_reads_cannot_block_the_writing(monkeypatch):
    monkeypatch.setattr(child, "PATIENCE", 0.1)
    with pytest.raises(child.ProgramFailed, match="did not read its input"), child.Program("sleep 600") as program:
        program.ask(b"x" * 2_000_000)


@pytest.mark.parametrize(
    ("program", "says"),
    [("", "is empty"), ("python 'bot.py", "No closing quotation"), ("./nowhere", "No such file"), ("/", "denied")],
)
def test_a_command_that_cannot_be_started_says_why(failure, program, says):
    assert says in failure(program)


def test_the_level_and_the_command_need_each_other(cardgames, failure):
    assert "--program needs a seat" in failure("true", bots="easy,hard")
    assert "needs --program" in cardgames("simulate", "dash", "--bots", "easy,program")[2][0]


@pytest.mark.process
@pytest.mark.parametrize("how", ["finishes", "pipe closes", signal.SIGINT, signal.SIGTERM])
def test_nothing_that_it_started_outlives_the_command(tmp_path, how):
    """The program's own child holds its stderr, which is ours, so that closes only when all of them have gone."""
    program = shell(f"sleep 600 & echo thinking >&2; {answering('first')}; echo saved >&2")
    count = "1" if how == "finishes" else "100000"
    command = [sys.executable, ROOT / "manage.py", "simulate", "speed", "--bots", "program,easy", "--count", count]
    with subprocess.Popen(
        [*command, "--program", program],
        cwd=tmp_path,
        env=os.environ | {"CARDGAMES_DATA_DIR": str(tmp_path / "data")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        assert json.loads(run.stdout.readline())["game"] == "speed"
        if how == "pipe closes":
            run.stdout.close()
        elif how != "finishes":
            run.send_signal(how)
        said = run.communicate(timeout=120)[1].decode().split()
    assert run.returncode == {"finishes": 0, "pipe closes": 1, signal.SIGINT: 130, signal.SIGTERM: 143}[how]
    assert said == ["thinking", "saved"] if how == "finishes" else set(said) <= {"thinking", "saved"}
    assert not (tmp_path / "data").exists()
