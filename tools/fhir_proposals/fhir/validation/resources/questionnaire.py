"""The rules of a Questionnaire's items."""

from collections.abc import Iterator
from typing import Any

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.lookup import choice, extension_values, objects, text
from fhir_proposals.fhir.validation.checks.values import fits
from fhir_proposals.fhir.validation.nodes import Node, ancestry, each, nested, root_node
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.wording import quoted

_DERIVATION = CORE_BASE + "questionnaire-derivationType"


def check(run: Run, questionnaire: Node) -> None:
    """Check a Questionnaire's conditions, and what it derives from."""
    items = {text(item.value, "linkId"): item for item in nested(questionnaire, "item")}
    for item in nested(questionnaire, "item"):
        for condition in each(item, "enableWhen"):
            _check_condition(run, condition, item, items)
    for url, mode in _derivations(questionnaire.value):
        if parent := run.definitions.resource("Questionnaire", url):
            _check_derived(
                run, questionnaire, root_node(parent, "Questionnaire", run.definitions), mode
            )
        else:
            run.report("unchecked", questionnaire, f"{quoted(url)} is not loaded to compare with.")


def _check_condition(run: Run, condition: Node, item: Node, items: dict[str, Node]) -> None:
    question = text(condition.value, "question")
    if not question:
        return
    if question not in items:
        message = f"No item has the linkId {quoted(question)}."
        run.report("questionnaire", condition, message, run.suggest(question, items))
    elif any(node.value is item.value for node in ancestry(items[question])):
        message = "An item cannot be enabled by its own answer, or by that of an item inside it."
        run.report("questionnaire", condition, message)


def _derivations(questionnaire: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The Questionnaires that this one promises to extend or to comply with."""
    urls, extras = questionnaire.get("derivedFrom"), questionnaire.get("_derivedFrom")
    if isinstance(urls, list) and isinstance(extras, list):
        for url, extra in zip(urls, extras, strict=False):
            for coding in extension_values(extra, _DERIVATION):
                if isinstance(url, str) and text(coding, "code") in ("extends", "compliesWith"):
                    yield url, coding["code"]


def _check_derived(run: Run, questionnaire: Node, parent: Node, mode: str) -> None:
    originals = {text(item.value, "linkId"): item.value for item in nested(parent, "item")}
    for item in nested(questionnaire, "item"):
        original = originals.get(text(item.value, "linkId"))
        changes = (
            _loosenings(item.value, original)
            if original
            else ["is not in it"] * (mode != "extends")
        )
        for change in changes:
            message = f"This derives from {parent.value['url']}, but the item {change}."
            run.report("questionnaire", item, message, "A derived item can only be stricter.")


def _loosenings(item: dict[str, Any], original: dict[str, Any]) -> Iterator[str]:
    if item.get("type") != original.get("type"):
        yield "has another type"
    if item.get("repeats") is True and not original.get("repeats"):
        yield "repeats"
    if item.get("required") is False and original.get("required"):
        yield "is not required"
    length = item.get("maxLength")
    if "maxLength" in original and (not isinstance(length, int) or length > original["maxLength"]):
        yield "allows a longer answer"
    if "answerValueSet" in original and "answerOption" in item:
        yield "lists options in place of a value set"
    if offered := [choice(option, "value")[1] for option in objects(original, "answerOption")]:
        options = [_identity(choice(o, "value")[1]) for o in objects(item, "answerOption")]
        if not options or not all(fits(offered, [option]) for option in options):
            yield "allows other answers"


def _identity(option: Any) -> Any:
    """What makes an answer the same answer, whatever it is called."""
    if not isinstance(option, dict):
        return option
    return {key: option[key] for key in ("system", "code", "reference") if key in option}
