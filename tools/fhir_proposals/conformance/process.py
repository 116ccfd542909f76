"""Run, and talk in lines to, a command that may hang, crash, flood us or never read."""

import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, Self

from fhir_proposals.conformance.running import NoAnswer
from fhir_proposals.fhir.limits import MAX_BYTES

_GRACE = 1.0


class ShellCommand:
    """A shell command. Leaving the block ends it, and any process that it started.

    By default what it prints goes to standard error, so that standard output holds only a report.
    """

    def __init__(self, command: str, env: Mapping[str, str] | None = None, stdout: int = 2) -> None:
        self._process = subprocess.Popen(
            command,
            shell=True,
            env=env,
            stdin=subprocess.PIPE,
            stdout=stdout,
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def status(self) -> int | None:
        """Its exit status, once it has ended."""
        return self._process.poll()

    def close(self, grace: float = _GRACE) -> None:
        """Ask the command to end, give it a moment to do so, and then kill it."""
        self._ask_to_end()
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(grace)
        finally:
            self._signal(kill=True)
            self._process.wait()

    def _ask_to_end(self) -> None:
        if self._process.stdin:
            self._process.stdin.close()
        self._signal(kill=False)

    def _signal(self, *, kill: bool) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL if kill else signal.SIGTERM)


class LineProcess(ShellCommand):
    """A command that reads lines and writes lines, and ends when its input does."""

    def __init__(self, command: str, env: Mapping[str, str] | None = None) -> None:
        super().__init__(command, env, subprocess.PIPE)
        self._closed = False
        self._outgoing: queue.Queue[bytes | None] = queue.Queue()
        # One line at a time, so that a flood fills the pipe and not our memory.
        self._incoming: queue.Queue[bytes] = queue.Queue(1)
        for work, stream in (
            (self._write, self._process.stdin),
            (self._read, self._process.stdout),
        ):
            threading.Thread(target=work, args=(stream,), daemon=True).start()

    def send(self, line: bytes) -> None:
        """Write a line. This never blocks."""
        self._outgoing.put(line + b"\n")

    def receive(self, timeout: float) -> bytes:
        """The next line. Raises `NoAnswer`."""
        try:
            line = self._incoming.get(timeout=timeout)
        except queue.Empty:
            raise NoAnswer(
                "The implementation did not answer in time.",
                f"Waited {timeout:g} s. Does it flush its output after each line?",
            ) from None
        if not line:
            raise NoAnswer("The implementation ended without answering.")
        return line

    def _ask_to_end(self) -> None:
        self._closed = True
        self._outgoing.put(None)

    def close(self, grace: float = _GRACE) -> None:
        """Close the command's input, give it a moment to end by itself, and then kill it."""
        try:
            super().close(grace)
        finally:
            with suppress(queue.Empty):
                self._incoming.get_nowait()  # The reader may be waiting for room.

    def _write(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            for line in iter(self._outgoing.get, None):
                stream.write(line)
                stream.flush()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while not self._closed:
                line = stream.readline(MAX_BYTES + 1)
                self._incoming.put(line)
                if not line:
                    return
