"""What each operation does: one call of `review`, and its answer as the guide's parameters."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.host.authorization import Caller
from fhir_proposals.host.operations.parameters import Arguments
from fhir_proposals.host.people import is_person, reviewer_of
from fhir_proposals.host.refusals import Refusal, took_effect
from fhir_proposals.proposal.builder import Builder
from fhir_proposals.proposal.conversion import add_changes
from fhir_proposals.proposal.portable import findings, parameter, portable_plan
from fhir_proposals.proposal.view import DecisionLine
from fhir_proposals.proposal.view.model import Flag
from fhir_proposals.review import (
    Host,
    Result,
    approve,
    assign,
    open_review,
    prepare,
    reject,
    revise,
    submit,
    withdraw,
)
from fhir_proposals.review.decision.authority import people_behind
from fhir_proposals.review.records.elements import instant

IN_PLACE_OF_A_PROPOSAL = (
    {"name": "proposal", "type": "Bundle", "min": 0, "max": "1"},
    {"name": "change", "type": "Resource", "min": 0, "max": "*"},
    {"name": "reason", "type": "string", "min": 0, "max": "1"},
    {"name": "evidence", "type": "uri", "min": 0, "max": "*"},
)
"""This host's own addition to the guide: it can make the proposal from plain resources."""


class OperationCall(NamedTuple):
    """One request. `host` is under the caller's token."""

    host: Host
    caller: Caller
    task: str
    """The Task in the URL, if there is one."""
    arguments: Arguments

    @property
    def user(self) -> str | None:
        """The caller as `Type/id`, if the token names someone on the Store."""
        return self.host.local(self.caller.user)


def _plan_proposal(call: OperationCall) -> Iterable[Resource | None]:
    review = prepare(call.host, _proposal(call), author=call.user)
    parameters: list[Resource] = portable_plan(review.shown)["parameter"]
    return parameters


def _submit(call: OperationCall) -> Iterator[Resource | None]:
    host, proposal = call.host, _proposal(call)
    task, owner = call.arguments["task"], call.arguments["owner"]
    if task is None:
        submitted = submit(host, proposal, author=call.user, owner=owner)
    else:
        author, editor = (None, call.user) if _is_editor(call, task) else (call.user, None)
        submitted = revise(host, task, proposal, author=author, editor=editor)
        if owner:
            assign(host, task, owner)
    yield _reference("task", submitted.task)
    yield _reference("proposal", submitted.proposal)
    yield parameter("proposal-digest", valueString=submitted.digest)
    yield parameter("state", valueCode=submitted.review.state.value)


def _plan_review(call: OperationCall) -> Iterator[Resource | None]:
    review = open_review(call.host, call.task, reviewer=call.user)
    assert review.stored is not None
    decidable = review.state.is_waiting or review.state.value == "failed"
    for item in portable_plan(review.shown)["parameter"]:
        is_moot = item["name"] == "approvable" and not decidable
        yield parameter("approvable", valueBoolean=False) if is_moot else item
    yield _reference("task", review.reference)
    yield _reference("proposal", review.stored.reference)
    yield parameter("proposal-version", valueId=review.stored.version)
    ran_out = review.history.overdue and review.state.is_waiting
    yield parameter("state", valueCode="expired" if ran_out else review.state.value)
    if review.expires:
        yield parameter("expires", valueDateTime=instant(review.expires))
    yield parameter("view", valueString=review.view)
    yield from (_decision(line) for line in review.history.decisions if not line.earlier_task)


def _decide(call: OperationCall) -> Iterator[Resource | None]:
    host, given = call.host, call.arguments
    approving = given["verdict"] == "approve"
    needed, senseless = ("view", "reason") if approving else ("reason", "group")
    if given[needed] is None or given[senseless]:
        message = f'To {given["verdict"]}, give a "{needed}" and no "{senseless}".'
        raise Refusal("bad-request", message)
    reviewer = reviewer_of(host, call.caller)
    review = open_review(host, call.task)
    seen: dict[str, Any] = {"view": given["view"], "shown_at": given["shown"]}
    if approving:
        result = approve(host, review, reviewer, groups=given["group"], **seen)
    else:
        comment = given["comment"] or ""
        result = reject(host, review, reviewer, reason=given["reason"], comment=comment, **seen)
    yield parameter("state", valueCode=took_effect(result).state.value)
    yield _reference("decision", result.decision)
    yield from _written(result)


def _withdraw(call: OperationCall) -> Iterator[Resource | None]:
    result = withdraw(call.host, call.task, call.arguments["comment"] or "")
    yield parameter("state", valueCode=result.state.value)


ANSWERS: dict[str, Callable[[OperationCall], Iterable[Resource | None]]] = {
    "proposal-plan": _plan_proposal,
    "proposal-submit": _submit,
    "review-plan": _plan_review,
    "review-decide": _decide,
    "review-withdraw": _withdraw,
}
"""By the id of the OperationDefinition. Each gives its parameters, with None for an absent one."""


def _proposal(call: OperationCall) -> Resource:
    host, given = call.host, call.arguments
    changes, reason, evidence = given["change"], given["reason"], given["evidence"]
    proposal: Resource | None = given["proposal"]
    if any((changes, reason, evidence)) if proposal else not changes:
        raise Refusal(
            "bad-request",
            'Give a "proposal". In its place this host also takes each "change", with a "reason" '
            'and "evidence".',
        )
    if proposal:
        return proposal
    # The seed makes a request that is sent twice the same proposal.
    seed = dumps([call.user, changes, reason, evidence], sort_keys=True)
    builder = Builder(
        reason=reason, evidence=evidence, seed=seed, guide=host.guide, definitions=host.definitions
    )
    try:
        add_changes(builder, changes, host.client)
        return builder.build()
    except Refused as error:
        raise Refusal("invalid-proposal", str(error)) from None


def _is_editor(call: OperationCall, task: str) -> bool:
    if call.user is None or not is_person(call.user):
        return False
    review = open_review(call.host, task)
    person = people_behind(call.host, [call.user, *review.authors], review.chart)
    return person[call.user] not in map(person.get, review.authors)


def _decision(line: DecisionLine) -> Resource:
    parts = [
        _reference("reference", line.reference),
        parameter("verdict", valueCode="approve" if line.approved else "reject"),
        _reference("reviewer", line.reviewer),
        parameter("recorded", valueInstant=instant(line.decided)),
        *(
            parameter("index", valueUnsignedInt=index)
            for index in sorted(getattr(line, "entries", ()))
        ),
        line.reason and parameter("reason", valueCode=line.reason),
        line.comment and parameter("comment", valueString=line.comment),
        line.approved and parameter("counts", valueBoolean=line.counts),
        (code := getattr(line, "why_not_code", "")) and parameter("why-not", valueCode=code),
    ]
    return parameter("decision", part=list(filter(None, parts)))


def _written(result: Result) -> Iterator[Resource]:
    for write in result.written:
        parts = [
            parameter("index", valueUnsignedInt=write.entry),
            parameter("target", valueString=write.reference),
            write.version and parameter("version", valueId=write.version),
        ]
        yield parameter("written", part=list(filter(None, parts)))
    yield from findings([Flag("information", "", result.message)])
    yield from findings(
        Flag("error" if issue.is_error else issue.severity, issue.rule, issue.message)
        for issue in result.issues
    )


def _reference(name: str, reference: str | None) -> Resource | None:
    return parameter(name, valueReference={"reference": reference}) if reference else None
