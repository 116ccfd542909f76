"""Generating the artifacts, and the whole build, beside SUSHI on the same guide."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from fhir_proposals.guide import load
from fhir_proposals.publish.fsh import write_project
from tests.benchmarks.measure import COMMAND, Row, median_process
from tests.interop.harness.sushi import run_sushi

RUNS = 3

# From ig/ to the package on disk: every artifact, with the snapshots that SUSHI leaves out.
GENERATE = """
import pathlib, sys
from fhir_proposals.guide import load
from fhir_proposals.publish.package import package_bytes
pathlib.Path(sys.argv[1]).write_bytes(package_bytes(load()))
"""


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_project(load(), scratch / "project")
        compiled = [run_sushi(scratch / "project", scratch / f"sushi-{n}") for n in range(RUNS)]
        assert not any(result.errors for result in compiled), compiled[0].log
        sushi = median(result.seconds for result in compiled)

        generate = median_process([sys.executable, "-c", GENERATE, scratch / "package.tgz"], RUNS)
        yield Row("Generate all artifacts, whole process", generate.seconds, "SUSHI", sushi, 3)

        # A new folder each time, so that no run gains from the one before.
        build = median(
            median_process([COMMAND, "build", "--out", scratch / f"site-{n}"], runs=1).seconds
            for n in range(RUNS)
        )
        yield Row("`build`, site included", build, "SUSHI, artifacts only", sushi, 1 / 4)
