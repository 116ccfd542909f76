"""How each requirement of the guide is proved: by cases, by live checks, or only by attestation."""

from collections import defaultdict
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
from fhir_proposals.guide import Guide, SourceError, home

ATTESTED = "examples/conformance/attested.yaml"
HOST_ACTORS = ("review-host", "executor")

LIVE_CHECKS = {
    "store": "fhir_proposals.conformance.store",
    "agent": "fhir_proposals.conformance.agent",
    "host": "fhir_proposals.conformance.host",
}
"""By suite, the module whose `CRITERIA` lists its checks."""

_PROVED_BY_CASES = {"patch-1", "patch-2", "version-1", "safety-4", "drift-2"}
"""These only define a function. Any other that has live checks takes more than its cases."""


class Coverage(NamedTuple):
    """What stands behind one requirement."""

    cases: tuple[str, ...]
    checks: tuple[str, ...]
    """Each is `suite/id`."""
    attestation: str
    """Why no test proves the requirement, or the rest of it. Empty if tests do."""
    attested: tuple[str, ...]
    """The words of its sentence that are left to attest, which may be all of them."""


class _Attestation(NamedTuple):
    reason: str
    words: str
    """Empty for the whole sentence."""
    actors: Collection[str]
    """Empty for every actor of the requirement."""


def coverage(
    guide: Guide, root: Path | None = None, actors: Collection[str] = ()
) -> dict[str, Coverage]:
    """Each requirement's coverage. Raises `Refused` for a requirement or rule that has none.

    With `actors`, what only other actors have to attest is left out.
    """
    root = root or home.root()
    cases, live, attested = load_cases(guide, root), _live_checks(), _attested(root)

    def left_to_attest(name: str) -> tuple[str, tuple[str, ...]]:
        sentence, listed = guide.requirements[name].sentence, attested.get(name, [])
        if misquoted := [each.words for each in listed if each.words not in sentence]:
            raise Refused(f"{ATTESTED} quotes {misquoted[0]!r}, which {name} does not say.")
        own = [a for a in listed if not (actors and a.actors) or set(a.actors) & set(actors)]
        reasons = " ".join(dict.fromkeys(each.reason for each in own))
        return reasons, tuple(dict.fromkeys(each.words or sentence for each in own))

    covered = {
        name: Coverage(
            tuple(case.id for case in cases if name in case.requirements),
            tuple(key for key, criterion in live.items() if name in criterion.requirements),
            *left_to_attest(name),
        )
        for name in guide.requirements
    }
    if bare := [name for name, ways in covered.items() if not any(ways) and name not in attested]:
        raise Refused(
            f"No case or live check covers the requirement {', '.join(bare)}. Add one, or say why "
            f"there can be none in {ATTESTED}."
        )
    criteria = [*(case.criterion for case in cases), *live.values()]
    cited = {name for each in criteria for name in each.requirements} | attested.keys()
    if unknown := sorted(cited - covered.keys()):
        raise Refused(f"The suite cites {', '.join(unknown)}, which the guide does not require.")
    if unbroken := sorted(guide.rules.keys() - {case.expect.get("rule") for case in cases}):
        raise Refused(f"No example breaks the rule {', '.join(unbroken)}.")
    return covered


def _live_checks() -> dict[str, Criterion]:
    return {
        f"{suite}/{criterion.id}": criterion
        for suite, module in LIVE_CHECKS.items()
        for criterion in import_module(module).CRITERIA
    }


def _attested(root: Path) -> dict[str, list[_Attestation]]:
    attested = defaultdict(list)
    try:
        for group in yaml.safe_load(read_bytes(root / ATTESTED)):
            whole = ((name, "") for name in group.get("requirements", ()))
            for name, words in (*whole, *group.get("clauses", {}).items()):
                attested[name].append(_Attestation(group["reason"], words, group.get("actors", ())))
    except yaml.YAMLError as error:
        raise SourceError(f"{root / ATTESTED} is not valid YAML: {error}") from None
    except (AttributeError, KeyError, TypeError):
        shape = "a list of `reason`, with `requirements` or `clauses`"
        raise SourceError(f"{root / ATTESTED} is {shape}.") from None
    return attested


def host_shalls(guide: Guide, covered: Mapping[str, Coverage]) -> tuple[int, int]:
    """How many SHALLs of the Review host and Executor `conform host` tests, and of how many.

    `covered` is the coverage for `HOST_ACTORS`.
    """
    tested = total = 0
    for name, ways in covered.items():
        requirement = guide.requirements[name]
        if not set(requirement.actors).isdisjoint(HOST_ACTORS):
            shalls = requirement.sentence.count("SHALL")
            total += shalls
            if any(check.startswith("host/") for check in ways.checks):
                tested += max(shalls - " ".join(ways.attested).count("SHALL"), 0)
    return tested, total


def make_report(
    guide: Guide,
    suite: str,
    target: str,
    checks: Iterable[Check],
    *,
    strict: bool,
    actors: Collection[str],
    verdicts: Mapping[str, str] | None = None,
    levels: Collection[str] | None = None,
    excused: Collection[str] | None = None,
) -> Report:
    """A report of some checks, which lists what they leave unproved of these actors' duties.

    `levels` narrows those duties. `excused` names the live checks whose absence leaves nothing
    unproved. By default those are the skipped ones, since the guide left a choice there.
    """
    results = tuple(checks)
    if excused is None:
        excused = [check.id for check in results if check.status == "skip"]
    passed = {name for c in results if c.status == "pass" for name in (c.id, f"{suite}/{c.id}")}
    passed |= {f"{suite}/{name}" for name in excused}
    attestations, not_proved = [], []
    for name, ways in coverage(guide, actors=actors).items():
        requirement = guide.requirements[name]
        beyond = levels is not None and requirement.level not in levels
        if beyond or set(requirement.actors).isdisjoint(actors):
            continue
        if ways.attestation:
            attestations.append(Statement(name, requirement.title))
        own = [check for check in ways.checks if check.startswith(f"{suite}/")]
        others = () if name in _PROVED_BY_CASES else ways.checks
        if not passed.issuperset(own or (*ways.cases, *others)):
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
