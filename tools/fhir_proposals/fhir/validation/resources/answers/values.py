"""Check one answer against its question: its type, the options, the limits and the units."""

from collections.abc import Callable
from typing import Any

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import choice, extension_values, objects, text
from fhir_proposals.fhir.references import unversioned
from fhir_proposals.fhir.text import visible
from fhir_proposals.fhir.validation.checks import bounds
from fhir_proposals.fhir.validation.checks.bindings import UNKNOWN, Binding, holds
from fhir_proposals.fhir.validation.checks.resolution import contained_target
from fhir_proposals.fhir.validation.nodes import Node
from fhir_proposals.fhir.validation.resources.answers.form import compare, is_same, value_of
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.wording import listed, quoted

ValueSets = Callable[[str], Binding]
"""Finds the value set that a question names."""

_SDC = "http://hl7.org/fhir/uv/sdc/StructureDefinition/sdc-questionnaire-"
_EXCLUSIVE = CORE_BASE + "questionnaire-optionExclusive"
_OPTION_TYPES = ("Coding", "date", "time", "integer", "string")
# Any other type of item is answered with the data type of the same name.
_TYPES = {
    "text": ("string",),
    "url": ("uri",),
    "attachment": ("Attachment",),
    "reference": ("Reference",),
    "quantity": ("Quantity",),
    "choice": _OPTION_TYPES,
    "open-choice": _OPTION_TYPES,
}
_LABEL = "The Questionnaire"


def check_answer(run: Run, answer: Node, question: Resource, value_sets: ValueSets) -> None:
    """Check the value of one answer."""
    node, kind = value_of(answer), text(question, "type")
    if node is None or not kind:
        return
    allowed = _TYPES.get(kind, (kind,))
    if node.type not in allowed:
        key = f"value{allowed[0][0].upper()}{allowed[0][1:]}"
        message = f"A question of the type {quoted(kind)} takes no {node.type}."
        run.report("answer-type", node, message, f"Use {key}.")
        return
    _check_choice(run, node, question, value_sets)
    _check_range(run, node, question)
    for check in bounds.size_checks(_LABEL, question):
        check(run, node)
    if isinstance(node.value, str):
        _check_text(run, node, question)
    elif node.type == "Quantity":
        _check_unit(run, node, question, value_sets)
    elif node.type == "Attachment":
        _check_media_type(run, node, question)
    elif node.type == "Reference":
        _check_target(run, node, question)


def _shown(value: Any) -> str:
    if text(value, "code") and "value" not in value:
        code = quoted(f"{text(value, 'system')}#{value['code']}".lstrip("#"))
        return f"{code} ({quoted(value['display'])[1:-1]})" if "display" in value else code
    return quoted(
        bounds.shown_limit(value) if isinstance(value, dict) and "value" in value else value
    )


def _check_choice(run: Run, node: Node, question: Resource, value_sets: ValueSets) -> None:
    options, value_set = objects(question, "answerOption"), text(question, "answerValueSet")
    if question["type"] == "open-choice" and node.type == "string":
        return
    if options:
        _check_option(run, node, options)
    elif value_set and (node.type == "Coding" or question["type"] == "string"):
        _check_member(run, "answer-option", node, value_set, value_sets)
    elif question["type"].endswith("choice") and node.type != "Coding":
        # HL7's validator looks only at a list of options for such an answer.
        message = f"A choice is answered with a Coding, unless an option is a {node.type}."
        run.report("answer-type", node, message, "Use valueCoding.", "warning")


def _check_option(run: Run, node: Node, options: list[Resource]) -> None:
    values = [choice(option, "value")[1] for option in options]
    chosen = [o for o, v in zip(options, values, strict=True) if is_same(node.type, node.value, v)]
    if not chosen:
        message = f"{_shown(node.value)} is not one of this question's options."
        run.report(
            "answer-option", node, message, f"They are {listed(map(_shown, values), 'and')}."
        )
    elif True in extension_values(chosen[0], _EXCLUSIVE) and _has_siblings(node.parent):
        message = f"The option {_shown(node.value)} rules out every other answer."
        run.report("answer-option", node, message, "Keep either this answer or the others.")


