"""Hold an implementation's answer against a case. An answer may be any JSON at all."""

from collections.abc import Callable
from typing import Any

from fhir_proposals.conformance.cases import Case
from fhir_proposals.conformance.running import Failed
from fhir_proposals.fhir.jsonio import dumps, same
from fhir_proposals.fhir.validation.checks.values import fits

Answer = dict[str, Any]

_MAX_DIAGNOSTIC = 400


def judge(case: Case, answer: Answer) -> None:
    """Raise `Failed` unless the answer is right."""
    if fault := _FAULTS[case.kind](case.expect, answer):
        raise Failed(fault, f"It answered {dumps(answer)[:_MAX_DIAGNOSTIC]}")


def _validation(expect: Answer, answer: Answer) -> str:
    if not isinstance(answer.get("valid"), bool):
        return "It gave an error." if "error" in answer else "The answer has no boolean `valid`."
    if answer["valid"] != expect["valid"]:
        return "It refused a valid resource." if expect["valid"] else "It missed an error."
    rules = answer.get("rules")
    if "rule" in expect and not (isinstance(rules, list) and expect["rule"] in rules):
        return f"The verdict is right, but it did not name the rule {expect['rule']}."
    return ""


def _patch(expect: Answer, answer: Answer) -> str:
    if "error" in expect:
        refused = answer.get("error") is True and "resource" not in answer
        return "" if refused else "It did not refuse the patch."
    if "resource" not in answer:
        return "It gave no patched resource."
    return "" if same(expect["resource"], answer["resource"]) else "The patched resource differs."


def _digest(expect: Answer, answer: Answer) -> str:
    return "" if answer.get("digest") == expect["digest"] else "The digest differs."


def _drift(expect: Answer, answer: Answer) -> str:
    outcome = expect["outcome"]
    return "" if answer.get("outcome") == outcome else f"It did not give the outcome {outcome}."


def _task(expect: Answer, answer: Answer) -> str:
    task = answer.get("task")
    if not isinstance(task, dict):
        return "It gave no Task."
    wrong = [name for name, part in expect["contains"].items() if not fits(task.get(name), part)]
    wrong += [name for name in expect["lacks"] if name in task]
    return f"The Task is wrong in: {', '.join(wrong)}." if wrong else ""


def _lifecycle(expect: Answer, answer: Answer) -> str:
    if answer.get("state", "") != expect["state"]:
        return "It gave the wrong state."
    following = answer.get("next")
    if not isinstance(following, list) or sorted(map(str, following)) != expect["next"]:
        return "The states that may follow differ."
    return ""


_FAULTS: dict[str, Callable[[Answer, Answer], str]] = {
    "validation": _validation,
    "patch": _patch,
    "digest": _digest,
    "plan-digest": _digest,
    "drift": _drift,
    "task": _task,
    "lifecycle": _lifecycle,
}
