"""Run a command that serves, as a user would, or an application in this process."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from typing import NamedTuple

import uvicorn


class Served(NamedTuple):
    base: str
    """The FHIR base URL that it printed."""
    pid: int

    @property
    def pages(self):
        return self.base.removesuffix("/fhir")


@contextmanager
def serving(command, *arguments, port=0, log=subprocess.DEVNULL, **environment):
    words = [sys.executable, "-m", "fhir_proposals", command, "--port", port, *arguments]
    with subprocess.Popen(
        list(map(str, words)),
        stdout=subprocess.PIPE,
        stderr=log,
        text=True,
        env=os.environ | environment,
    ) as process:
        try:
            base = process.stdout.readline().strip()
            assert base, f"{command} did not start."
            yield Served(base, process.pid)
        finally:
            process.terminate()


@contextmanager
def in_a_thread(app_at):
    """Serve the application that `app_at` makes for a URL, and give that URL."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = uvicorn.Server(uvicorn.Config(app_at(url), log_config=None))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
