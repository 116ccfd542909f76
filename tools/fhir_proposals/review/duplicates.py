"""Find the reviews that a proposal already has, so that it never gets a second way to run."""

from contextlib import suppress

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.review import lifecycle, records, shapes
from fhir_proposals.review.errors import WrongState
from fhir_proposals.review.host import Host
from fhir_proposals.review.marker import Marker, amend
from fhir_proposals.store.errors import Forbidden, NotFound, Rejected


def task_search(host: Host, identifier: Resource, statuses: str) -> str:
    """The search for the review Tasks of the proposal with this identifier."""
    return shapes.query(
        "Task",
        identifier=_token(identifier),
        code=shapes.record_token(host.guide, "review"),
        status=statuses,
    )


def open_reviews(host: Host, proposal: Resource) -> list[Marker]:
    """The open markers of a proposal, Tasks first. Raises if it has run, or may be running."""
    markers = _markers(host, proposal["identifier"])
    for marker in markers:
        if marker.state == "applied":
            raise WrongState(
                f"This proposal has already been applied, as {marker.reference}. To make the same "
                "changes again, give it a new identifier."
            )
        if marker.state in lifecycle.UNDER_WAY and not marker.is_task:
            raise WrongState(
                "This proposal has been approved and may be running now. If that was interrupted, "
                f"this finds out how far it got:\n  fhir-proposals apply {marker.reference}"
            )
    return [marker for marker in markers if marker.state in lifecycle.OPEN]


def supersede(host: Host, marker: Marker) -> None:
    """Close a review in favour of another. Raises if it has been applied."""
    amend(host, marker, superseded)


def superseded(marker: Marker) -> Marker:
    """A marker that has been replaced. One that is closed already stays as it is."""
    if marker.state in lifecycle.APPLIED:
        raise WrongState(
            f"This proposal replaces {marker.reference}, which has been "
            f"{lifecycle.spoken(marker.state)}. Draft it again from the chart as it is now."
        )
    if marker.state not in (*lifecycle.OPEN, "draft"):
        return marker
    return marker.moved(*lifecycle.by_way_of_review(marker.state, "superseded"))


def synchronous_markers(host: Host, decisions: list[Resource]) -> list[Marker]:
    """The decisions that are commit markers."""
    url = host.guide.url("execution-state")
    return [Marker(item, host.guide) for item in decisions if shapes.extensions(item, url)]


def _markers(host: Host, identifier: Resource) -> list[Marker]:
    statuses = "requested,accepted,in-progress,failed,completed"
    tasks = _having(identifier, _search(host, task_search(host, identifier, statuses)))
    copies = [
        shapes.reference_to(copy)
        for kind in ("Bundle", "DocumentReference")
        for copy in _having(
            identifier, _search(host, shapes.query(kind, identifier=_token(identifier)))
        )
    ]
    decisions = records.decision_search(host.guide, target=",".join(copies))
    return [
        *(Marker(task, host.guide) for task in tasks if host.guide.lifecycle.state_of(task)),
        *synchronous_markers(host, _search(host, decisions) if copies else []),
    ]


def _search(host: Host, search: str) -> list[Resource]:
    # A host that reviews only synchronously, or only in envelopes, has no use for the other types.
    with suppress(Forbidden, NotFound, Rejected):
        return host.client.search(search)
    return []


def _having(identifier: Resource, found: list[Resource]) -> list[Resource]:
    """Those that really carry the identifier, in case the server matched loosely."""

    def carried(resource: Resource) -> list[Resource]:
        held = resource.get("identifier", [])
        return held if isinstance(held, list) else [held]

    return [item for item in found if _token(identifier) in map(_token, carried(item))]


def _token(identifier: Resource) -> str:
    return shapes.token(identifier.get("system", ""), identifier.get("value", ""))
