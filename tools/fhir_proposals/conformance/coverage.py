"""How each requirement of the guide is proved: by cases, by live checks, or only by attestation."""

from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import yaml

from fhir_proposals.conformance.cases import load_cases
from fhir_proposals.conformance.report import Check, Criterion, Report, Statement
from fhir_proposals.fhir.documents import read_bytes
from fhir_proposals.fhir.errors import Refused
from fhir_proposals.guide import Guide, SourceError, bundled, home

ATTESTED = "examples/conformance/attested.yaml"

LIVE_CHECKS = {
    "store": "fhir_proposals.conformance.store",
    "agent": "fhir_proposals.conformance.agent",
}
"""By suite, the module whose `CRITERIA` lists its checks."""


class Uncovered(Refused):
    """The guide and the suite do not match."""


class Coverage(NamedTuple):
    """What stands behind one requirement."""

    cases: tuple[str, ...]
    checks: tuple[str, ...]
    """Each is `suite/id`."""
    attestation: str
    """Why no test proves the requirement, or the rest of it. Empty if tests do."""


def coverage(guide: Guide | None = None, root: Path | None = None) -> dict[str, Coverage]:
    """Each requirement's coverage. Raises `Uncovered` for a requirement or rule that has none."""
    guide, root = guide or bundled(), root or home.root()
    cases, live, attested = load_cases(guide, root), _live_checks(), _attested(root)
    covered = {
        name: Coverage(
            tuple(case.id for case in cases if name in case.requirements),
            tuple(key for key, criterion in live.items() if name in criterion.requirements),
            attested.get(name, ""),
        )
        for name in guide.requirements
    }
    if bare := [name for name, ways in covered.items() if not any(ways)]:
        raise Uncovered(
            f"No case or live check covers the requirement {', '.join(bare)}. Add one, or say why "
            f"there can be none in {ATTESTED}."
        )
    criteria = [*(case.criterion for case in cases), *live.values()]
    cited = {name for each in criteria for name in each.requirements} | attested.keys()
    if unknown := sorted(cited - covered.keys()):
        raise Uncovered(f"The suite cites {', '.join(unknown)}, which the guide does not require.")
    if unbroken := sorted(guide.rules.keys() - {case.expect.get("rule") for case in cases}):
        raise Uncovered(f"No example breaks the rule {', '.join(unbroken)}.")
    return covered


def _live_checks() -> dict[str, Criterion]:
    return {
        f"{suite}/{criterion.id}": criterion
        for suite, module in LIVE_CHECKS.items()
        for criterion in import_module(module).CRITERIA
    }


def _attested(root: Path) -> dict[str, str]:
    try:
        groups = yaml.safe_load(read_bytes(root / ATTESTED))
        return {name: group["reason"] for group in groups for name in group["requirements"]}
    except yaml.YAMLError as error:
        raise SourceError(f"{root / ATTESTED} is not valid YAML: {error}") from None
    except (KeyError, TypeError):
        raise SourceError(f"{root / ATTESTED} is a list of `reason` and `requirements`.") from None


def make_report(
    suite: str,
    target: str,
    checks: Iterable[Check],
    *,
    strict: bool,
    actors: Collection[str],
    verdicts: Mapping[str, str] | None = None,
) -> Report:
    """A report of some checks, which lists what they leave unproved of these actors' duties."""
    guide, results = bundled(), tuple(checks)
    passed = {name for c in results if c.status == "pass" for name in (c.id, f"{suite}/{c.id}")}
    # A live check is skipped where the guide leaves a choice, and then nothing is missing.
    passed |= {f"{suite}/{check.id}" for check in results if check.status == "skip"}
    attestations, not_proved = [], []
    for name, ways in coverage(guide).items():
        requirement = guide.requirements[name]
        if set(requirement.actors).isdisjoint(actors):
            continue
        if ways.attestation:
            attestations.append(Statement(name, requirement.title))
        own = [check for check in ways.checks if check.startswith(f"{suite}/")]
        if not passed.issuperset(own or ways.cases or ways.checks):
            not_proved.append(Statement(name, requirement.title))
    return Report(
        suite,
        target,
        results,
        f"{guide.package_id}#{guide.version}",
        strict,
        datetime.now(UTC).isoformat(timespec="seconds"),
        tuple(attestations),
        tuple(not_proved),
        verdicts or {},
    )