def _has_siblings(answer: Node) -> bool:
    return len(objects(answer.parent.value, "answer")) > 1


def _check_member(run: Run, rule: str, node: Node, url: str, value_sets: ValueSets) -> None:
    binding = value_sets(url)
    try:
        answer = holds(run, binding, node)
        is_open = answer is None or (not answer and binding.members == UNKNOWN)
    except (AttributeError, LookupError, TypeError):
        # A contained value set is as little to be trusted as the data that it came with.
        answer, is_open = None, True
    if is_open:
        message = f"{_shown(node.value)} was not checked against the value set {quoted(url)}."
        hint = "Load the value set and its code systems with --ig, or give a server with --tx."
        run.report("definition-unknown", node, message, hint)
    elif not answer:
        run.report(rule, node, f"{_shown(node.value)} is not in the value set {quoted(url)}.")


def _check_range(run: Run, node: Node, question: Resource) -> None:
    for bound, side, outside in (("min", "at least", -1), ("max", "at most", 1)):
        url = f"{_SDC}{bound}Quantity" if node.type == "Quantity" else f"{CORE_BASE}{bound}Value"
        for limit in filter(lambda each: each is not None, extension_values(question, url)):
            order = compare(node.type, node.value, limit)
            demand = f"{_LABEL} requires this to be {side} {visible(bounds.shown_limit(limit))}"
            if order == outside:
                run.report("range", node, f"{demand}.")
            elif order is None and node.type == "Quantity":
                hint = "Give a value, and a UCUM code that can be converted to the limit's."
                run.report("range", node, f"{demand}, and the two cannot be compared.", hint)
            elif order is None:
                run.report("unchecked", node, f"{demand}, and whether it is cannot be told.")


def _check_text(run: Run, node: Node, question: Resource) -> None:
    for pattern in extension_values(question, CORE_BASE + "regex"):
        bounds.check_regex(_LABEL, str(pattern), run, node)
    if question["type"] == "string" and ("\n" in node.value or "\r" in node.value):
        message = "This question takes one line, and the answer has several."
        run.report("answer-type", node, message, "Remove the line breaks.", "warning")


def _check_unit(run: Run, node: Node, question: Resource, value_sets: ValueSets) -> None:
    unit = {key: node.value[key] for key in ("system", "code") if key in node.value}
    unit |= {"display": node.value["unit"]} if "unit" in node.value else {}
    options = extension_values(question, CORE_BASE + "questionnaire-unitOption")
    if options and not any(is_same("Coding", unit, option) for option in options):
        message = f"This question does not take the unit {_shown(unit)}."
        hint = f"Convert the value to {listed(map(_shown, options))}."
        run.report("answer-unit", node, message, hint)
    for url in extension_values(question, CORE_BASE + "questionnaire-unitValueSet"):
        _check_member(run, "answer-unit", node, str(url), value_sets)


def _check_media_type(run: Run, node: Node, question: Resource) -> None:
    allowed = list(map(str, extension_values(question, CORE_BASE + "mimeType")))
    actual = text(node.value, "contentType").lower()
    if allowed and not actual.startswith(tuple(each.lower().rstrip("*") for each in allowed)):
        message = f"This question takes an attachment of the type {listed(map(quoted, allowed))}."
        run.report("answer-type", node, message, "Attach such a file, and give its contentType.")


def _check_target(run: Run, node: Node, question: Resource) -> None:
    reference = text(node.value, "reference")
    if reference.startswith("#"):
        target = contained_target(run, reference[1:])
        actual = target.type if target else ""
    else:
        *path, _ = unversioned(reference).split("/")
        actual = path[-1] if path and "?" not in reference else text(node.value, "type")
    allowed = extension_values(question, CORE_BASE + "questionnaire-referenceResource")
    if actual and actual not in (allowed or run.definitions.resource_types):
        wanted = listed(map(quoted, allowed)) or "a resource of R4"
        message = f"This question takes a reference to {wanted}, not to {quoted(actual)}."
        run.report("reference-type", node, message)
