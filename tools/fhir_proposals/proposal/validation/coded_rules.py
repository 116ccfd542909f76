"""The guide's rules on one resource that no invariant can state."""

import binascii
import re
from collections.abc import Iterator

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Pointer, Resource, loads
from fhir_proposals.fhir.lookup import at, indexed, indexed_extensions, text
from fhir_proposals.fhir.patch import check_patch
from fhir_proposals.guide import Guide
from fhir_proposals.guide.context import Context
from fhir_proposals.proposal.digest import plan_digest
from fhir_proposals.proposal.validation.core_paths import beyond_core

ENVELOPE_DATA = ("content", 0, "attachment", "data")


def broken(
    guide: Guide, rule_id: str, resource_type: str, pointer: Pointer, message: str = ""
) -> Issue:
    """The issue for one of the guide's rules. `message` replaces the rule's own sentence."""
    rule = guide.rules[rule_id]
    # The guide's rules point only at places where JSON's keys are the elements' names.
    steps = (f"[{s}]" if isinstance(s, int) else f".{s.removeprefix('_')}" for s in pointer)
    path = resource_type + "".join(steps)
    return Issue(
        rule.severity, rule.id, message or rule.sentence, path, pointer, rule.hint, "business-rule"
    )


def inside(issue: Issue, path: str, pointer: Pointer) -> Issue:
    """An issue of a nested resource, as seen from the resource that holds it."""
    _, dot, rest = issue.path.partition(".")
    return issue._replace(path=path + dot + rest, pointer=(*pointer, *issue.pointer))


def proposal_issues(bundle: Resource, context: Context) -> Iterator[Issue]:
    """Type-check each patch against its target, and read each expected value."""
    guide, definitions = context
    entries = list(indexed(bundle, "entry"))
    by_url = {text(entry, "fullUrl"): entry for _, entry in entries}

    def type_of(url: str) -> str:
        return text(by_url.get(url), "resource", "resourceType")

    expected_value = guide.url("entry-expected-value")
    for index, entry in entries:
        method = text(entry, "request", "method")
        if method not in ("PATCH", "DELETE"):
            continue
        target, slash, _ = text(entry, "request", "url").partition("/")
        # The form of the URL is an invariant's concern.
        if slash and target.isalpha() and target not in definitions.resource_types:
            yield broken(guide, "cp-target-type", "Bundle", ("entry", index, "request", "url"))
        if method != "PATCH":
            continue
        patch = at(entry, "resource")
        if target in definitions.resource_types and text(patch, "resourceType") == "Parameters":
            faults = check_patch(target, patch, definitions, shape=False, type_of=type_of)
            place = f"Bundle.entry[{index}].resource"
            for issue in list(map(_as_guide_rule, faults)) or _core_path_issues(patch, guide):
                yield inside(issue, place, ("entry", index, "resource"))
        for outer, extension in indexed_extensions(entry, expected_value):
            for inner, part in indexed_extensions(extension, "value"):
                if fault := _json_fault(text(part, "valueString")):
                    pointer = ("entry", index, "extension", outer, "extension", inner)
                    message = f"The expected value is not JSON text. {fault}"
                    yield broken(guide, "cp-expected-json", "Bundle", pointer, message)


def _core_path_issues(patch: Resource, guide: Guide) -> Iterator[Issue]:
    for outer, operation in indexed(patch, "parameter"):
        for inner, part in indexed(operation, "part"):
            if part.get("name") == "path" and (fault := beyond_core(text(part, "valueString"))):
                message = f"Not every Review host evaluates `{fault}`, which is outside Core."
                pointer = ("parameter", outer, "part", inner)
                yield broken(guide, "cp-core-path", "Parameters", pointer, message)


def plan_issues(plan: Resource, guide: Guide) -> Iterator[Issue]:
    """Work out a plan's digest again."""
    for index, stated in indexed(plan, "parameter"):
        if stated.get("name") == "plan-digest" and stated.get("valueString") != plan_digest(plan):
            yield broken(guide, "cpl-digest", "Parameters", ("parameter", index))


def lone_patch_issues(patch: Resource, definitions: Definitions) -> Iterator[Issue]:
    """A patch outside a proposal has no target but the type with which its paths begin."""
    starts = (
        re.match(r"[\s(]*(\w*)", text(part, "valueString"))
        for _, operation in indexed(patch, "parameter")
        for _, part in indexed(operation, "part")
        if part.get("name") == "path"
    )
    target = next((s[1] for s in starts if s and s[1] in definitions.resource_types), None)
    if target:
        yield from map(_as_guide_rule, check_patch(target, patch, definitions, shape=False))
    else:
        message = "The paths were not type-checked, because none begins with a resource type."
        yield Issue(
            "information",
            "unchecked",
            message,
            "Parameters",
            (),
            "Begin each with the type.",
            code="incomplete",
        )


def _as_guide_rule(issue: Issue) -> Issue:
    return issue._replace(rule="cp-patch-value" if issue.rule == "patch-value" else "cp-patch-path")


def _json_fault(source: str) -> str:
    try:
        loads(source or "null")
    except ParseError as error:
        return error.message
    return ""


def enveloped_bytes(envelope: Resource) -> bytes | None:
    """What an envelope holds, or None where the validator reports that it holds nothing."""
    try:
        return binascii.a2b_base64(text(envelope, *ENVELOPE_DATA)) or None
    except ValueError:
        return None
