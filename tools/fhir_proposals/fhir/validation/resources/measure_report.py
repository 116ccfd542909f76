"""Check a MeasureReport against its Measure. Nothing is calculated again."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extension_values, member, objects, text
from fhir_proposals.fhir.validation.checks.reference_targets import target_of
from fhir_proposals.fhir.validation.checks.resolution import definition_named
from fhir_proposals.fhir.validation.nodes import Node, at, each
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.wording import listed, quoted

_SCORED = ("cohort", "proportion", "ratio", "continuous-variable")
_OTHER_SCORE = (
    "http://hl7.org/fhir/us/davinci-deqm/StructureDefinition/extension-alternateScoreType"
)
# This population is a function that is applied to the others, and has nothing to count.
_OBSERVATION = "http://terminology.hl7.org/CodeSystem/measure-population#measure-observation"

Pairs = Iterator[tuple[Node, Resource]]


def check(run: Run, report: Node) -> None:
    """Check a report's groups, populations and scores."""
    measure = definition_named(run, report, "measure", "Measure")
    if measure is None:
        return
    kind = text(report.value, "type")
    for group, defined in _groups(run, report, measure):
        for population, _ in _matched(run, group, "population", defined):
            _check_subjects(run, population, kind)
        list(_matched(run, group, "stratifier", defined))
        for node, message in _score_faults(group, measure, kind):
            run.report("measure-score", node, message)


def _names(part: Resource) -> set[str]:
    """What a group, a population or a stratifier is known by: its codes, or else its text."""
    concepts = objects(part, "code") or [member(part, "code")]
    codings = (coding for concept in concepts for coding in objects(concept, "coding"))
    codes = {f"{text(coding, 'system')}#{text(coding, 'code')}" for coding in codings}
    return codes or {text(concept, "text") for concept in concepts} - {""}


def _groups(run: Run, report: Node, measure: Resource) -> Pairs:
    groups, defined = each(report, "group"), objects(measure, "group")
    # The only group of each needs no code to be matched with the other.
    if len(groups) == len(defined) == 1 and not (_names(groups[0].value) and _names(defined[0])):
        return iter([(groups[0], defined[0])])
    return _matched(run, report, "group", measure)


def _matched(run: Run, holder: Node, key: str, definition: Resource) -> Pairs:
    """Each part of a report with the part of the Measure that has its code."""
    defined = objects(definition, key)
    left = list(defined)
    for node in each(holder, key):
        names = _names(node.value)
        if found := next((part for part in left if names & _names(part)), None):
            left.remove(found)
            yield node, found
        elif any(names & _names(part) for part in defined):
            run.report("measure-part", node, f"Another {key} has the same code.", "Remove one.")
        else:
            codes = listed(quoted(name) for part in defined for name in sorted(_names(part)))
            message = f"This has no code that names a {key} of the Measure."
            run.report("measure-part", node, message, codes and f"Those are {codes}.")
    if holder.value.get("type") == "data-collection":
        return
    for names in map(_names, left):
        if _OBSERVATION not in names:
            name = listed(map(quoted, sorted(names))) or "that has no code"
            run.report("measure-part", holder, f"The Measure's {key} {name} is missing.", "Add it.")


def _check_subjects(run: Run, population: Node, kind: str) -> None:
    count = population.value.get("count")
    is_counted = kind == "subject-list" and type(count) is int and count > 0
    if is_counted and "subjectResults" not in population.value:
        message = f"count is {count}, but no subjects are listed."
        run.report("measure-part", population, message, "Add subjectResults, or change the type.")
    for results in each(population, "subjectResults"):
        if kind != "subject-list":
            message = 'Only a report of the type "subject-list" lists its subjects.'
            run.report("measure-part", results, message, "Remove this, or change the type.")
        elif (target := target_of(run, results)) and target.type == "List" and type(count) is int:
            subjects = len(objects(target.value, "entry"))
            if subjects != count:
                message = f"count is {count}, but the list has {subjects} subjects."
                run.report("measure-part", at(population, "count"), message, "Make the two agree.")


def _score_faults(group: Node, measure: Resource, kind: str) -> Iterator[tuple[Node, str]]:
    scoring, node = text(measure, "scoring", "coding", 0, "code"), at(group, "measureScore")
    score: Any = node.value
    if kind == "data-collection":
        return  # R4's invariant mrp-1 forbids it a score.
    if scoring not in _SCORED or (scoring == "cohort" and score is None):
        return  # A cohort is told in full by the count of its population.
    if not isinstance(score, dict):
        yield group, f"The Measure is scored as a {scoring}, so each group has a measureScore."
    elif "value" not in score and not extension_values(score, _OTHER_SCORE):
        yield node, "This score has no value."
    elif scoring in ("proportion", "cohort"):
        if not score.keys().isdisjoint(("unit", "system", "code")):
            yield node, f"The score of a {scoring} has no unit."
        value = score["value"] if isinstance(score.get("value"), int | Decimal | float) else 0
        if value < 0:
            yield at(node, "value"), f"The score of a {scoring} cannot be negative."
        elif value > 1 and scoring == "proportion":
            yield at(node, "value"), "A proportion is at most 1."
    else:
        for unit in extension_values(measure, CORE_BASE + "questionnaire-unit"):
            if any(text(score, key) != text(unit, key) for key in ("system", "code")):
                yield node, f"The Measure gives its score in the unit {quoted(text(unit, 'code'))}."
