"""Warm validation of much data, timed on records that neither process has seen."""

import os
import tarfile
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from statistics import median

from fhir_proposals.fhir.jsonio import loads
from fhir_proposals.guide import load
from fhir_proposals.proposal.validation import Checker
from fhir_proposals.publish.package import package_bytes
from tests.benchmarks.bench_fhirpath import official_sample
from tests.benchmarks.bench_validate import HL7, MEDPLUM, PROFILES, fast_hl7, texts
from tests.benchmarks.measure import Row, median_seconds
from tests.interop.harness import installed
from tests.interop.harness.hl7 import Hl7Validator
from tests.interop.harness.node import medplum_validator
from tests.interop.harness.process import running

WARM_UP_ROUNDS = 10


def run() -> Iterator[Row]:
    yield bulk_export()
    yield from official_examples()
    yield large_proposals()


def export_lines() -> list[bytes]:
    with tarfile.open(
        Path(os.environ["FHIR_PROPOSALS_CASES"], "real", "synthea-bulk.tgz")
    ) as archive:
        files = sorted(name for name in archive.getnames() if name.endswith(".000.ndjson"))
        return [line for name in files for line in archive.extractfile(name).read().splitlines()]


def bulk_export() -> Row:
    """Every other record warms both up, and the rest are timed, parsing included."""
    lines, checker = export_lines(), Checker()
    early, timed = lines[::2], lines[1::2]
    for line in early * 2:
        checker.check_text(line)
    start = time.perf_counter()
    for line in timed:
        checker.check_text(line)
    ours = (time.perf_counter() - start) / len(timed)
    with medplum_validator() as medplum:
        seconds = [medplum.seconds_from_text(line.decode()) for line in early * 2 + timed]
    theirs = sum(seconds[-len(timed) :]) / len(timed)
    note = f"from bytes, mean of {len(timed):,}"
    return Row("Validate a record of Synthea's bulk export", ours, MEDPLUM, theirs, 3, note)


def example_halves() -> tuple[list[dict], list[dict]]:
    """Two halves of the first 40 examples of each type that are under 30 kB."""
    files = sorted(installed.official_examples().glob("[A-Z]*.json"))
    small = (file for file in files if file.stat().st_size < 30_000)
    kinds = [list(group)[:40] for _, group in groupby(small, lambda f: f.name.partition("-")[0])]
    early, timed = (
        [loads(file.read_bytes()) for group in kinds for file in group[half::2]] for half in (0, 1)
    )
    return early, timed


def official_examples() -> Iterator[Row]:
    """Unseen examples also pay for the definitions and code systems that they are first to need."""
    early, timed = example_halves()
    sample, check = official_sample(), partial(Checker().check, profiles=["core"])
    with medplum_validator() as medplum:
        for name, seen, resources in [
            ("an unseen official example", early, timed),
            ("an official example of each type, again", sample, sample),
        ]:
            for resource in seen * WARM_UP_ROUNDS:
                check(resource)
            ours = median_seconds(check, resources)
            seconds = [medplum.validate(each)[1] for each in seen * WARM_UP_ROUNDS + resources]
            theirs = median(seconds[-len(resources) :])
            note = f"from parsed JSON, median of {len(resources)}"
            yield Row(f"Validate {name}", ours, MEDPLUM, theirs, 2.5, note)


def large_proposals() -> Row:
    inputs, checker = texts(500, 19), Checker()
    early, timed = inputs[:10], inputs[10:]
    assert all(checker.check_text(text, "", PROFILES).valid for text in early)
    ours = median_seconds(lambda text: checker.check_text(text, "", PROFILES), timed)
    with tempfile.TemporaryDirectory() as folder, running(fast_hl7()) as lines:
        package = Path(folder, "package.tgz")
        package.write_bytes(package_bytes(load()))
        judgements = [Hl7Validator(lines).validate(text, PROFILES, [package]) for text in inputs]
    assert all(judgement.valid for judgement in judgements)
    theirs = median(judgement.seconds for judgement in judgements[len(early) :])
    return Row("Validate a proposal of 500 entries", ours, HL7, theirs, 35, "from bytes")
