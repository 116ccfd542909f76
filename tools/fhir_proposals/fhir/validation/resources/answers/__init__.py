"""Check a QuestionnaireResponse against its Questionnaire: which items are there, and how often."""

from functools import cache
from typing import NamedTuple

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.issues import Severity
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extension_values, extensions, objects, text
from fhir_proposals.fhir.validation.checks.bindings import binding_to
from fhir_proposals.fhir.validation.checks.resolution import definition_named
from fhir_proposals.fhir.validation.nodes import Node, at, each
from fhir_proposals.fhir.validation.resources.answers.enabling import Trail, is_enabled
from fhir_proposals.fhir.validation.resources.answers.form import FormItem, compare
from fhir_proposals.fhir.validation.resources.answers.values import ValueSets, check_answer
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.wording import quoted


class _Response(NamedTuple):
    """What holds for all the items of one response."""

    run: Run
    value_sets: ValueSets
    if_missing: Severity
    """An answer can be missing only from a response that is finished."""


def check(run: Run, response: Node) -> None:
    """Check a response, if its Questionnaire is at hand."""
    questionnaire = definition_named(run, response, "questionnaire", "Questionnaire")
    if questionnaire is None:
        return
    _check_date(run, response, questionnaire)
    is_contained = response.value["questionnaire"].startswith("#")
    is_finished = response.value.get("status") in ("completed", "amended")
    container = run.scope.root.value if is_contained else questionnaire
    context = _Response(run, _value_sets(run, container), "error" if is_finished else "warning")
    form = FormItem(questionnaire)
    _check_items(context, [(form, response)])
    _note_constraints(run, response, form)


def _note_constraints(run: Run, response: Node, item: FormItem) -> None:
    for name in ("questionnaire-constraint", "targetConstraint"):
        for constraint in extensions(item.definition, CORE_BASE + name):
            key = quoted(next(iter(extension_values(constraint, "key")), name))
            message = f"The Questionnaire's constraint {key} was not checked."
            run.report("unchecked", response, message, "Check it by other means.")
    for child in item.children.values():
        _note_constraints(run, response, child)


def _value_sets(run: Run, container: Resource) -> ValueSets:
    """A form often carries its own value sets and code systems."""
    own = [inner for inner in objects(container, "contained") if text(inner, "url")]
    definitions = run.definitions.extended(own) if own else run.definitions
    return cache(lambda url: binding_to(url, True, container, definitions))


def _check_date(run: Run, response: Node, questionnaire: Resource) -> None:
    for edge, outside in (("start", -1), ("end", 1)):
        limit = text(questionnaire, "effectivePeriod", edge)
        if compare("dateTime", text(response.value, "authored"), limit) == outside:
            message = f"The period in which this Questionnaire is used has the {edge} {limit}."
            hint = "Check the date, and that this is the right version of the Questionnaire."
            run.report("range", at(response, "authored"), message, hint, "warning")


def _check_items(context: _Response, trail: Trail) -> None:
    """Check the items of what a trail ends in: the response, a group or an answer."""
    run, (parent, holder) = context.run, trail[-1]
    places = {link_id: place for place, link_id in enumerate(parent.children)}
    given: dict[str, list[Node]] = {}
    previous = ""
    for node in each(holder, "item"):
        link_id = text(node.value, "linkId")
        if link_id in places:
            if places[link_id] < places.get(previous, 0):
                message = f"The Questionnaire puts {quoted(link_id)} before {quoted(previous)}."
                run.report("answer-item", node, message, "Put the items in its order.")
            given.setdefault(link_id, []).append(node)
            previous = link_id
        elif link_id:
            where = "elsewhere, not here" if link_id in trail[0][0].link_ids else "nowhere"
            message = f"The Questionnaire has an item {quoted(link_id)} {where}."
            run.report("answer-item", node, message)
    for link_id, item in parent.children.items():
        if link_id in given or item.definition.get("required") is True:
            _check_occurrences(context, item, given.get(link_id, []), trail)


def _check_occurrences(context: _Response, item: FormItem, nodes: list[Node], trail: Trail) -> None:
    run, name = context.run, quoted(item.link_id)
    enabled = is_enabled(run, item, trail)
    if not nodes and enabled:
        message = f"The item {name} is required, and is missing."
        run.report("answer-required", trail[-1][1], message, severity=context.if_missing)
    if nodes and item.is_group:
        _check_count(context, item, nodes, nodes[0], bool(enabled))
    elif len(nodes) > 1 and item.definition.get("repeats") is not True:
        run.report("answer-count", nodes[1], f"The item {name} does not repeat.")
    for node in nodes:
        if enabled is False and ("answer" in node.value or "item" in node.value):
            run.report("answer-disabled", node, f"Given the other answers, {name} is not asked.")
        else:
            _check_item(context, item, node, trail, bool(enabled))


def _check_item(
    context: _Response, item: FormItem, node: Node, trail: Trail, enabled: bool
) -> None:
    run, name, definition = context.run, quoted(item.link_id), item.definition
    if text(node.value, "text") not in ("", wording := text(definition, "text")):
        hint = f"Write {quoted(wording)}, or leave it out." if wording else "Leave it out."
        run.report("answer-item", at(node, "text"), f"This is not the text of {name}.", hint)
    answers, inner = each(node, "answer"), [*trail, (item, node)]
    is_question = not item.is_group and definition.get("type") != "display"
    if answers and not is_question:
        message = f"The item {name} is not a question, so it has no answer."
        run.report("answer-item", answers[0], message, "Remove the answer.")
    if "item" in node.value and not item.is_group:
        message = f"The item {name} is not a group, so it holds no items itself."
        run.report("answer-item", at(node, "item"), message, "Put them inside its answer.")
    content = "item" if item.is_group else "answer"
    is_empty = content not in node.value
    if is_empty and enabled and definition.get("required") is True:
        message = f"The item {name} is required, and has no {content}."
        run.report("answer-required", node, message, severity=context.if_missing)
    elif is_question:
        _check_count(context, item, answers, node, enabled)
        for answer in answers:
            check_answer(run, answer, definition, context.value_sets)
            _check_items(context, [*inner, (item, answer)])
    elif item.is_group and (enabled or not is_empty):
        _check_items(context, inner)


def _check_count(
    context: _Response, item: FormItem, nodes: list[Node], where: Node, enabled: bool
) -> None:
    """Count a group's repetitions, or a question's answers."""
    fewest, most = (
        [n for n in extension_values(item.definition, url) if type(n) is int]
        for url in (f"{CORE_BASE}questionnaire-{bound}Occurs" for bound in ("min", "max"))
    )
    if item.definition.get("repeats") is not True:
        most = [1]
    subject = f"The item {quoted(item.link_id)} {'occurs' if item.is_group else 'is answered'}"
    if most and len(nodes) > most[0]:
        message = f"{subject} {len(nodes)} times, and the limit is {most[0]}."
        context.run.report("answer-count", where, message)
    elif fewest and enabled and len(nodes) < fewest[0]:
        message = f"{subject} {len(nodes)} times, and the least is {fewest[0]}."
        context.run.report("answer-required", where, message, severity=context.if_missing)
