"""Warm validation of much data, timed on records that neither process has seen."""

import os
import tarfile
import tempfile
import time
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from statistics import mean, median

from fhir_proposals.guide import load
from fhir_proposals.proposal.validation import Checker
from fhir_proposals.publish.package import package_bytes
from tests.benchmarks.bench_validate import HL7, MEDPLUM, PROFILES, fast_hl7, texts
from tests.benchmarks.measure import Row, median_seconds
from tests.interop.harness import installed
from tests.interop.harness.hl7 import Hl7Validator
from tests.interop.harness.node import medplum_validator
from tests.interop.harness.process import running

WARM_UP_ROUNDS = 5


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


def beside_medplum(
    early: list[bytes], timed: list[bytes], profiles: list[str]
) -> tuple[list[float], list[float]]:
    """Our seconds and Medplum's for each timed record, after the same warm-up.

    Each side takes its records in one go, since a pause between two would cool its caches.
    """
    checker, ours = Checker(), []
    contents = early * WARM_UP_ROUNDS + timed
    for content in contents:
        start = time.perf_counter()
        checker.check_text(content, "", profiles)
        ours.append(time.perf_counter() - start)
    with medplum_validator() as medplum:
        theirs = medplum.seconds_from_bytes(contents)
    return ours[-len(timed) :], theirs[-len(timed) :]


def bulk_export() -> Row:
    """Every other record warms both up, and the rest are timed."""
    lines = export_lines()
    ours, theirs = beside_medplum(lines[::2], lines[1::2], [])
    work, note = "Validate a record of Synthea's bulk export", f"from bytes, mean of {len(ours):,}"
    return Row(work, mean(ours), MEDPLUM, mean(theirs), 3, note)


def example_halves() -> tuple[list[bytes], list[bytes]]:
    """Two halves of the first 40 examples of each type that are under 30 kB."""
    files = sorted(installed.official_examples().glob("[A-Z]*.json"))
    small = (file for file in files if file.stat().st_size < 30_000)
    kinds = [list(group)[:40] for _, group in groupby(small, lambda f: f.name.partition("-")[0])]
    early, timed = (
        [file.read_bytes() for group in kinds for file in group[half::2]] for half in (0, 1)
    )
    return early, timed


def official_examples() -> Iterator[Row]:
    """Unseen examples also pay for the elements and code systems that they are first to need."""
    early, timed = example_halves()
    for name, seen in [("an unseen official example", early), ("the same example again", timed)]:
        ours, theirs = beside_medplum(seen, timed, ["core"])
        for average in (median, mean):
            note = f"from bytes, {average.__name__} of {len(timed)}"
            yield Row(f"Validate {name}", average(ours), MEDPLUM, average(theirs), 2.5, note)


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
