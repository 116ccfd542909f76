"""Compare verdicts on mutants: `python -m tests.interop.mutants --seed 2 --count 5000`."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import click

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.guide import load
from fhir_proposals.publish.package import package_bytes
from tests.interop.harness.hl7 import hl7_validator
from tests.interop.mutants.compare import COUNT, SEED, compare


@click.command()
@click.option("--seed", default=SEED, show_default=True)
@click.option("--count", default=COUNT, show_default=True)
@click.option("--keep", type=click.Path(path_type=Path), help="A folder for disputed mutants.")
def main(seed, count, keep):
    """Print each disagreement with HL7's validator, and the tally."""
    tally, disputed = Counter(), 0
    with tempfile.TemporaryDirectory() as scratch, hl7_validator() as hl7:
        package = Path(scratch, "package.tgz")
        package.write_bytes(package_bytes(load()))
        for number, (mutant, verdicts) in enumerate(compare(hl7, package, seed, count)):
            tally[verdicts.outcome] += 1
            if verdicts.agreed:
                continue
            disputed += 1
            click.echo(f"{seed}-{number} {mutant}: {verdicts}")
            if keep:
                keep.mkdir(parents=True, exist_ok=True)
                text = dumps(mutant.resource, indent=2)
                (keep / f"{seed}-{number}.json").write_text(text, encoding="utf-8")
    click.echo(", ".join(f"{number} {outcome}" for outcome, number in tally.most_common()))
    sys.exit(1 if disputed else 0)


main()
