"""Say in plain words what will work on a server, from the results of its checks."""

from collections.abc import Sequence

from fhir_proposals.conformance.report import Check

_CONSEQUENCES = {
    "pin-delete": "A proposal that deletes a record is refused. Change its status instead.",
    "decimals": "A proposal that writes a decimal such as 1.50 is refused.",
    "versioned-references": "A proposal that writes a reference with a version is refused.",
    "history": "Any edit of a record after the draft is a conflict, as nothing can be rebased.",
    "bundle-kept": "Proposals are stored in envelopes, which takes no step from you.",
    "json-patch": "Some updates are sent as a PUT of the whole record.",
    "fresh-search": "Search lags, so each approval waits for it, and the queue is slow to change.",
    "forward-references": "New records that refer to one another in a circle cannot be written.",
    "audit-events": "It takes no AuditEvents, so their facts are kept on each review's Task.",
    "large-transaction": "A large proposal is refused at submission, and has to be split.",
}


def outlook(checks: Sequence[Check]) -> list[str]:
    """The verdict on the lifecycle, and then what each weakness means for it."""
    failed = [check for check in checks if check.status == "fail"]
    names = [check.id for check in failed]
    if grave := [check.id for check in failed if check.level == "must"]:
        return [
            f"Do not apply proposals with this server as the Store. It fails: {', '.join(grave)}.",
            "It may still hold the chart, if the records of review are on a second server "
            "(Separate records) and each proposal makes one write.",
        ]
    return [
        "Proposals can be submitted, reviewed by one person or several, and applied exactly once.",
        *(words for name, words in _CONSEQUENCES.items() if name in names),
    ]
