"""Put mutants before both validators."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from fhir_proposals.guide import bundled
from tests.interop.harness.hl7 import Hl7Validator
from tests.interop.mutants.generate import Mutant, mutants
from tests.interop.verdicts import Verdicts, judge

SEED = 1
COUNT = 2500


def compare(
    hl7: Hl7Validator, package: Path, seed: int = SEED, count: int = COUNT
) -> Iterator[tuple[Mutant, Verdicts]]:
    """Each mutant with both verdicts on it."""
    for mutant in islice(mutants(bundled(), seed), count):
        yield mutant, judge(mutant.resource, mutant.profile, hl7, package)
