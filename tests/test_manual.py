"""Run the commands and snippets of each page of the manual, in order, as a reader would.

`sh` and `python` blocks run. A comment on the line before a block changes that: `<!-- exits 1 -->`
or `<!-- not run: reason -->`. A block that ends in `&` starts a server, which lives until the page
ends.
"""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import textwrap
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from tests.conftest import EXAMPLES, ROOT

BLOCK = re.compile(
    r"(?:^ *<!-- (?P<note>[^\n]*?) -->\n+)?"
    r"^(?P<margin> *)```(?P<language>\w*)[^\n]*\n(?P<code>.*?)^(?P=margin)```",
    re.MULTILINE | re.DOTALL,
)


def blocks(page):
    for match in BLOCK.finditer(page):
        note = match["note"] or ""
        if match["language"] in ("sh", "python") and not note.startswith("not run:"):
            status = int(note.split()[1]) if note.startswith("exits ") else 0
            yield match["language"], textwrap.dedent(match["code"]).strip(), status


PAGES = [
    p for p in sorted((ROOT / "site/manual").glob("*.md")) if any(blocks(p.read_text("utf-8")))
]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def start_server(code, port, stack):
    server = subprocess.Popen(
        ["bash", "-ec", code], start_new_session=True, stdin=subprocess.DEVNULL
    )
    stack.callback(server.wait)
    stack.callback(os.killpg, server.pid, signal.SIGTERM)
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    pytest.fail(f"The server did not start: {code}")


def run_shell(code, status, monkeypatch, saved):
    script = f"set -aeo pipefail; trap 'env -0 > \"{saved}\"' EXIT\n{code}"
    done = subprocess.run(
        ["bash", "-c", script],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == status, f"{code}\n{done.stdout}\n{done.stderr}"
    assert "Traceback" not in done.stderr, done.stderr
    after = dict(pair.split("=", 1) for pair in saved.read_text().split("\0") if pair)
    for name in os.environ.keys() - after.keys():
        monkeypatch.delenv(name)
    for name, value in after.items():
        monkeypatch.setenv(name, value)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_commands_and_snippets_of_the_manual_work(page, tmp_path, monkeypatch):
    folder = tmp_path / "reader"
    shutil.copytree(EXAMPLES, folder / "examples")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    port, names = free_port(), {"__name__": "__manual__"}
    with ExitStack() as stack:
        for language, code, status in blocks(page.read_text("utf-8").replace("8080", str(port))):
            if language == "python":
                exec(compile(code, page.name, "exec"), names)
            elif code.endswith("&"):
                start_server(code.removesuffix("&"), port, stack)
            else:
                run_shell(code, status, monkeypatch, tmp_path / "environment")
