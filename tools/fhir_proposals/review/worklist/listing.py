"""The queue of reviews, read from the Tasks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from urllib.parse import urlencode

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.validation.recognise import fitting_profile
from fhir_proposals.review.host import Host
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
from fhir_proposals.review.records.projection import FULFILL, expiry_of, input_values
from fhir_proposals.review.records.states import OPEN, ProposalState, state_of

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
    filters = {}
    for name, reference in (("patient", patient), ("owner", owner), ("author", author)):
        if reference is not None:
            filters[name] = host.local(reference) or ""
            if not filters[name]:
                raise CannotRun(f'"{reference}" is not a reference to this server, as Type/id is.')
    # No search finds an author who is only displayed, as one who is not on the server is.
    author = filters.pop("author", None)
    items = [_item(marker) for marker in review_tasks(host, states, **filters)]
    items = [item for item in items if author is None or host.local(item.author) == author]
    tiers = {code: -rank for rank, code in enumerate(host.guide.codes("risk-tier"))}
    items.sort(key=lambda item: (tiers.get(item.risk, 1), item.expires or _NEVER, item.task))
    return [item for item in items if item.flags or not flagged]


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
    reading = Reading(host.client, host.guide.definitions)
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
    tier = next(iter(input_values(resource, "risk-tier", marker.guide)), None)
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
        flags=tuple(map(str, input_values(resource, "grounds-changed", marker.guide))),
    )
