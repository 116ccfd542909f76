"""Say before a decision what the server would not apply, and what is not yet known about that."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.errors import UnsafeServer
from fhir_proposals.review.execution.obstacles import (
    OPERATOR_CAN_PROBE,
    TESTED_FOR,
    known_obstacles,
    read_capabilities,
    untested,
)
from fhir_proposals.review.execution.order import circle_in
from fhir_proposals.review.execution.size import check_size
from fhir_proposals.review.host import Host
from fhir_proposals.review.separate.limits import chart_obstacles
from fhir_proposals.store.abilities import Ability

_UNSAFE, _UNTESTED = "unsafe-store", "untested-store"


def with_obstacles(host: Host, review: Review, *, probe: bool = False) -> Review:
    """The review with an error for each thing that its server is known to lack. It only reads.

    `probe` is for the token that would approve. What only a write can show is then tried on Basic
    records about nobody, and a delete that this token cannot test is an error too.
    """
    open_questions = _open_questions(host, review)
    found = []
    if probe and open_questions:
        unknown = host.try_on_scratch(sorted({ability for _, ability in open_questions}))
        found = [
            (entry.index, untested(entry, [ability]))
            for entry, ability in open_questions
            if ability is Ability.PINNED_DELETE and ability in unknown
        ]
    errors = (
        (index, Issue("error", _UNSAFE, why, code="not-supported"))
        for index, why in (*_obstacles(host, review), *found)
    )
    return with_untested(host, _noting(review, _UNSAFE, errors))


def with_untested(host: Host, review: Review) -> Review:
    """The review with a warning for each write that may yet be refused. It asks nothing."""
    warnings = (
        (entry.index, Issue("warning", _UNTESTED, _not_yet_known(ability), code="not-supported"))
        for entry, ability in _open_questions(host, review)
        if not any(note.rule == _UNSAFE for note in review.notes.get(entry.index, ()))
    )
    return _noting(review, _UNTESTED, warnings)


def _not_yet_known(ability: Ability) -> str:
    unless = " and your access can test that" if ability is Ability.PINNED_DELETE else ""
    return (
        f"It is not yet known whether the server {TESTED_FOR[ability]}. An approval goes through "
        f"only if it does{unless}. {OPERATOR_CAN_PROBE}"
    )


def _open_questions(host: Host, review: Review) -> list[tuple[EntryPlan, Ability]]:
    """What these writes need, that no test on the review's Task can establish, and is unknown."""
    writes = () if host.chart_server else review.plan.writes
    needs = [
        *((entry, Ability.PINNED_DELETE) for entry in writes if entry.method == "DELETE"),
        *((entry, Ability.CIRCULAR_REFERENCES) for entry in circle_in(writes)[:1]),
    ]
    return [(entry, ability) for entry, ability in needs if ability not in host.probed]


def _obstacles(host: Host, review: Review) -> Iterator[tuple[int | None, str]]:
    writes = review.plan.writes
    read_capabilities(host)
    yield from known_obstacles(host, () if host.chart_server else writes)
    if host.chart_server:
        yield from ((None, str(error)) for error in chart_obstacles(host, writes))
        return
    try:
        check_size(host, review)
    except UnsafeServer as error:
        yield None, str(error).partition("\n")[0]


def _noting(review: Review, rule: str, found: Iterable[tuple[int | None, Issue]]) -> Review:
    """The review with these notes in place of its earlier ones of their rule."""
    notes = defaultdict(list)
    kept = ((index, i) for index, issues in review.notes.items() for i in issues if i.rule != rule)
    for index, issue in (*kept, *found):
        notes[index].append(issue)
    return replace(review, notes=dict(notes))
