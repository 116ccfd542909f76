"""Send the transaction, without any optional part that the server is found to refuse."""

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import text
from fhir_proposals.review.errors import NO_PROVENANCE, unsafe_server
from fhir_proposals.review.execution.attempt import Approval, Replanned
from fhir_proposals.review.execution.probing import would_accept
from fhir_proposals.review.execution.transaction import audit_facts, build_transaction
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.store.abilities import Ability
from fhir_proposals.store.errors import Forbidden, NotFound, Rejected, ServerError, TooLarge
from fhir_proposals.store.transactions import create_entry


def send(
    host: Host, approval: Approval, task: ReviewTask, now: Replanned
) -> tuple[Resource, list[Issue]]:
    """Commit. It is sent again only after a refusal, which wrote nothing, for a cause now gone.

    Gives the server's response, and the facts that are on the Task for want of AuditEvents.
    """
    audited, conditional = host.probed.get(Ability.AUDIT_EVENTS, True), True
    for_everyone = False  # Whether it takes no AuditEvent at all, of any content or caller.
    while True:
        transaction = build_transaction(
            host, approval, task, now, audited=audited, conditional=conditional
        )
        try:
            response = host.client.transaction(transaction)
        except TooLarge:
            raise
        except (Forbidden, NotFound, Rejected) as error:
            entries = transaction["entry"]
            events = [e for e in entries if e["request"]["url"] == "AuditEvent"]
            if events and _may_be_for_audit(host, task, events[0], error):
                audited = False
                for_everyone = error.status in (405, 501)
            elif isinstance(error, Rejected) and _is_too_long_for_conditions(host, task, entries):
                # The plan has just run those searches, and the Task's pin stops a replay.
                conditional = False
            elif error.unsupported and _refuses_provenance(host, task, entries):
                raise unsafe_server(NO_PROVENANCE) from None
            else:
                raise
        else:
            if for_everyone:
                host.probed[Ability.AUDIT_EVENTS] = False
            return response, [] if audited else audit_facts(approval, now)


def _may_be_for_audit(host: Host, task: ReviewTask, event: Resource, error: ServerError) -> bool:
    # A server that checks pins first never gets as far as the event in a test transaction.
    if error.status == 405 or "AuditEvent" in str(error):
        return True
    return not would_accept(host, task, [event]) and would_accept(host, task, [])


def _refuses_provenance(host: Host, task: ReviewTask, entries: list[Resource]) -> bool:
    stand_in = create_entry(_stand_in(task, entries))
    return not would_accept(host, task, [stand_in]) and would_accept(host, task, [])


def _stand_in(task: ReviewTask, entries: list[Resource]) -> Resource:
    """The Provenance of a commit, for a test transaction that has nothing clinical in it."""
    record = next(each for each in entries if each["request"]["url"] == "Provenance")
    return {**record["resource"], "meta": {}, "target": [{"reference": task.reference}]}


def _is_too_long_for_conditions(host: Host, task: ReviewTask, entries: list[Resource]) -> bool:
    """Some servers take few entries at once if one of them is a conditional create."""
    if not any(text(each, "request", "ifNoneExist") for each in entries):
        return False
    stand_in = _stand_in(task, entries)  # For the creates.
    request = {"method": "POST", "url": "Provenance", "ifNoneExist": "_id=none-has-this-id"}
    reads = [{"request": {"method": "GET", "url": task.focus}}] * (len(entries) - 2)
    return not would_accept(host, task, [{"resource": stand_in, "request": request}, *reads])
