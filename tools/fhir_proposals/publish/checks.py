"""Hold the guide to its own rules: every example and every generated artifact is validated."""

import re
from collections.abc import Container, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from fhir_proposals.fhir.documents import SUFFIXES, parse
from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.guide import Example, Guide, SourceError
from fhir_proposals.proposal.examples import read_examples
from fhir_proposals.proposal.validation import CORE, Checker, Verdict, pairs
from fhir_proposals.proposal.validation.text import format_issue
from fhir_proposals.publish.archives import files_under

_EARLIER_VERSION = re.compile(r"(chart/.+)\.v\d+\.json")


class Checked(NamedTuple):
    """An example as it is published, with what the validator said of it."""

    example: Example
    resource: Resource
    text: str
    verdict: Verdict

    @property
    def shown(self) -> list[Issue]:
        """The issues under the rule that the example was written to break."""
        return [issue for issue in self.verdict.issues if issue.rule == self.example.breaks]


def check_examples(guide: Guide, source: Path) -> dict[str, Checked]:
    """Validate every example, by path. Raises `Refused` unless each is what it claims to be."""
    for example in guide.examples:
        if not (source / "examples" / example.path).is_file():
            need = f", which must break {example.breaks}" if example.breaks else ""
            where = _declared_at(example, source / "ig")
            raise SourceError(f"{where}: There is no file examples/{example.path}{need}.")
    checker = Checker(guide)
    resources = read_examples(guide, source)
    checked = {}
    for example in guide.examples:
        resource = resources[example.path]
        text = dumps(resource, indent=2) + "\n"
        profiles = [example.profile or CORE]
        verdict = checker.check_text(text, f"examples/{example.path}", profiles)
        checked[example.path] = Checked(example, resource, text, verdict)
    checked |= dict(_beside_their_proposals(checked, checker))
    faults = [fault for item in checked.values() for fault in _faults(item, guide)]
    if faults := [*faults, *_unlisted_faults(source / "examples", checked, checker)]:
        raise Refused("\n".join(["Some examples are not what the guide says they are.", *faults]))
    return checked


def _declared_at(example: Example, folder: Path) -> str:
    """The file and line of the rule that asks for an example, or of its entry in the list."""
    key = f"{example.breaks or example.path}:".encode()
    places = (
        f"{file}:{number}"
        for file in sorted(folder.rglob("[!.]*.yaml"))
        for number, line in enumerate(file.read_bytes().splitlines(), 1)
        if line.lstrip().startswith(key)
    )
    return next(places, str(folder))


def _beside_their_proposals(
    checked: Mapping[str, Checked], checker: Checker
) -> Iterator[tuple[str, Checked]]:
    """The review records, with the issues that show only beside their proposals."""
    guide = checker.guide
    kinds = {path: checker.kinds(item.verdict.profiles) for path, item in checked.items()}
    stored = [
        facts
        for path, item in checked.items()
        if not item.example.breaks and (facts := pairs.facts_of(item.resource, kinds[path], guide))
    ]
    for path, item in checked.items():
        claims = list(pairs.claims_of(item.resource, kinds[path], guide))
        if claims and (item.example.given or not item.example.breaks):
            proposals = [facts for facts in stored if facts.reference == claims[0].reference]
            found = parse(item.text).located(pairs.judge(claims, proposals, guide))
            verdict = item.verdict._replace(issues=(*item.verdict.issues, *found))
            yield path, item._replace(verdict=verdict)


def _faults(item: Checked, guide: Guide) -> Iterator[str]:
    name, breaks = item.verdict.name, item.example.breaks
    if breaks and not item.shown:
        yield f"{name}: It should break {breaks}, and does not."
    for issue in item.verdict.issues:
        # An example that is meant to be copied heeds the guide's warnings too.
        matters = issue.is_error or (not breaks and issue.rule in guide.rules)
        if matters and issue.rule != breaks:
            yield format_issue(issue, name)


def _unlisted_faults(folder: Path, listed: Container[str], checker: Checker) -> Iterator[str]:
    """The whole folder is published, so a stray resource in it could be a real patient's."""
    guide = checker.guide
    for path, data in files_under(folder).items():
        if path in listed or not path.lower().endswith(SUFFIXES):
            continue
        moved = data.replace(guide.written_canonical.encode(), guide.canonical.encode())
        verdict = checker.check_text(moved, f"examples/{path}", [CORE])
        version = _EARLIER_VERSION.fullmatch(path)
        # Those for neighbouring guides need other packages, so they stay out of ours.
        if path.startswith("neighbours/") or (version and f"{version[1]}.json" in listed):
            yield from (format_issue(i, verdict.name) for i in verdict.issues if i.is_error)
        elif all(issue.rule != "not-a-resource" for issue in verdict.issues):
            yield f"{verdict.name}: List this file in ig/examples.yaml, or move it away."


def check_artifacts(guide: Guide) -> list[Verdict]:
    """Validate the generated resources against R4. Raises `Refused` if one is invalid."""
    checker = Checker(guide)
    verdicts = [
        checker.check(resource, [CORE])._replace(
            name=f"{resource['resourceType']}/{resource['id']}"
        )
        for resource in guide.resources
    ]
    if faults := [format_issue(i, v.name) for v in verdicts for i in v.issues if i.is_error]:
        raise Refused("\n".join(["Some generated artifacts are not valid R4.", *faults]))
    return verdicts
