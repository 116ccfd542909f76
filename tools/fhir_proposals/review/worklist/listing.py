"""The queue of reviews, read from the Tasks."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import chain
from typing import NamedTuple
from urllib.parse import urlencode

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.validation.recognise import fitting_profile
from fhir_proposals.proposal.view import patient_name
from fhir_proposals.review.charts import search_all
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.decisions import decision_search, read_decisions
from fhir_proposals.review.records.elements import (
    PAGE,
    code_in,
    party_in,
    pointed_at,
    read_instant,
    record_token,
    search_token,
    search_url,
)
from fhir_proposals.review.records.marker import Marker, holds_proposals, markers_among
from fhir_proposals.review.records.projection import FULFILL, expiry_of
from fhir_proposals.review.records.states import OPEN, ProposalState, state_of

_TASKS_IN_A_SEARCH = 30
_NEVER = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class QueueItem:
    """One review in the queue."""

    task: str
    state: ProposalState
    summary: str
    patient: str
    author: str
    owner: str
    risk: str
    """The tier when it was submitted. It sorts the queue, and gates nothing."""
    submitted: datetime | None
    expires: datetime | None
    flags: tuple[str, ...]
    """Why `sweep` thinks that the author should look again."""
    patient_name: str = ""
    """Empty if this token may not read the patient."""
    approvals: tuple[str, ...] = ()
    """Who has approved this version so far. Opening the review says which of those still count."""
    reviewers: int = 1
    """How many approvals the Task says that it needs."""


class QueuePage(NamedTuple):
    """Part of the queue."""

    items: list[QueueItem]
    total: int
    """How many reviews match, on all pages."""


def queue(
    host: Host,
    *,
    patient: str | None = None,
    owner: str | None = None,
    author: str | None = None,
    states: Iterable[str] = OPEN,
    flagged: bool = False,
) -> list[QueueItem]:
    """The reviews in these states: the highest risk first, then the soonest to expire."""
    page = queue_page(
        host,
        patient=patient,
        owner=owner,
        author=author,
        states=states,
        flagged=flagged,
        limit=None,
    )
    return page.items


def queue_page(
    host: Host,
    *,
    patient: str | None = None,
    owner: str | None = None,
    author: str | None = None,
    states: Iterable[str] = OPEN,
    flagged: bool = False,
    offset: int = 0,
    limit: int | None = 50,
) -> QueuePage:
    """`queue`, a page at a time. Names and approvals are read only for that page."""
    filters = {}
    for name, reference in (("patient", patient), ("owner", owner), ("author", author)):
        if reference is not None:
            filters[name] = host.local(reference) or ""
            if not filters[name]:
                raise CannotRun(f'"{reference}" is not a reference to this server, as Type/id is.')
    # No search finds an author who is only displayed, as one who is not on the server is.
    author = filters.pop("author", None)
    rows = [(_item(marker), marker) for marker in review_tasks(host, states, **filters)]
    rows = [
        (item, marker)
        for item, marker in rows
        if (author is None or host.local(item.author) == author) and (item.flags or not flagged)
    ]
    tiers = {code: -rank for rank, code in enumerate(host.guide.codes("risk-tier"))}
    rows.sort(key=lambda row: (tiers.get(row[0].risk, 1), row[0].expires or _NEVER, row[0].task))
    page = rows[max(offset, 0) :][:limit]
    names = _patient_names(host, {item.patient for item, _ in page})
    approvals = _approvals(host, [marker for _, marker in page])
    items = [
        replace(
            item, patient_name=names.get(item.patient, ""), approvals=approvals.get(item.task, ())
        )
        for item, _ in page
    ]
    return QueuePage(items, len(rows))


def _patient_names(host: Host, patients: Set[str]) -> dict[str, str]:
    reading = Reading(host.client, host.definitions)
    reading.read(sorted(patients))
    return {name: patient_name(r) for name in patients if (r := reading.records.get(name))}


def _approvals(host: Host, markers: Sequence[Marker]) -> dict[str, tuple[str, ...]]:
    waiting = {m.reference: m for m in markers if m.state.is_waiting and m.decisions}
    names = list(waiting)
    searches = [
        decision_search(host.guide, target=",".join(names[start : start + _TASKS_IN_A_SEARCH]))
        for start in range(0, len(names), _TASKS_IN_A_SEARCH)
    ]
    approvers: dict[str, dict[str, None]] = {name: {} for name in names}
    for decision in read_decisions(search_all(host.client, searches), host.guide):
        if (marker := waiting.get(decision.task or "")) is None:
            continue
        if not decision.approved:
            approvers[marker.reference].clear()
        elif (decision.version, decision.digest) == (marker.proposal_version, marker.digest):
            approvers[marker.reference][decision.reviewer] = None
    return {name: tuple(reviewers) for name, reviewers in approvers.items()}


def review_tasks(host: Host, states: Iterable[str], **filters: str) -> Iterator[Marker]:
    """The review Tasks in these states."""
    table, wanted = host.guide.lifecycle, set(states)
    if unknown := wanted - table.states.keys():
        raise CannotRun(f'"{min(unknown)}" is not a state. Choose from: {", ".join(table.states)}.')
    statuses = ",".join(sorted({table.states[state].status for state in wanted}))
    search = search_url("Task", status=statuses, _count=PAGE, **filters)
    for resource in chain(_coded(host, search), _uncoded(host, search)):
        if state_of(resource, host.guide) in wanted:
            yield Marker(resource, host.guide)


def _coded(host: Host, search: str) -> Iterator[Resource]:
    code = urlencode({"code": record_token(host.guide, "review")})
    # A server that ignored `code` must not make a sweep expire other people's Tasks.
    return (item for item in host.client.iter_search(f"{search}&{code}") if _has_code(host, item))


def _uncoded(host: Host, search: str) -> Iterator[Resource]:
    """The guide only advises its own code. A review without it is known by what its focus holds.

    A Store need not have this search, so it may be refused.
    """
    narrowing = {
        "intent": "proposal",
        "code": search_token(FULFILL["system"], FULFILL["code"]),
        "code:not": record_token(host.guide, "review"),
    }
    reading = Reading(host.client, host.definitions)
    found = reading.search([f"{search}&{urlencode(narrowing)}"], optional=True)
    markers = [
        marker
        for marker in markers_among(host, chain(*found.values()))
        if holds_proposals(host, marker.focus) and not _has_code(host, marker.resource)
    ]
    reading.read(marker.focus for marker in markers)
    for marker in markers:
        if fitting_profile(reading.records.get(marker.focus) or {}, host.guide):
            yield marker.resource


def _has_code(host: Host, resource: Resource) -> bool:
    codings = resource.get("code", {}).get("coding", [])
    return code_in(codings, host.guide.system("proposal-record")) == "review"


def _item(marker: Marker) -> QueueItem:
    resource = marker.resource
    tier = next(iter(marker.inputs("risk-tier")), None)
    return QueueItem(
        task=marker.reference,
        state=marker.state,
        summary=resource.get("description", ""),
        patient=pointed_at(resource, "for"),
        author=party_in(resource.get("requester")),
        owner=pointed_at(resource, "owner"),
        risk=tier.get("code", "") if isinstance(tier, dict) else "",
        submitted=read_instant(resource.get("authoredOn")),
        expires=expiry_of(resource),
        flags=tuple(map(str, marker.inputs("grounds-changed"))),
        reviewers=max([1, *(n for n in marker.inputs("required-reviewers") if type(n) is int)]),
    )
