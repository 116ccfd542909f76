"""This library's own answers to the suite: also a worked example of the command protocol."""

from collections.abc import Callable
from typing import Any

from fhir_proposals.conformance.judging import Answer
from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.issues import has_errors
from fhir_proposals.fhir.jsonio import Resource, loads
from fhir_proposals.fhir.patch import PatchError, apply_patch
from fhir_proposals.guide import Guide, bundled
from fhir_proposals.guide.context import open_context
from fhir_proposals.proposal.digest import PREFIX, digest, plan_digest
from fhir_proposals.proposal.drift import classify
from fhir_proposals.proposal.validation import Checker, pairs
from fhir_proposals.review.records.projection import project_task


def answer(kind: str, question: dict[str, Any], guide: Guide | None = None) -> Answer:
    """Answer one case."""
    if kind not in _ANSWERS:
        return {"unsupported": True}
    return _ANSWERS[kind](guide or bundled(), **question)


def answer_line(line: bytes) -> Answer:
    """Answer one line of the command protocol. Raises `Refused` if it is not a case."""
    request = loads(line)
    try:
        return answer(request["kind"], request["input"])
    except (AttributeError, KeyError, TypeError):
        raise Refused(
            'Each line is {"kind": ..., "input": ...}, from a case of the suite.'
        ) from None


def _validation(
    guide: Guide, resource: Resource, profile: str, proposal: Resource | None = None
) -> Answer:
    checker = Checker(guide)
    issues = list(checker.check(resource, [profile]).issues)
    if proposal and (facts := pairs.facts_of(proposal, {"ChangeProposalBundle"}, guide)):
        claims = list(pairs.claims_of(resource, checker.kinds([profile]), guide))
        issues += pairs.judge(claims, [facts], guide) if claims else []
    rules = {issue.rule for issue in issues if issue.severity != "information"}
    return {"valid": not has_errors(issues), "rules": sorted(rules)}


def _patch(guide: Guide, resource: Resource, patch: Resource) -> Answer:
    try:
        return {"resource": apply_patch(resource, patch, guide.definitions)}
    except PatchError:
        return {"error": True}


def _digest(_: Guide, text: str, prefix: str = PREFIX) -> Answer:
    return {"digest": digest(loads(text), prefix)}


def _plan_digest(_: Guide, text: str) -> Answer:
    return {"digest": plan_digest(loads(text))}


def _drift(guide: Guide, entry: Resource, **chart: Any) -> Answer:
    return {"outcome": classify(entry, **chart, context=open_context(guide)).outcome.value}


def _task(guide: Guide, proposal: Resource, focus: str, patient: str) -> Answer:
    return {"task": project_task(proposal, focus=focus, patient=patient, guide=guide)}


def _lifecycle(guide: Guide, task: Resource) -> Answer:
    lifecycle = guide.lifecycle
    state = lifecycle.state_of(task)
    return {
        "state": state,
        "next": [to for to in lifecycle.states if state and lifecycle.permits(state, to)],
    }


_ANSWERS: dict[str, Callable[..., Answer]] = {
    "validation": _validation,
    "patch": _patch,
    "digest": _digest,
    "plan-digest": _plan_digest,
    "drift": _drift,
    "task": _task,
    "lifecycle": _lifecycle,
}
