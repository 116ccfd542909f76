"""Find the reviews that a proposal already has, so that it never gets a second way to run."""

from itertools import chain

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
        if marker.state in lifecycle.APPLIED:
            raise WrongState(
                f"This proposal has already been {lifecycle.spoken(marker.state)}, as "
                f"{marker.reference}. To propose any of it again, give it a new identifier."
            )
        if marker.state in lifecycle.UNDER_WAY and not marker.is_task:
            raise WrongState(
                "This proposal has been approved and may be running now. If that was interrupted, "
                f"this finds out how far it got:\n  fhir-proposals apply {marker.reference}"
            )
    return [marker for marker in markers if marker.state in lifecycle.OPEN]


def rival_of(host: Host, marker: Marker, proposal: Resource) -> Marker | None:
    """Another marker of the same proposal that has run, or may be running.

    Creates race, so a proposal can come to have two. Each executor looks only after it has moved
    its own to `executing`. So of two, at least one sees the other and stands down.
    """
    identifier = proposal.get("identifier", {})
    others = _markers(host, identifier) if "value" in identifier else []
    running = (*lifecycle.UNDER_WAY, *lifecycle.APPLIED)
    return next((m for m in others if m.reference != marker.reference and m.state in running), None)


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
    kinds = ("Bundle", "DocumentReference")
    searches = [
        task_search(host, identifier, "requested,accepted,in-progress,failed,completed"),
        *(shapes.query(kind, identifier=_token(identifier)) for kind in kinds),
    ]
    found = _having(identifier, _search(host, searches))
    tasks = [item for item in found if item["resourceType"] == "Task"]
    copies = [shapes.reference_to(item) for item in found if item["resourceType"] in kinds]
    decisions = [records.decision_search(host.guide, target=",".join(copies))] if copies else []
    return [
        *(Marker(task, host.guide) for task in tasks if host.guide.lifecycle.state_of(task)),
        *synchronous_markers(host, _search(host, decisions)),
    ]


def _search(host: Host, searches: list[str]) -> list[Resource]:
    try:
        return list(chain(*host.client.search_many(searches).values()))
    except (Forbidden, NotFound, Rejected):
        # A host that has only synchronous reviews, or only envelopes, may lack the other types.
        if len(searches) == 1:
            return []
        return [found for search in searches for found in _search(host, [search])]


def _having(identifier: Resource, found: list[Resource]) -> list[Resource]:
    """Those that really carry the identifier, in case the server matched loosely."""

    def carried(resource: Resource) -> list[Resource]:
        held = resource.get("identifier", [])
        return held if isinstance(held, list) else [held]

    return [item for item in found if _token(identifier) in map(_token, carried(item))]


def _token(identifier: Resource) -> str:
    return shapes.token(identifier.get("system", ""), identifier.get("value", ""))
