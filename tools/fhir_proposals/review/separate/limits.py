"""What cannot be applied by one plain write, and so is refused before anyone reviews it."""

from collections.abc import Iterator, Sequence

from fhir_proposals.fhir.versions import is_partial
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.errors import UnsafeServer
from fhir_proposals.review.host import Host


def chart_obstacles(host: Host, writes: Sequence[EntryPlan]) -> Iterator[UnsafeServer]:
    """Why the chart server could not take these writes all or nothing, losing no edit."""
    if len(writes) > 1:
        yield UnsafeServer(
            f"This would make {len(writes)} writes. The chart's server takes one at a time, so "
            "some could be saved without the others. Propose each by itself.",
            refusal="unsupported",
        )
    for entry in (entry for entry in writes if entry.target):
        action = "delete" if entry.method == "DELETE" else "update"
        if action not in host.chart_pins or not entry.current_version:
            yield UnsafeServer(
                f"The chart's server is not known to honour the version pin when it is asked to "
                f"{action} {entry.target}, so that could destroy someone's edit. An operator who "
                "has tested that it does can say so."
            )
        elif action == "update" and is_partial(entry.before):
            yield UnsafeServer(
                f"The server showed you only part of {entry.target}, so this change could erase "
                "what is hidden. Someone who can read all of it must approve this."
            )


def writes_to_store(host: Host, writes: Sequence[EntryPlan]) -> Sequence[EntryPlan]:
    """The writes that go to the Store. With a chart server none do, and it must take them."""
    if host.chart_server is None:
        return writes
    for obstacle in chart_obstacles(host, writes):
        raise obstacle
    return ()
