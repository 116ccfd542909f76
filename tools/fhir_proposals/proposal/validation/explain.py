"""Turn the validator's findings into the guide's terms: one issue for each fault, with its fix."""

from collections.abc import Iterator

from fhir_proposals.fhir.fhirpath import FhirPathError, compile_path
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Pointer, Resource
from fhir_proposals.fhir.lookup import at, text
from fhir_proposals.fhir.validation import RULES
from fhir_proposals.guide import Guide
from fhir_proposals.guide.context import Context
from fhir_proposals.guide.labels import AI_ASSERTED
from fhir_proposals.proposal.validation.coded_rules import broken

_POINTING = ("proposal-evidence", "proposal-replaces", "proposal-author")
# What a more general check says about the same fault as one of the guide's rules.
_SYMPTOMS = {
    "cp-fullurl": ("full-url", "uri"),
    "cp-fullurl-distinct": ("bdl-7",),
    "cp-method": ("binding",),
    "cp-patch-body": ("type",),
    "cpd-reviewer": ("reference-type",),
    "cpd-verdict": ("binding",),
    "cpp-content": ("inv-1", "cp-patch-value"),
    "cpt-focus": ("reference-type",),
    "cpt-for": ("reference-type",),
}


def explained(issues: list[Issue], resource: Resource, context: Context) -> list[Issue]:
    """The issues at their culprits, each fault once."""
    for issue in issues:
        # Most issues of plain R4 data are none of the guide's concern.
        if (
            issue.rule in context.guide.rules
            or issue.rule == "binding-extensible"
            or "extension" in issue.pointer
        ):
            issues = [found for each in issues for found in _at_culprits(each, resource, context)]
            issues = _without_symptoms(_with_extension_faults(issues, resource, context.guide))
            issues = [each for each in issues if not _objects_to_ai_label(each, resource)]
            break
    return list({(i.rule, i.pointer, i.message): i for i in issues}.values())


def linked(issue: Issue, guide: Guide) -> Issue:
    """The issue with the link to its rule, and that rule's hint if it has none of its own."""
    if rule := guide.rules.get(issue.rule):
        hint = rule.hint if rule.expression else issue.hint or rule.hint
        return issue.with_help(hint, guide.link(rule.id))
    if issue.rule in RULES or issue.code == "invariant":
        anchor = issue.rule if issue.rule in RULES else "invariant"
        hint = issue.hint or RULES[anchor].hint
        return issue.with_help(hint, f"{guide.canonical}/manual/checks.html#{anchor}")
    page = "packages" if issue.rule == "dependency-missing" else "validate"
    return issue._replace(link=f"{guide.canonical}/manual/{page}.html#{issue.rule}")


def _at_culprits(issue: Issue, resource: Resource, context: Context) -> list[Issue]:
    """A rule across entries is an invariant of the whole Bundle, but some entry broke it."""
    rule = context.guide.rules.get(issue.rule)
    if rule is None or not rule.locate:
        return [issue]
    try:
        path = compile_path(rule.locate, context.definitions, lenient=True)
        nodes = path.evaluate(at(resource, *issue.pointer))
    except FhirPathError:
        return [issue]
    first: dict[str, int] = {}
    return [
        issue._replace(
            path=f"{issue.path}.{node.location.partition('.')[2]}",
            pointer=(*issue.pointer, *node.pointer),
        )
        for index, node in enumerate(nodes)
        if node.pointer and (first.setdefault(str(node.value), index) < index or not rule.repeats)
    ] or [issue]


def _objects_to_ai_label(issue: Issue, resource: Resource) -> bool:
    """The guide asks for AIAST in two places whose value sets in R4 are older than that code."""
    if issue.rule != "binding-extensible":
        return False
    value = at(resource, *issue.pointer)
    coding = at(value, "coding", 0) or value
    return all(at(coding, key) == wanted for key, wanted in AI_ASSERTED.items())


def _without_symptoms(issues: list[Issue]) -> list[Issue]:
    causes = {(symptom, i.pointer) for i in issues for symptom in _SYMPTOMS.get(i.rule, ())}
    # R4's rule on the whole Bundle is reported at its root, and ours at the entry.
    causes |= {(symptom, ()) for symptom, _ in causes if symptom == "bdl-7"}
    return [
        issue
        for issue in issues
        if (issue.rule, issue.pointer) not in causes
        and (issue.rule, issue.pointer[:-1]) not in causes
    ]


def _with_extension_faults(issues: list[Issue], resource: Resource, guide: Guide) -> list[Issue]:
    """Where an extension is one of ours gone wrong, say so in place of the symptoms."""
    faults: dict[Pointer, Issue] = {}
    kept = []
    for issue in issues:
        for pointer in _extensions_around(issue.pointer):
            if fault := _extension_fault(resource, pointer, guide):
                faults[pointer] = fault
                break
        else:
            kept.append(issue)
    # A rule that asks for the extension that was meant fails for the same reason.
    missed = {
        (rule.id, holder)
        for pointer, fault in faults.items()
        for rule in guide.rules.values()
        if fault.rule == "cp-extension-url"
        and f"/{_name(text(resource, *pointer, 'url'))}').exists()" in rule.expression
        for holder in (pointer[:-2], pointer[:-3])
    }
    return [*faults.values(), *(i for i in kept if (i.rule, i.pointer) not in missed)]


def _name(url: str) -> str:
    return url.strip().rstrip("/").rpartition("/")[2].lower()


def _extensions_around(pointer: Pointer) -> Iterator[Pointer]:
    return (pointer[: i + 2] for i, step in enumerate(pointer[:-1]) if step == "extension")


def _extension_fault(resource: Resource, pointer: Pointer, guide: Guide) -> Issue | None:
    extension = at(resource, *pointer)
    url = text(extension, "url")
    name = _name(url)
    if name not in guide.extensions or ":" not in url:
        return None
    resource_type = resource["resourceType"]
    if url != guide.url(name):
        message = f"The extension {url} is not known."
        issue = broken(guide, "cp-extension-url", resource_type, (*pointer, "url"), message)
        return issue._replace(hint=f"Did you mean {guide.url(name)}?")
    if name in _POINTING and "valueReference" in extension:
        return broken(guide, "cp-pointer", resource_type, pointer)
    return None
