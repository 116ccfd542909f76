"""What loading US Core adds to one run of `validate`."""

import os
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from unittest.mock import patch

from fhir_proposals import dumps, read_resource
from fhir_proposals.fhir.packages.cache import cache_folder, unpack
from tests.benchmarks.measure import COMMAND, Row, median_process

MOST = 1.25
INSTALLED = "hl7.fhir.us.core#6.1.0"
EXAMPLES = ("Patient-example.json", "Observation-blood-pressure.json")


def run() -> Iterator[Row]:
    package = Path(os.environ["FHIR_PROPOSALS_CASES"], "real/us-core-6.1.0.tgz")
    with tempfile.TemporaryDirectory() as home:
        with patch.dict(os.environ, HOME=home, XDG_CACHE_HOME=home), tarfile.open(package) as tar:
            files = [Path(home, name) for name in EXAMPLES]
            for file in files:
                file.write_bytes(tar.extractfile(f"package/example/{file.name}").read())
            rows = list(measure(package, files))
        yield from rows


def measure(package: Path, files: list[Path]) -> Iterator[Row]:
    first = median_process([COMMAND, "validate", files[0], "--ig", package], runs=1)
    yield Row("`validate --ig` US Core, the first time", first.seconds, note="unpacks the archive")
    unpack(package, cache_folder() / INSTALLED)
    for file in files:
        # US Core's extensions are errors without it, so the plain run has the same data without.
        plain = file.with_name("plain.json")
        resource = read_resource(file)
        plain.write_text(dumps({k: v for k, v in resource.items() if k != "extension"}, indent=2))
        commands = [[plain], [file, "--ig", package], [file, "--ig", INSTALLED]]
        # In turns, so that a change in the machine's load meets all alike.
        rounds = [
            [median_process([COMMAND, "validate", *words], runs=1).seconds for words in commands]
            for _ in range(21)
        ]
        without, *loaded = map(median, zip(*rounds, strict=True))
        for form, seconds in zip(("an archive", "installed"), loaded, strict=True):
            work = f"`validate --ig` US Core ({form}), {file.stem}, whole process"
            note = f"{seconds / without:.2f} times, of at most {MOST}"
            yield Row(work, seconds, "A plain `validate`", without, 1 / MOST, note)
