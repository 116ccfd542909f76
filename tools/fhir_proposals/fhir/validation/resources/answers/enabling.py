"""Decide from the other answers whether a question is asked."""

from collections.abc import Sequence

from fhir_proposals.fhir.fhirpath import FhirPathError, PathNode
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import choice, extension_values, objects, text
from fhir_proposals.fhir.validation.checks.expressions import truth
from fhir_proposals.fhir.validation.nodes import Node, each
from fhir_proposals.fhir.validation.resources.answers.form import (
    FormItem,
    compare,
    is_same,
    value_of,
)
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.wording import quoted

Trail = Sequence[tuple[FormItem, Node]]
"""The way down to an item: the response, then each item and answer, with its definition."""

_EXPRESSION = (
    "http://hl7.org/fhir/uv/sdc/StructureDefinition/sdc-questionnaire-enableWhenExpression"
)
# Finland's national guide had this before SDC had its own, and HL7's validator honours both.
_OLDER_EXPRESSION = "http://phr.kanta.fi/StructureDefinition/fiphr-ext-questionnaire-enablewhen"
_ORDERS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


def is_enabled(run: Run, item: FormItem, trail: Trail) -> bool | None:
    """Whether an item applies at the end of a trail. None if that cannot be told."""
    for expression in extension_values(item.definition, _EXPRESSION):
        return _evaluate(run, item, expression, trail)
    for source in extension_values(item.definition, _OLDER_EXPRESSION):
        return _evaluate(run, item, {"language": "text/fhirpath", "expression": source}, trail)
    results = [_is_met(run, each, trail) for each in objects(item.definition, "enableWhen")]
    behavior = item.definition.get("enableBehavior")
    if len(results) > 1 and behavior not in ("all", "any"):
        return True
    deciding = behavior == "any" and bool(results)
    return deciding if deciding in results else None if None in results else not deciding


def _evaluate(run: Run, item: FormItem, expression: Resource, trail: Trail) -> bool | None:
    form, response = trail[0]
    cause = "It is not FHIRPath."
    if text(expression, "language") == "text/fhirpath":
        questionnaire = PathNode(form.definition, "Questionnaire")
        try:
            source = text(expression, "expression")
            return bool(truth(run, source, response, questionnaire=questionnaire))
        except FhirPathError as error:
            cause = error.message
    message = f"The expression that enables {quoted(item.link_id)} was not evaluated. {cause}"
    run.report("unchecked", response, message, "Check by other means whether the item applies.")
    return None


def _is_met(run: Run, condition: Resource, trail: Trail) -> bool | None:
    question, operator = text(condition, "question"), text(condition, "operator")
    expected = choice(condition, "answer")[1]
    answers = _nearest_answers(run, question, trail)
    if operator == "exists":
        return bool(answers) is expected
    values = filter(None, map(value_of, answers))
    results = [_satisfies(value, operator, expected) for value in values]
    return True if True in results else None if None in results else False


def _satisfies(node: Node, operator: str, expected: object) -> bool | None:
    if node.type in ("Coding", "Reference", "boolean"):
        if node.type == "Coding" and isinstance(expected, dict) and "system" not in expected:
            expected = {**expected, "system": node.value.get("system")}
        same = is_same(node.type, node.value, expected)
        return same == (operator == "=") if operator in ("=", "!=") else None
    order = compare(node.type, node.value, expected)
    allowed = _ORDERS.get(operator)
    return None if order is None or allowed is None else order in allowed


def _nearest_answers(run: Run, question: str, trail: Trail) -> list[Node]:
    """In a group that repeats, only the answers of the same repetition count."""
    for item, node in reversed(trail):
        if item.link_id == question == node.value.get("linkId"):
            return each(node, "answer")
        if item.link_id != question and question in item.link_ids:
            return run.table(_answers_inside, node).get(question, [])
    return []


def _answers_inside(holder: Node) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    items = each(holder, "item")
    for item in items:  # The list grows as it is read.
        found.setdefault(text(item.value, "linkId"), []).extend(each(item, "answer"))
        items += each(item, "item") + each(item, "answer", "item")
    return found
