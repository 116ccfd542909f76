"""Turn what agents and other programs write into a proposal.

`formats` reads the writes that were asked for, `resolving` settles each against the chart, and
`linking` ties them to one another. The builder does the rest.
"""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import Any

from fhir_proposals.fhir.collector import uncollected
from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.opening import Packages
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.guide import Guide
from fhir_proposals.guide.context import open_context
from fhir_proposals.proposal.builder import Builder, NoDifference
from fhir_proposals.proposal.chart import Chart, open_chart
from fhir_proposals.proposal.conversion.formats import read_requests
from fhir_proposals.proposal.conversion.linking import linked
from fhir_proposals.proposal.conversion.requested import Requests
from fhir_proposals.proposal.conversion.resolving import settle
from fhir_proposals.proposal.planning.collisions import missing_from
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.words import listing


@uncollected
def propose(
    changes: Any,
    chart: Chart | PathLike[str] | str,
    *,
    target: str | Sequence[str] = (),
    pin_current: bool = False,
    suggestion: str | None = None,
    author: Any = None,
    reason: str | None = None,
    evidence: Iterable[Any] = (),
    replaces: Any = None,
    ai: bool = False,
    seed: str | int | None = None,
    definitions: Packages = None,
    guide: Guide | None = None,
    notify: Callable[[str], object] | None = None,
) -> Resource:
    """A valid proposal from resources, patches, Bundles or CDS Hooks suggestions.

    `changes` is one of those, a file's path, or a list of either. `target` is the
    `Type/id/_history/n` of each patch that names none. An edit that names no version is refused,
    unless `pin_current` is set. `suggestion` chooses among a card's alternatives. `notify` is told
    of whatever is left out. The other arguments are the `Builder`'s, and take precedence over what
    the input says of itself. Raises `Refused`, with a message that says what to change.
    """
    context = open_context(guide, definitions)
    targets = [target] if isinstance(target, str) else target
    asked = read_requests(changes, targets, suggestion, context.guide)
    reasons = [reason] if reason else [each.reason for each in asked.about if each.reason]
    builder = Builder(
        author=author or next((each.author for each in asked.about if each.author), None),
        reason="\n".join(dict.fromkeys((*asked.cautions, *reasons))),
        evidence=evidence or [*dict.fromkeys(name for e in asked.about for name in e.evidence)],
        replaces=replaces or [name for each in asked.about for name in each.replaces],
        ai=ai or asked.ai,
        seed=seed,
        identifier=asked.identifiers[0] if len(asked.identifiers) == 1 else None,
        definitions=context.definitions,
        guide=context.guide,
    )
    notes = _add(builder, asked, open_chart(chart), pin_current)
    proposal = builder.build()
    if notify:
        for note in notes:
            notify(note)
    return proposal


def add_changes(
    builder: Builder, documents: Sequence[Any], chart: Chart, *, pin_current: bool = False
) -> list[str]:
    """Add what some JSON documents ask for to a builder, as `propose` does. No file is read.

    Returns a note on each thing that was left out. Raises `Refused`.
    """
    asked = read_requests(list(documents), (), None, builder.context.guide, files=False)
    return _add(builder, asked, chart, pin_current)


def _require_same(existing: Resource, created: Resource, reading: Reading) -> None:
    """A loose condition may find another patient's order, or the same drug in another dose."""
    local = reading.with_local_references
    if lost := missing_from(local(existing), local(created), reading.definitions):
        raise Refused(
            f"Its ifNoneExist finds {reference_to(existing)}, which differs in its {listing(lost)}."
            " Narrow the condition or leave it out, or edit that record."
        )


def _add(builder: Builder, asked: Requests, chart: Chart, pin_current: bool) -> list[str]:
    reading, notes = Reading(chart, builder.context.definitions), asked.notes
    changes = settle(asked.changes, reading, notes, pin_current=pin_current)
    urns = {i: builder.reserve() for i, change in enumerate(changes) if change.before is None}
    added = 0
    for index, after in enumerate(linked(changes, urns, reading)):
        request, before = changes[index][:2]
        intent, group = request.intent or None, request.group or None
        try:
            if before is None:
                condition = request.if_none_exist
                builder.create(
                    after, full_url=urns[index], if_none_exist=condition, intent=intent, group=group
                )
            elif after is None:
                builder.delete(before, intent=intent, group=group)
            elif request.verb != "create":
                builder.update(before, after, intent=intent, group=group)
            else:
                _require_same(before, after, reading)
                found = reference_to(before)
                notes.append(f"{request.place} is left out: its ifNoneExist finds {found}.")
                continue
            added += 1
        except NoDifference:
            notes.append(f"{request.place} changes nothing, and is left out.")
        except Refused as error:
            raise request.refusal(str(error)) from None
    if not added:
        raise Refused("\n".join(("There is no change to propose.", *notes)))
    return notes
