"""`build --serve` in a process of its own."""

import re
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

COMMAND = [sys.executable, "-m", "fhir_proposals", "build"]


@contextmanager
def serving(folder):
    """Run `build --serve`, and give a function that waits for a line of its output."""
    server = subprocess.Popen(
        [*COMMAND, "--serve", "--port", "0"],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )

    def until(pattern):
        said = ""
        for line in server.stdout:
            said += line
            if found := re.search(pattern, line):
                return found
        pytest.fail(f"The server ended without saying {pattern}:\n{said}")

    deadline = threading.Timer(900, server.kill)
    deadline.start()
    try:
        yield until
    finally:
        server.send_signal(signal.SIGINT)
        server.communicate()
        deadline.cancel()
    assert server.returncode == 0
