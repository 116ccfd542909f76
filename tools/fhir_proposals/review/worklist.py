"""The queue of reviews, read from the Tasks alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.review import lifecycle, shapes, task
from fhir_proposals.review.host import Host, moment
from fhir_proposals.review.marker import Marker

_NEVER = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Item:
    """One review in the queue."""

    task: str
    state: str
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
    states: Iterable[str] = lifecycle.OPEN,
    flagged: bool = False,
) -> list[Item]:
    """The reviews in these states: the highest risk first, then the soonest to expire."""
    filters = {}
    for name, reference in (("patient", patient), ("owner", owner), ("author", author)):
        if reference is not None:
            filters[name] = host.local(reference) or ""
            if not filters[name]:
                raise CannotRun(f'"{reference}" is not a reference to this server, as Type/id is.')
    # No search finds an author who is only displayed, as one who is not on the server is.
    author = filters.pop("author", None)
    items = [_item(marker) for marker in tasks(host, states, **filters)]
    items = [item for item in items if author is None or host.local(item.author) == author]
    tiers = {code: -rank for rank, code in enumerate(host.guide.codes("risk-tier"))}
    items.sort(key=lambda item: (tiers.get(item.risk, 1), item.expires or _NEVER, item.task))
    return [item for item in items if item.flags or not flagged]


def tasks(host: Host, states: Iterable[str], **filters: str) -> Iterator[Marker]:
    """The review Tasks in these states."""
    table, wanted = host.guide.lifecycle, set(states)
    if unknown := wanted - table.states.keys():
        raise CannotRun(f'"{min(unknown)}" is not a state. Choose from: {", ".join(table.states)}.')
    search = shapes.query(
        "Task",
        code=shapes.record_token(host.guide, "review"),
        status=",".join(sorted({table.states[state].status for state in wanted})),
        _count=shapes.PAGE,
        **filters,
    )
    system = host.guide.system("proposal-record")
    for resource in host.client.iter_search(search):
        # A server that ignored `code` must not make a sweep expire other people's Tasks.
        kind = shapes.code_in(resource.get("code", {}).get("coding", []), system)
        if kind == "review" and lifecycle.state_of(resource, host.guide) in wanted:
            yield Marker(resource, host.guide)


def _item(marker: Marker) -> Item:
    resource = marker.resource
    tier = next(iter(task.inputs(resource, "risk-tier", marker.guide)), None)
    return Item(
        task=marker.reference,
        state=marker.state,
        summary=resource.get("description", ""),
        patient=shapes.pointed_at(resource, "for"),
        author=shapes.party_in(resource.get("requester")),
        owner=shapes.pointed_at(resource, "owner"),
        risk=tier.get("code", "") if isinstance(tier, dict) else "",
        submitted=moment(resource.get("authoredOn")),
        expires=task.expiry_of(resource),
        flags=tuple(map(str, task.inputs(resource, "grounds-changed", marker.guide))),
    )
