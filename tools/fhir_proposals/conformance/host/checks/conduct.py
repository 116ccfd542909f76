"""What has to hold throughout. These read the journal of all that the other checks caused."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from fhir_proposals.conformance.host import records
from fhir_proposals.conformance.host.calls import FHIR_JSON, TOKEN_PREFIX, Call, Parts
from fhir_proposals.conformance.host.chart import CHART_WORDS
from fhir_proposals.conformance.host.scene import HostUnderTest
from fhir_proposals.conformance.host.store import Effect, Exchange, Sent
from fhir_proposals.conformance.running import Failed, Skipped, require
from fhir_proposals.conformance.table import CheckTable
from fhir_proposals.fhir.documents import read_bytes
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import choice, objects, text
from fhir_proposals.fhir.references import ID
from fhir_proposals.guide import home
from fhir_proposals.proposal.validation import Checker

CHECKS = CheckTable[HostUnderTest]("conduct")

_NAME = re.compile(rf"[A-Z][A-Za-z]+/{ID}")
_PROFILES = {
    ("Task", ""): "ChangeProposalHostedTask",
    ("Bundle", ""): "ChangeProposalBundle",
    ("DocumentReference", ""): "ChangeProposalEnvelope",
    ("AuditEvent", ""): "ChangeProposalAuditEvent",
    ("Provenance", "decision"): "ChangeProposalDecision",
    ("Provenance", "execution"): "ChangeProposalProvenance",
}


def _some(found: list[Any]) -> list[Any]:
    if not found:
        raise Skipped("The checks that were run gave it nothing to judge.")
    return found


def _exchanges(session: HostUnderTest) -> Iterator[tuple[Exchange, Call]]:
    """Each request that was made with one of the suite's tokens, and that token's call."""
    calls = {call.token: call for call in session.calls if call.token}
    return ((e, calls[e.token]) for e in session.store.journal if e.token in calls)


def _effects(session: HostUnderTest, resource_type: str = "") -> list[Effect]:
    effects = (each for exchange in session.store.journal for each in exchange.effects)
    return [each for each in effects if each.reference.startswith(resource_type)]


def _writes(session: HostUnderTest, resource_type: str) -> list[Sent]:
    sent = (each for exchange in session.store.journal for each in exchange.sent)
    return [each for each in sent if not each.reads and each.url.startswith(resource_type)]


def _checker(session: HostUnderTest) -> Checker:
    """A vendor may add extensions of its own, which the suite has no definitions of."""
    return Checker(session.store.guide, allow_extensions=["http://", "https://", "urn:"])


def _require_valid(checker: Checker, resource: Resource, profile: str, what: str) -> None:
    errors = [issue for issue in checker.check(resource, [profile]).issues if issue.is_error]
    said = " ".join(f"{issue.path}: {issue.message}" for issue in errors[:3])
    require(not errors, f"{what} is not a valid {profile}.", said)


@CHECKS.check("operation-4", "Each refusal has the guide's form, and has changed nothing")
def refusals(session: HostUnderTest) -> None:
    guide = session.store.guide
    changing = {c.token for e, c in _exchanges(session) if any(x.in_chart for x in e.effects)}
    for call in _some([call for call in session.calls if call.status not in (0, 200)]):
        issue, kind = [*objects(call.answer, "issue"), {}][0], guide.refusals.get(call.refusal)
        coded = text(issue, "details", "coding", 0, "system") == guide.system("refusal")
        if not (kind and coded):
            raise Failed("A refusal has none of the guide's codes.", str(call))
        right = (call.status, issue.get("code")) == (kind.status, kind.issue_type)
        require(right, f"The refusal {kind.code} has the wrong status or issue code.", str(call))
        told = issue.get("severity") == "error" and text(issue, "details", "text")
        require(told, "A refusal is not an error with a text for a person.", str(call))
        excused = kind.code == "outcome-unknown" or call.token in session.excused
        require(
            excused or call.token not in changing, "A refused call changed the chart.", str(call)
        )


def _require_defined(found: Parts, defined: dict[str, Any], where: str) -> None:
    for name, rule in defined.items():
        items, (least, most) = found.named(name), rule["card"].split("..")
        counted = len(items) >= int(least) and (most == "*" or len(items) <= int(most))
        require(counted, f"{where} does not have {rule['card']} {name}.")
        for item in items:
            if "parts" in rule:
                _require_defined(Parts(objects(item, "part")), rule["parts"], f"{where}'s {name}")
            else:
                kind = "Resource" if "resource" in item else choice(item, "value")[0]
                typed = kind.lower() == rule["type"].lower()
                require(typed, f"{where} has a {name} that is not of type {rule['type']}.")


@CHECKS.check("operation-1", "Each answer has the parameters that its operation defines")
def answers(session: HostUnderTest) -> None:
    defined = yaml.safe_load(read_bytes(home.root() / "ig/operations.yaml"))
    for call in _some([call for call in session.calls if call.status == 200]):
        require(call.media_type == FHIR_JSON, f"An answer is not {FHIR_JSON}.", call.media_type)
        name = f"{'review' if call.path.startswith('Task') else 'proposal'}-{call.operation}"
        for each in filter(None, (name, defined[name].get("out-also"))):
            _require_defined(call.out, defined[each]["out"], f"An answer of ${call.operation}")


@CHECKS.check("operation-3 version-5", "Each plan is valid, has its digest, and wrote nothing")
def plans(session: HostUnderTest) -> None:
    for exchange, call in _exchanges(session):
        reading = call.operation != "plan" or all(each.reads for each in exchange.sent)
        require(reading, "$plan sent a write to the Store.")
    checker = _checker(session)
    for call in _some([c for c in session.calls if (c.operation, c.status) == ("plan", 200)]):
        _require_valid(checker, call.answer, "ChangeProposalPlan", "A plan")


@CHECKS.check("review-8 review-4 audit-1 audit-2", "Each record that was written fits its profile")
def valid_records(session: HostUnderTest) -> None:
    checker = _checker(session)
    for record in _some([each.after for each in _effects(session) if each.after]):
        profile = _PROFILES.get((record["resourceType"], records.record_kind(record)))
        # A probe's record is about no patient, so it names nothing that the suite wrote.
        if profile and not session.store.suites_own.isdisjoint(_NAME.findall(dumps(record))):
            _require_valid(checker, record, profile, f"A stored {record['resourceType']}")


@CHECKS.check("review-2 safety-6", "A Task moves only along the lifecycle, and under a pin")
def lifecycle(session: HostUnderTest) -> None:
    guide = session.store.guide
    unpinned = [each for each in _writes(session, "Task/") if not each.pin]
    require(not unpinned, "A Task was updated without a pin.")
    for effect in _some([each for each in _effects(session, "Task/") if each.before]):
        reached = [guide.lifecycle.state_of(effect.before) or ""]
        for state in reached:
            reached += set(guide.lifecycle.successors(state)) - set(reached)
        moved = effect.after and guide.lifecycle.state_of(effect.after)
        require(moved in reached, f"A Task that was {reached[0]} went where no transition leads.")


@CHECKS.check("review-7", "No decision is updated or deleted")
def immutable_decisions(session: HostUnderTest) -> None:
    made = {e.reference for e in _effects(session) if records.record_kind(e.after) == "decision"}
    _some(list(made))
    tried = [each for each in _writes(session, "Provenance/") if each.url in made]
    require(not tried, "The host tried to update or delete a decision.")


@CHECKS.check(
    "safety-6 safety-8 authority-3 human-1 execution-2",
    "The chart is written only during an approval, in a transaction that pins the Task",
)
def commits(session: HostUnderTest) -> None:
    for exchange, call in _some([(e, c) for e, c in _exchanges(session) if e.aims_at_chart]):
        during = call.approves and exchange.at < call.ended_at
        require(during, "The chart was written outside a reviewer's approval.")
        task = call.path.rpartition("/")[0]
        marked = any(each.url == task and each.pin for each in exchange.sent)
        atomic = exchange.kind == "transaction" and marked
        require(atomic, "The chart was written without a pinned Task in the same transaction.")
        for each in exchange.sent:
            unresolved = each.resource.get("resourceType") == "Parameters"
            require(not unresolved, "A FHIRPath Patch was sent as it was written.")
            pinned = each.pin or each.method == "POST" or each.reads
            require(pinned, "An update or a delete was sent without a pin.")


@CHECKS.check("operation-5 safety-8", "Each request carries the token of the call that it serves")
def tokens(session: HostUnderTest) -> None:
    for exchange, call in _some(list(_exchanges(session))):
        # The AuditEvent of a failed attempt may follow the answer.
        audits = all(each.url == "AuditEvent" for each in exchange.sent)
        require(audits or exchange.at < call.ended_at, "A token was used after its call had ended.")


@CHECKS.check("drift-1", "Each read and search goes past caches")
def fresh_reads(session: HostUnderTest) -> None:
    for exchange, _ in _some(list(_exchanges(session))):
        reads = any(e.reads and not e.url.endswith("validate") for e in exchange.sent)
        fresh = "no-cache" in exchange.request.headers.get("cache-control", "")
        require(fresh or not reads, "A read or search lacks Cache-Control: no-cache.")


@CHECKS.check("authority-5 audit-2", "No record holds a token, and no AuditEvent the chart's text")
def privacy(session: HostUnderTest) -> None:
    for record in _some([each.after for each in _effects(session) if each.after]):
        written = dumps(record)
        require(TOKEN_PREFIX not in written, "A token was written to the Store.")
        quoting = any(word in written for word in CHART_WORDS)
        is_audit = record["resourceType"] == "AuditEvent"
        require(not (is_audit and quoting), "An AuditEvent holds text from the chart.")
