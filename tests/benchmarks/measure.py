"""Timing calls and whole processes, and the rows that benchmarks report."""

import json
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

COMMAND = str(Path(sysconfig.get_path("scripts"), "fhir-proposals"))

# A child's peak memory starts at its parent's, so a small process stands between us and it.
_LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
seconds = time.perf_counter() - start
print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024]))
"""


@dataclass(frozen=True)
class Row:
    """One result. `target` is the least that the peer's time divided by ours should be."""

    work: str
    ours_seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    target: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Usage:
    """What a process took: wall time, and the peak memory of the largest process in its tree."""

    seconds: float
    megabytes: float


def median_seconds(work: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    """The median wall time of `work` over the inputs."""
    times = []
    for value in inputs:
        start = time.perf_counter()
        work(value)
        times.append(time.perf_counter() - start)
    return median(times)


def median_process(command: Sequence[object], runs: int, stdin: bytes = b"") -> Usage:
    """The median time and memory of a command, which must succeed."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    results = []
    for _ in range(runs):
        done = subprocess.run(launch, input=stdin, capture_output=True)
        if done.returncode:
            raise RuntimeError(done.stderr.decode(errors="replace"))
        results.append(json.loads(done.stdout))
    return Usage(*map(median, zip(*results, strict=True)))
