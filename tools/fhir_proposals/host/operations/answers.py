"""What each operation does: one call of `review`, and its answer as the guide's parameters."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import objects
from fhir_proposals.host.authorization import Caller
from fhir_proposals.host.operations.parameters import Arguments
from fhir_proposals.host.refusals import Refusal, perhaps_committing, took_effect
from fhir_proposals.proposal.builder import Builder
from fhir_proposals.proposal.conversion import add_changes
from fhir_proposals.proposal.portable import findings, parameter
from fhir_proposals.proposal.view.model import Flag
from fhir_proposals.review import (
    Host,
    Result,
    approve,
    assign,
    open_review,
    plan_parameters,
    prepare,
    reject,
    revise,
    settle,
    submit,
    withdraw,
)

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


def _plan_proposal(call: OperationCall) -> list[Resource]:
    proposal, notes = _proposal(call)
    review = prepare(call.host, proposal, author=call.user)
    return [*objects(plan_parameters(call.host, review), "parameter"), *_as_findings(notes)]


def _submit(call: OperationCall) -> Iterator[Resource | None]:
    host, (proposal, notes) = call.host, _proposal(call)
    task, owner = call.arguments["task"], call.arguments["owner"]
    if task is None:
        submitted = submit(host, proposal, author=call.user, owner=owner)
    else:
        submitted = revise(host, task, proposal, editor=call.user)
        if owner:
            assign(host, task, owner)
    yield _reference("task", submitted.task)
    yield _reference("proposal", submitted.proposal)
    yield parameter("proposal-digest", valueString=submitted.digest)
    yield parameter("state", valueCode=submitted.review.state.value)
    yield from _as_findings(notes)


def _plan_review(call: OperationCall) -> list[Resource]:
    review = open_review(call.host, call.task, reviewer=call.user)
    return objects(plan_parameters(call.host, review), "parameter")


def _decide(call: OperationCall) -> Iterator[Resource | None]:
    host, given = call.host, call.arguments
    approving = given["verdict"] == "approve"
    needed, senseless = ("view", "reason") if approving else ("reason", "group")
    if given[needed] is None or given[senseless]:
        message = f'To {given["verdict"]}, give a "{needed}" and no "{senseless}".'
        raise Refusal("bad-request", message)
    reviewer, review = call.caller.reviewer(host), open_review(host, call.task)
    said = {"view": given["view"], "shown_at": given["shown"], "comment": given["comment"] or ""}
    if approving:
        with perhaps_committing():
            result = approve(host, review, reviewer, groups=given["group"], **said)
    else:
        result = reject(host, review, reviewer, reason=given["reason"], **said)
    yield parameter("state", valueCode=took_effect(result).state.value)
    yield _reference("decision", result.decision)
    yield from _written(result)


def _withdraw(call: OperationCall) -> Iterator[Resource | None]:
    result = withdraw(call.host, call.task, call.arguments["comment"] or "")
    yield parameter("state", valueCode=result.state.value)


def _settle(call: OperationCall) -> Iterator[Resource | None]:
    said = {name: call.arguments[name] for name in ("written", "target", "comment")}
    result = settle(call.host, call.task, call.caller.reviewer(call.host), **said)
    yield parameter("state", valueCode=result.state.value)
    yield from (each for each in _written(result) if each["name"] == "written")


ANSWERS: dict[str, Callable[[OperationCall], Iterable[Resource | None]]] = {
    "proposal-plan": _plan_proposal,
    "proposal-submit": _submit,
    "review-plan": _plan_review,
    "review-decide": _decide,
    "review-withdraw": _withdraw,
    "review-settle": _settle,
}
"""By the id of the OperationDefinition. Each gives its parameters, with None for an absent one."""


def _proposal(call: OperationCall) -> tuple[Resource, list[str]]:
    """The proposal and, if it was made here, a note on each change that it leaves out."""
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
        return proposal, []
    # The seed makes a request that is sent twice the same proposal.
    seed = dumps([call.user, changes, reason, evidence], sort_keys=True)
    builder = Builder(
        reason=reason, evidence=evidence, seed=seed, guide=host.guide, definitions=host.definitions
    )
    try:
        notes = add_changes(builder, changes, host.chart)
        return builder.build(), notes
    except Refused as error:
        raise Refusal("invalid-proposal", str(error)) from None


def _written(result: Result) -> Iterator[Resource]:
    for write in result.written:
        parts = [
            parameter("index", valueUnsignedInt=write.entry),
            parameter("target", valueString=write.reference),
            write.version and parameter("version", valueId=write.version),
        ]
        yield parameter("written", part=list(filter(None, parts)))
    flag = Flag("warning" if result.next_step else "information", "", result.message)
    yield from findings([flag])
    yield from findings(
        Flag("error" if issue.is_error else issue.severity, issue.rule, issue.message)
        for issue in result.issues
    )


def _as_findings(notes: Iterable[str]) -> Iterator[Resource]:
    return findings(Flag("information", "", note) for note in notes)


def _reference(name: str, reference: str | None) -> Resource | None:
    return parameter(name, valueReference={"reference": reference}) if reference else None
