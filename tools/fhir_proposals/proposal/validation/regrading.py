"""Suppress or regrade known messages, as a user's file asks. The guide's own rules always stand."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, cast

from fhir_proposals.fhir.documents import Source
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.issues import Issue, Severity
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import at, text
from fhir_proposals.fhir.spelling import did_you_mean
from fhir_proposals.guide import Guide

_SEVERITIES = ("ignore", "information", "warning", "error")
_KEYS = ("rule", "severity", "path", "message", "reason")
_INDEX = re.compile(r"\[\d+\]")
# Found at a nested resource, but demanded by the element that holds it.
_OF_THE_HOLDER = ("type", "profile", "too-many", "slice-closed")


class Regrading(NamedTuple):
    """One entry of the file: which issues it is about, and what they become."""

    rule: str
    severity: str
    path: str = ""
    """An element, which stands for all that is below it too."""
    message: str = ""
    """Text that the message contains."""
    reason: str = ""

    def covers(self, issue: Issue, element: str) -> bool:
        """Whether it is about an issue. `element` is its path from the nearest resource."""
        paths = (issue.path, _INDEX.sub("", issue.path), element)
        below = (f"{self.path}.", f"{self.path}[")
        is_here = not self.path or any(f"{path}.".startswith(below) for path in paths)
        return issue.rule == self.rule and self.message in issue.message and is_here


def regraded(
    issues: Iterable[Issue],
    regradings: Sequence[Regrading],
    resource: Resource,
    is_ours: Callable[[Resource], bool],
) -> list[Issue]:
    """The issues that remain, each as the first entry that covers it says.

    The guide's profiles also speak through general rules such as `required` and `fixed`. So an
    error stays one in any resource of which `is_ours` says that they govern it.
    """
    rules = {each.rule for each in regradings}
    kept = []
    for issue in issues:
        severity: str = issue.severity
        if issue.rule in rules and severity != "fatal":
            holder, element = _nearest_resource(resource, issue)
            if not (issue.is_error and is_ours(holder)):
                covering = (each.severity for each in regradings if each.covers(issue, element))
                severity = next(covering, severity)
        if severity != "ignore":
            kept.append(issue._replace(severity=cast(Severity, severity)))
    return kept


def _nearest_resource(root: Resource, issue: Issue) -> tuple[Resource, str]:
    """The resource that an issue is in, and the issue's element by its JSON keys from there."""
    holder, value, steps = root, root, [text(root, "resourceType")]
    for depth, step in enumerate(issue.pointer, 1):
        value = at(value, step)
        is_outside = depth == len(issue.pointer) and issue.rule in _OF_THE_HOLDER
        # A stray "resourceType" elsewhere must not take an element out from under the guide.
        is_a_place = step == "resource" or issue.pointer[depth - 2 : depth - 1] == ("contained",)
        if is_a_place and text(value, "resourceType") and not is_outside:
            holder, steps = value, [value["resourceType"]]
        elif isinstance(step, str):
            steps.append(step.removeprefix("_"))
    return holder, ".".join(steps)


def read_regradings(source: Source | Sequence[Regrading], guide: Guide) -> tuple[Regrading, ...]:
    """The entries of a file of messages, unless they are given. Raises `CannotRun`."""
    if isinstance(source, str | os.PathLike):
        entries = _read(source)
    elif isinstance(source, Sequence) and all(isinstance(each, Regrading) for each in source):
        entries = [("messages", each) for each in source if isinstance(each, Regrading)]
    else:
        raise TypeError(f"`messages` is the path of a file, not a {type(source).__name__}.")
    for place, entry in entries:
        if fault := _fault(entry, guide):
            raise CannotRun(f"{place}: {fault}")
    return tuple(entry for _, entry in entries)


def _fault(entry: Regrading, guide: Guide) -> str:
    if not re.fullmatch(r"[\w.:-]+", entry.rule):
        return "Each entry needs one `rule`, as `validate` prints it."
    if entry.severity not in _SEVERITIES:
        return f"`severity` is one of {', '.join(_SEVERITIES)}."
    if entry.path and not re.fullmatch(r"[A-Z][A-Za-z]+(\.[^\s*]*[^\s*.])?", entry.path, re.ASCII):
        return "`path` is an element, such as Patient.contact.gender, with no wildcard."
    ours = guide.rules.get(entry.rule)
    if ours and _SEVERITIES.index(entry.severity) < _SEVERITIES.index(ours.severity):
        return f"{ours.id} is one of the guide's own rules, which cannot be lowered or ignored."
    if entry.rule == "limit":
        return "`limit` says that checking stopped early, which cannot be ignored."
    return ""


def _read(file: Source) -> list[tuple[str, Regrading]]:
    # Imported here, since a run without such a file should not pay for it.
    import yaml

    from fhir_proposals.guide.source import read_settings

    name, root = os.fspath(file), read_settings(file)
    if root is None:
        return []
    if not isinstance(root, yaml.SequenceNode):
        raise CannotRun(f"{name}: This must be a list, with `- rule:` to begin each entry.")
    return [(f"{name}:{node.start_mark.line + 1}", _entry(node, name)) for node in root.value]


def _entry(node: Any, name: str) -> Regrading:
    if node.id != "mapping":
        raise CannotRun(f"{name}:{node.start_mark.line + 1}: An entry has `rule` and `severity`.")
    given: dict[str, str] = {}
    for key, value in node.value:
        place, word = f"{name}:{key.start_mark.line + 1}", str(key.value)
        if word not in _KEYS:
            advice = did_you_mean(word, _KEYS) or f"The keys are {', '.join(_KEYS)}."
            raise CannotRun(f"{place}: An entry has no key `{word[:40]}`. {advice}")
        # An empty `path` or `message` would cover every issue of the rule.
        if word in given or value.id != "scalar" or not value.value.strip():
            raise CannotRun(f"{place}: Give `{word}` once, with one value.")
        given[word] = value.value.strip()
    return Regrading(**{"rule": "", **given, "severity": given.get("severity", "").lower()})
