"""Child processes that talk in lines, and that end when their standard input closes."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any

from tests.interop.harness.installed import ToolError


@dataclass(frozen=True)
class Lines:
    """A conversation with a tool. `log` holds its standard error when we started it."""

    requests: IO[bytes]
    replies: IO[bytes]
    log: IO[bytes] | None = None

    def read(self) -> str:
        """The tool's next line."""
        if line := self.replies.readline():
            return line.decode().strip()
        said = ""
        if self.log:
            self.log.seek(0)
            said = self.log.read().decode(errors="replace")[-4000:]
        raise ToolError(f"The tool ended without answering.\n{said}")

    def ask(self, **request: Any) -> dict[str, Any]:
        """Send one JSON request and return the reply."""
        with suppress(BrokenPipeError):  # read() reports that the tool has ended, and why.
            self.requests.write(json.dumps(request, default=float).encode() + b"\n")
            self.requests.flush()
        reply = json.loads(self.read())
        if "error" in reply:
            raise ToolError(reply["error"])
        return reply


@contextmanager
def running(command: list[str]) -> Iterator[Lines]:
    """Run a command for the length of the block."""
    with tempfile.TemporaryFile() as log:
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)
        try:
            yield Lines(child.stdin, child.stdout, log)
        finally:
            child.kill()
            child.communicate()
