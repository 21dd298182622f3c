"""A user's program as a child process that answers each line with a line. Nothing that it does can hang the caller."""

import os
import select
import shlex
import signal
import subprocess
import time
from contextlib import suppress
from typing import IO, Self

# Seconds.
PATIENCE = 10
TIME_TO_EXIT = 3
MAX_ANSWER = 65_536
QUOTED = 300


class ProgramFailed(Exception):
    """As text, a sentence for the program's author."""


class Program:
    def __init__(self, command: str) -> None:
        try:
            words = shlex.split(command)
            if not words:
                raise ValueError("The command is empty")
            # In a session of its own, so that what it starts can be ended with it, and Ctrl-C reaches only us.
            self._process = subprocess.Popen(
                words, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except (ValueError, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise ProgramFailed(f"The program {command!r} cannot be started: {reason}.") from None
        assert self._process.stdin
        assert self._process.stdout
        self._input: IO[bytes] = self._process.stdin
        self._output: IO[bytes] = self._process.stdout
        os.set_blocking(self._input.fileno(), False)
        self._sent = self._answer = b""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            self._input.close()
            if not failure:
                self._exit_status()  # It may have something to save.
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._output.close()

    def ask(self, line: bytes) -> bytes:
        """Its answer. Neither line has a newline. Raises ProgramFailed."""
        # An extra line would pass for the next answer, and every later one would be to the wrong question.
        if self._sent and self._can_read(0) and (extra := self._output.read(MAX_ANSWER)):
            self._answer += extra
            raise self.failure("answered with more than one line")
        self._sent, self._answer = line, b""
        deadline = time.monotonic() + PATIENCE
        self._write(line + b"\n", deadline)
        while b"\n" not in self._answer:
            self._read_more(deadline)
        answer, _, extra = self._answer.partition(b"\n")
        if extra:
            raise self.failure("answered with more than one line")
        return answer

    @property
    def last_exchange(self) -> str:
        """The question is whole, so that it can be fed to the program again."""
        answer = repr(self._answer[:QUOTED].decode(errors="replace").removesuffix("\n")) if self._answer else "nothing"
        return f"It answered {answer}{'...' if len(self._answer) > QUOTED else ''} to {self._sent.decode()}"

    def failure(self, what_it_did: str) -> ProgramFailed:
        return ProgramFailed(f"The program {what_it_did}. {self.last_exchange}")

    def _write(self, data: bytes, deadline: float) -> None:
        # If it has gone, reading tells how, and what it said first.
        with suppress(BrokenPipeError):
            while data:
                if not select.select([], [self._input], [], max(deadline - time.monotonic(), 0))[1]:
                    raise self.failure(f"did not read its input for {PATIENCE} s")
                data = data[self._input.write(data) or 0 :]

    def _read_more(self, deadline: float) -> None:
        if len(self._answer) > MAX_ANSWER:
            raise self.failure(f"answered with a line of more than {MAX_ANSWER:,} bytes")
        if not self._can_read(deadline - time.monotonic()):
            raise self.failure(f"was silent for {PATIENCE} s (an answer needs a newline, and must be flushed)")
        if not (more := self._output.read(MAX_ANSWER)):
            if (status := self._exit_status()) is None:
                raise self.failure("closed its output")
            raise self.failure(f"exited with status {status}" if status >= 0 else f"exited on signal {-status}")
        self._answer += more

    def _can_read(self, within: float) -> bool:
        return bool(select.select([self._output], [], [], max(within, 0))[0])

    def _exit_status(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(TIME_TO_EXIT)
        return None
