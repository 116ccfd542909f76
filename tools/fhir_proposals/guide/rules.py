"""The rules of a profile or an extension, each with the example that breaks it."""

from typing import Literal, NamedTuple

from fhir_proposals.fhir.fhirpath import FhirPathError, compile_path
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide.model import Example, Rule
from fhir_proposals.guide.source import Source

_SEVERITIES: dict[str, Literal["error", "warning"]] = {"error": "error", "warning": "warning"}
_FORMS = ("expression", "each", "none", "distinct")


class Owner(NamedTuple):
    """The profile or extension whose rules are being read."""

    id: str
    contexts: dict[str, tuple[str, str]]
    """By the id of each element that may carry a rule: its type, and the path that selects it."""
    resource_type: str
    """The type of the resources that the rules are about."""
    example_profile: str


class ReadRule(NamedTuple):
    """A rule, its failing example, and the place where it was written."""

    rule: Rule
    example: Example
    source: Source


def read_rules(source: Source | None, owner: Owner) -> list[ReadRule]:
    """Read a `rules` mapping. A rule's context is the root unless it says otherwise."""
    return [_read_rule(key, value, owner) for key, value in source.pairs()] if source else []


def constraint(rule: Rule, structure_url: str) -> Resource:
    """A rule as an invariant of an ElementDefinition."""
    return {
        "key": rule.id,
        "requirements": rule.reason,
        "severity": rule.severity,
        "human": rule.sentence,
        "expression": rule.expression,
        "source": structure_url,
    }


def _read_rule(key: Source, value: Source, owner: Owner) -> ReadRule:
    fields = value.fields(
        "severity sentence reason hint example", "context given holds " + " ".join(_FORMS)
    )
    context = next(iter(owner.contexts))
    if "context" in fields:
        context = fields["context"].choice(owner.contexts, "context")
    context_type, subjects = owner.contexts[context]
    expression, locate = _expressions(value, fields)
    if expression:
        written = next(fields[form] for form in _FORMS if form in fields)
        try:
            compile_path(expression).check(context_type, resource_type=owner.resource_type)
        except FhirPathError as error:
            written.fail(f"The expression of {key.id()} is wrong: {error}")
    rule = Rule(
        key.id(),
        _SEVERITIES[fields["severity"].choice(_SEVERITIES, "severity")],
        fields["sentence"].text(),
        fields["reason"].text(),
        fields["hint"].text(),
        owner.id,
        context,
        subjects,
        expression,
        locate,
        repeats="distinct" in fields,
    )
    return ReadRule(rule, _example(rule, fields, owner), key)


def _expressions(value: Source, fields: dict[str, Source]) -> tuple[str, str]:
    """The invariant, and the path to its culprits, from whichever form the rule is written in."""
    text = {
        key: " ".join(fields[key].text().split()) for key in (*_FORMS, "holds") if key in fields
    }
    match list(text):
        case []:
            return "", ""
        case ["expression"]:
            return text["expression"], ""
        case ["none"]:
            return f"{text['none']}.empty()", text["none"]
        case ["distinct"]:
            return f"{text['distinct']}.isDistinct()", text["distinct"]
        case ["each", "holds"]:
            each, holds = text["each"], text["holds"]
            return f"{each}.all({holds})", f"{each}.where(({holds}).not())"
    return value.fail("Give one of: 'expression', 'none', 'distinct', or 'each' with 'holds'.")


def _example(rule: Rule, fields: dict[str, Source], owner: Owner) -> Example:
    given = fields["given"].text() if "given" in fields else ""
    folder = "mismatched" if given else "invalid" if rule.severity == "error" else "warnings"
    return Example(
        f"{folder}/{rule.id}.json",
        f"{owner.resource_type}/{rule.id}",
        f"Breaks {rule.id}",
        fields["example"].text(),
        owner.example_profile,
        breaks=rule.id,
        given=given,
    )
