"""Order the writes of a transaction, since some servers run them as they are listed."""

from collections.abc import Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from fhir_proposals.fhir.references import references_in
from fhir_proposals.proposal.model import EntryPlan


def in_sending_order(entries: Sequence[EntryPlan]) -> list[EntryPlan]:
    """Creates, updates, then deletes. None refers forwards, unless some refer in a circle."""
    creates = _creates(entries)
    order = list(creates)
    with suppress(CycleError):
        order = list(_links(creates).static_order())
    others = (
        entry for method in ("PATCH", "DELETE") for entry in entries if entry.method == method
    )
    return [*(creates[url] for url in order), *others]


def circle_in(entries: Sequence[EntryPlan]) -> list[EntryPlan]:
    """Some creates that refer to one another, so that no order puts each after what it needs."""
    creates = _creates(entries)
    try:
        _links(creates).prepare()
    except CycleError as error:
        return [entry for url, entry in creates.items() if url in error.args[1]]
    return []


def _creates(entries: Sequence[EntryPlan]) -> dict[str, EntryPlan]:
    return {entry.full_url: entry for entry in entries if entry.method == "POST"}


def _links(creates: dict[str, EntryPlan]) -> TopologicalSorter[str]:
    return TopologicalSorter(
        {url: [r for r in references_in(e.after) if r in creates] for url, e in creates.items()}
    )
