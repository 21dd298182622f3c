"""Files as people really save them, to verified records. However long a file is, little of it is in memory at once."""

import json
import math
import re
from collections.abc import Iterator
from typing import IO, Any

from charset_normalizer import from_bytes

from games.engine.game import FindGame
from games.engine.record import Fault, Record, from_dict
from games.engine.verify import verify

MAX_SIZE = 2_000_000
"""Characters in one record."""
MAX_NESTING = 20
MAX_DAMAGED = 20
"""Finding the next record after broken JSON is slow, so a file gets only so many tries."""
ENCODINGS = ["utf_8", "cp1252", "latin_1"]
WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "latin_1"]

_TOO_DEEP = f"nested more than {MAX_NESTING} deep"
# On one line, or indented. Each is decoded by itself, so that bad bytes elsewhere cannot spoil its names.
_WHOLE_RECORD = re.compile(rb"((?:\A|\n)(?:[^\0\n]{500,}|(?:\xef\xbb\xbf)?\{\r?\n(?:[ \t].*\n){20,}+)\}(?=\r?\n|\Z))")
# Joining files leaves byte-order marks between the records. After one in Windows-1252, a mark reads as three letters.
_GAP = re.compile(r"[\s\ufeffï»¿]*")
_NEXT_RECORD = re.compile(r'[\r\n][\ufeffï»¿]*(?=\{(?!\s*"(?:seq|at|type|name)"))')
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def read(file: IO[bytes], find_game: FindGame) -> Iterator[Record | Fault]:
    """Each record in the file, verified, or why it is refused. There is always at least one."""
    empty = True
    for value in _values(file):
        if isinstance(value, dict) and "account" in value and "format" not in value:
            # The file of "Download your data".
            value = value.get("matches") or value
        listed = isinstance(value, list) and value and all(isinstance(item, dict) for item in value)
        for fields in value if listed else [value]:
            empty = False
            try:
                yield fields if isinstance(fields, Fault) else verify(from_dict(_tidy(fields), find_game))
            except Fault as fault:
                yield fault
    if empty:
        yield Fault("the file is empty")


def _values(file: IO[bytes]) -> Iterator[Any]:
    """The JSON values in the file, with a Fault in place of each that is broken."""
    chunks, decoder = _chunks(file), json.JSONDecoder()
    text, at, lines_before, damaged = "", 0, 0, 0
    while damaged < MAX_DAMAGED:
        while len(text) - (at := _after_gap(text, at)) <= MAX_SIZE and (chunk := next(chunks, None)) is not None:
            lines_before += text.count("\n", 0, at)
            text, at = text[at:] + chunk, 0
        if at == len(text):
            return
        try:
            if text[at] not in "{[":
                raise ValueError  # Or a text that starts with numbers would be refused a word at a time.
            value, end = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            following = _NEXT_RECORD.search(text, at)
            end = following.end() if following else len(text)
            value = _damage(error, text[at:end], lines_before)
            damaged += 1
        if end - at > MAX_SIZE:
            yield Fault(f"longer than {MAX_SIZE:,} characters; the rest of the file was not read")
            return
        yield value
        at = end
    if _after_gap(text, at) < len(text):
        yield Fault(f"{MAX_DAMAGED} records are broken; the rest of the file was not read")


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _chunks(file: IO[bytes]) -> Iterator[str]:
    while data := file.read(MAX_SIZE) + file.readline(MAX_SIZE):
        data += file.read(-len(data) % 4)  # To a whole character of UTF-16 or UTF-32.
        yield "".join(map(_decode, _WHOLE_RECORD.split(data)))


def _decode(data: bytes) -> str:
    # The library drops an encoding at one bad byte, and expects prose: a sample that holds a short name misleads it.
    sample, encodings = (data[:32], WIDE_ENCODINGS) if b"\0" in data[:256] else (data, ENCODINGS)
    guesses = from_bytes(
        sample, steps=1, chunk_size=16, threshold=math.inf, cp_isolation=encodings, preemptive_behaviour=False
    )
    return data.decode(guesses[0].encoding, "replace")


def _damage(error: Exception, text: str, lines_before: int) -> Fault:
    if not text.startswith(("{", "[")):
        return Fault("not a match record: it is no JSON object")
    if text.count("{") > text.count("}") and not isinstance(error, RecursionError):
        return Fault("the record is cut off", len(re.findall(r'"seq"\s*:', text)) or None)
    if isinstance(error, json.JSONDecodeError):
        return Fault(f"broken JSON at line {lines_before + error.lineno}, column {error.colno}: {error.msg}")
    return Fault(_TOO_DEEP if isinstance(error, RecursionError) else "a number is too large")


def _tidy(value: Any, depth: int = 1) -> Any:
    """The value with nothing in it that a database or a page could choke on."""
    if isinstance(value, str):
        return _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", value)
    if isinstance(value, dict | list) and depth > MAX_NESTING:
        raise Fault(_TOO_DEEP)
    if isinstance(value, dict):
        return {_tidy(key): _tidy(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_tidy(item, depth + 1) for item in value]
    if isinstance(value, int | float) and not -(2**63) <= value < 2**63:
        raise Fault("NaN is not JSON" if isinstance(value, float) and math.isnan(value) else "a number is too large")
    return int(value) if isinstance(value, float) and value.is_integer() else value
