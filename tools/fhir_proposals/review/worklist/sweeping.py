"""Expire, re-evaluate and tidy the open reviews. A sweep never executes anything."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain
from typing import Literal

from fhir_proposals.fhir.errors import CannotRun, Error
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.proposal.model import Outcome
from fhir_proposals.review.charts import CachedChart
from fhir_proposals.review.decision.preparing import review_of
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.execution.neighbours import GRACE
from fhir_proposals.review.execution.recovery import settle
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.decisions import decision_search
from fhir_proposals.review.records.elements import (
    HOLDERS,
    PAGE,
    instant,
    is_older,
    pointed_at,
    search_token,
    search_url,
)
from fhir_proposals.review.records.marker import Marker, Moved, markers_among, save_marker
from fhir_proposals.review.records.states import OPEN, ProposalState
from fhir_proposals.review.records.storage import unpack_proposal
from fhir_proposals.review.worklist.listing import review_tasks
from fhir_proposals.store import probe
from fhir_proposals.store.errors import ServerError

SYNCHRONOUS_WINDOW = timedelta(days=30)
"""How far back a sweep looks for interrupted synchronous reviews. `apply` has no such limit."""

_ABOUT_THE_SERVER = (401, 429, 502, 503, 504)
"""Answers that the next review would get too. Any other spoils only the one in hand."""

Action = Literal["unchanged", "expired", "flagged", "cleared", "returned", "applied", "error"]

# What a create or a delete that has become a no-op means for its author.
_NO_OPS = {
    Outcome.EXISTS: "What it creates is now in the chart already.",
    Outcome.ABSENT: "What it deletes has already gone.",
    Outcome.UNCHANGED: "The chart already says what it would write.",
}


@dataclass(frozen=True)
class Swept:
    """What a sweep did with one review. It holds no chart text, so it can be logged."""

    reference: str
    action: Action
    detail: str = ""
    patient: str = ""
    watching: frozenset[str] = frozenset()
    """The records that it rests on, as `Type/id`, and the types that it searches."""


def sweep(
    host: Host, *, patients: Iterable[str] | None = None, grace: timedelta = GRACE
) -> list[Swept]:
    """Look at every open review, or at those of some patients."""
    # All are listed first: changing a Task would move it between the pages of the search.
    if patients is None:
        markers = [*review_tasks(host, (*OPEN, ProposalState.DRAFT)), *_synchronous(host)]
        _remove_probes(host, grace)
    else:
        markers = [m for name in patients for m in review_tasks(host, OPEN, patient=name)]
    swept: list[Swept] = []
    for start in range(0, len(markers), PAGE):
        swept += _sweep_page(host, markers[start : start + PAGE], grace)
    return swept


def _sweep_page(host: Host, markers: Sequence[Marker], grace: timedelta) -> Iterator[Swept]:
    chart = CachedChart(host.client)
    # One unreadable proposal fails the batch. Each is then read, and reported, by itself.
    with suppress(ServerError):
        chart.read_many([name for marker in markers if (name := host.local(marker.focus))])
    for marker in markers:
        try:
            yield _sweep_one(host, marker, chart, grace)
        except Moved:
            yield Swept(marker.reference, "unchanged", patient=_patient(host, marker))
        except ServerError as error:
            if error.unanswered or error.status in _ABOUT_THE_SERVER:
                raise
            # A server's own words may quote the chart.
            answer = error.status or "something other than what was asked for"
            yield Swept(marker.reference, "error", f"The server answered {answer}.")
        except Error as error:
            yield Swept(marker.reference, "error", str(error))


def _sweep_one(host: Host, marker: Marker, chart: CachedChart, grace: timedelta) -> Swept:
    name, patient = marker.reference, _patient(host, marker)
    if marker.state.is_under_way and not is_older(marker.resource, grace, host.clock()):
        return Swept(name, "unchanged", patient=patient)
    if marker.is_overdue(host.clock()):
        # An interrupted `submit` can leave a draft, and the lifecycle lets no draft expire.
        is_draft = marker.state is ProposalState.DRAFT
        save_marker(
            host,
            marker.moved(ProposalState.WITHDRAWN)
            if is_draft
            else marker.returned(ProposalState.EXPIRED),
        )
        return Swept(name, "expired", patient=patient)
    if marker.state is ProposalState.DRAFT:
        return Swept(name, "unchanged", patient=patient)
    if (paired := marker.paired()) is not marker:
        marker = save_marker(host, paired)
    if not marker.state.is_waiting:
        action: Action = "applied" if settle(host, marker).applied else "returned"
        return Swept(name, action, "Its execution was interrupted.", patient)

    focus = host.named(marker.focus, "a stored proposal", HOLDERS)
    resource = chart.read_many([focus])[focus]
    if resource is None:
        raise CannotRun(f"The stored proposal {focus} is not on the server.")
    review = review_of(host, marker, unpack_proposal(resource), CachedChart(chart))
    if review.grounds.unchecked or review.grounds.withheld:
        # What cannot be seen must not clear a flag.
        raise CannotRun("The server would not show all of its evidence and watched searches.")
    flags, kinds = _flags(review)
    action = "unchanged"
    if flags != marker.inputs("grounds-changed"):
        save_marker(host, marker.with_inputs({"grounds-changed": flags}))
        action = "flagged" if flags else "cleared"
    return Swept(name, action, ", ".join(kinds), patient, _watch_set(review))


def _flags(review: Review) -> tuple[list[str], list[str]]:
    """Why the author should look again: in words for the Task, and as codes for a log."""
    plan = review.plan
    flags = list(review.notices)
    kinds = ["grounds"] if flags else []
    for issue in plan.all_issues:
        if issue.is_error:
            flags.append(issue.message)
            kinds.append(issue.rule)
    for entry in plan.entries:
        if entry.outcome in _NO_OPS:
            flags.append(f"{entry.target or entry.type}: {_NO_OPS[entry.outcome]}")
            kinds.append(entry.outcome.value)
    return list(dict.fromkeys(flags)), list(dict.fromkeys(kinds))


def _watch_set(review: Review) -> frozenset[str]:
    plan = review.plan
    assert review.stored is not None
    return frozenset(
        (
            review.stored.reference,
            *(entry.target or entry.type for entry in plan.entries),
            *(name for found in review.grounds.found.values() for name in found),
            *(watch.search.partition("?")[0] for watch in plan.watches),
        )
    )


def _patient(host: Host, marker: Marker) -> str:
    return host.local(pointed_at(marker.resource, "for")) or ""


def _synchronous(host: Host) -> list[Marker]:
    since = "ge" + instant(host.clock() - SYNCHRONOUS_WINDOW)
    decisions = host.client.search(decision_search(host.guide, recorded=since))
    return [m for m in markers_among(host, decisions) if m.state.is_under_way]


def _remove_probes(host: Host, grace: timedelta) -> None:
    """Delete what a process left when it was killed during its probe."""
    tag = search_token(probe.PROBE_TAG["system"], probe.PROBE_TAG["code"])
    with suppress(ServerError):  # They are inert, and this token need not be able to.
        searches = [search_url(kind, _tag=tag) for kind in ("Basic", "Bundle")]
        for resource in chain(*host.client.search_many(searches).values()):
            # Deleting a probe's record while it runs could turn its verdict.
            # The tag is checked in case the server ignored it: these could be anyone's records.
            tags = resource.get("meta", {}).get("tag", [])
            ours = any(probe.PROBE_TAG.items() <= coding.items() for coding in tags)
            if ours and is_older(resource, max(grace, GRACE), host.clock()):
                host.client.delete(reference_to(resource))
