"""Validation beside Medplum's validator (plain R4) and HL7's (with our profile)."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from fhir_proposals.fhir.documents import read_resource
from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.guide import bundled, load
from fhir_proposals.proposal.validation import Checker
from fhir_proposals.publish.package import package_bytes
from tests.benchmarks.bench_fhirpath import official_sample
from tests.benchmarks.measure import COMMAND, Row, median_process, median_seconds
from tests.benchmarks.proposals import varied_proposal
from tests.conftest import EXAMPLES
from tests.interop.harness import installed
from tests.interop.harness.hl7 import Hl7Validator, hl7_command, validation_request
from tests.interop.harness.node import medplum_validator
from tests.interop.harness.process import running

PROFILES = [bundled().url("ChangeProposalBundle")]
MEDPLUM, HL7 = "Medplum", "HL7's validator"

# Entries: how many proposals warm each validator up, and how many others are then timed.
WARM_RUNS = {4: (1000, 300), 500: (10, 9)}


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        package = scratch / "package.tgz"
        package.write_bytes(package_bytes(load()))
        yield from warm(package)
        yield from other_inputs()
        yield from growth()
        yield from whole_process(scratch, package)
        yield from ndjson(scratch)


def fast_hl7() -> list[str]:
    """With the JVM's default options and the engine's cache, which the tests do without."""
    return [*hl7_command(jvm_options=()), "--cache"]


def texts(entries: int, count: int) -> list[bytes]:
    return [dumps(varied_proposal(entries, seed)).encode() for seed in range(count)]


def warm(package: Path) -> Iterator[Row]:
    """Each peer is timed inside its own process, on input in the form that it takes.

    HL7's time includes making an InstanceValidator, as its engine does for each resource.
    """
    checker = Checker()
    with medplum_validator() as medplum, running(fast_hl7()) as lines:
        hl7 = Hl7Validator(lines)

        def time_medplum(text):
            issues, seconds = medplum.validate(loads(text))
            assert not [issue for issue in issues if issue["severity"] == "error"], issues
            return seconds

        def time_hl7(text):
            judgement = hl7.validate(text, PROFILES, [package])
            assert judgement.valid, judgement.errors
            return judgement.seconds

        for entries, (warm_up, timed) in WARM_RUNS.items():
            work = f"Validate {entries} entries, warm"
            inputs = texts(entries, warm_up + 2 * timed)
            early, first, second = inputs[:warm_up], inputs[warm_up:-timed], inputs[-timed:]
            assert all(checker.check_text(text, "", PROFILES).valid for text in early)

            ours = median_seconds(lambda r: checker.check(r, PROFILES), list(map(loads, first)))
            theirs = median(list(map(time_medplum, early + first))[warm_up:])
            yield Row(work, ours, MEDPLUM, theirs, 2, "from parsed JSON")

            ours = median_seconds(lambda text: checker.check_text(text, "", PROFILES), second)
            theirs = median(list(map(time_hl7, early + second))[warm_up:])
            yield Row(work, ours, HL7, theirs, 30, "from bytes")


def other_inputs() -> Iterator[Row]:
    """Inputs that no generator made. Each is timed in the last of several rounds over them all."""
    checker, proposals = Checker(), sorted((EXAMPLES / "proposals").glob("*.json"))
    collections = [
        ("the guide's example proposals", list(map(read_resource, proposals)), PROFILES, 150),
        ("an official example of each type", official_sample(), ["core"], 10),
    ]
    with medplum_validator() as medplum:
        for name, resources, profiles, rounds in collections:
            for _ in range(rounds):
                ours = median_seconds(partial(checker.check, profiles=profiles), resources)
                theirs = median(medplum.validate(resource)[1] for resource in resources)
            yield Row(f"Validate {name}, warm", ours, MEDPLUM, theirs, note="from parsed JSON")


def growth() -> Iterator[Row]:
    checker = Checker()
    small, large = (
        median_seconds(lambda text: checker.check_text(text, "", PROFILES), texts(entries, 5))
        for entries in (500, 5000)
    )
    yield Row("Validate 5,000 entries, warm", large, note=f"{large / small:.1f} times 500 entries")


def whole_process(scratch: Path, package: Path) -> Iterator[Row]:
    file = scratch / "proposal.json"
    file.write_text(dumps(varied_proposal(4, seed=-1), indent=2))
    ours = median_process([COMMAND, "validate", file], runs=15)
    peers = [
        (MEDPLUM, installed.node("medplum-validator.js"), {"content": file.read_text()}, 9, 4),
        (HL7, fast_hl7(), validation_request(file, PROFILES, [package]), 3, 50),
    ]
    for peer, command, request, runs, target in peers:
        theirs = median_process(command, runs, json.dumps(request).encode() + b"\n")
        note = f"{ours.megabytes:.0f} MB against {theirs.megabytes:.0f} MB"
        yield Row("`validate`, whole process", ours.seconds, peer, theirs.seconds, target, note)


def ndjson(scratch: Path) -> Iterator[Row]:
    lines = texts(4, 10_000)
    for count in (1_000, 10_000):
        file = scratch / f"{count}.ndjson"
        file.write_bytes(b"\n".join(lines[:count]))
        ours = median_process([COMMAND, "validate", file], runs=3)
        note = f"{ours.megabytes:.0f} MB in the largest process"
        yield Row(f"`validate`, {count:,} proposals as NDJSON", ours.seconds, note=note)
