"""Groups: the parts of a proposal that can be approved apart."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.issues import Issue, has_errors
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.metadata import text_of
from fhir_proposals.proposal.model import EntryPlan, Group, Plan
from fhir_proposals.proposal.planning.permission import incomplete
from fhir_proposals.proposal.policy.demands import Demands, strictest
from fhir_proposals.proposal.words import listing

_URN = re.compile(r"urn:uuid:[0-9a-fA-F-]{36}")


@dataclass(frozen=True)
class Selection:
    """Some or all of a plan's groups, and whether they can be approved on their own."""

    groups: tuple[str, ...]
    entries: tuple[EntryPlan, ...]
    issues: tuple[Issue, ...]
    """The errors that stand in the way."""
    partial: bool
    demands: Demands

    @property
    def ok(self) -> bool:
        """Whether these groups can be approved."""
        return not has_errors(self.issues)


def find_groups(entries: Sequence[EntryPlan], guide: Guide) -> tuple[Group, ...]:
    """Entries belong together if one refers to the other, or their author says that they do."""
    leaders = list(range(len(entries)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    names = [text_of(entry.entry, "entry-group", guide) for entry in entries]
    by_url = {entry.full_url: entry.index for entry in entries}
    by_name: dict[str, int] = {}
    for entry, name in zip(entries, names, strict=True):
        linked = [by_url[urn] for urn in urns_in(entry) if urn in by_url]
        if name:
            linked.append(by_name.setdefault(name, entry.index))
        for other in linked:
            leaders[leader(other)] = leader(entry.index)

    members: dict[int, list[int]] = {}
    for index in range(len(entries)):
        members.setdefault(leader(index), []).append(index)
    return tuple(
        Group(str(number), tuple(dict.fromkeys(names[i] for i in each if names[i])), tuple(each))
        for number, each in enumerate(members.values(), 1)
    )


def urns_in(entry: EntryPlan) -> list[str]:
    """Servers rewrite a urn in any link, narrative included, so any mention ties two entries."""
    return _URN.findall(json.dumps(entry.entry.get("resource"), default=str))


def select(plan: Plan, groups: Iterable[str] | None = None) -> Selection:
    """Judge some groups, given by id or declared name, as if they were the whole proposal."""
    chosen = plan.groups if groups is None else _named(plan, groups)
    indexes = {index for group in chosen for index in group.entries}
    entries = tuple(entry for entry in plan.entries if entry.index in indexes)
    partial = len(entries) < len(plan.entries)
    issues = [*plan.issues, *(issue for entry in entries for issue in entry.issues)]
    if partial:
        issues += _unmet_needs(plan, entries, indexes)
        issues += (i for entry, i in incomplete(entries, plan.policy) if i not in entry.issues)
    return Selection(
        groups=tuple(group.id for group in chosen),
        entries=entries,
        issues=tuple(issue for issue in issues if issue.is_error),
        partial=partial,
        demands=strictest(entry.demands for entry in entries),
    )


def _named(plan: Plan, wanted: Iterable[str]) -> tuple[Group, ...]:
    # Ids come last, so that an author cannot redirect "2" by calling another group that.
    known = {name: group.id for group in plan.groups for name in group.names}
    known |= {group.id: group.id for group in plan.groups}
    names = [wanted] if isinstance(wanted, str) else list(wanted)
    if not names:
        raise CannotRun("Choose at least one group.")
    for name in names:
        if name not in known:
            raise CannotRun(f"The proposal has no group '{name}'. It has {listing(known, 20)}.")
    ids = {known[name] for name in names}
    return tuple(group for group in plan.groups if group.id in ids)


def _unmet_needs(plan: Plan, entries: Sequence[EntryPlan], chosen: set[int]) -> Iterator[Issue]:
    for entry in entries:
        for other in (plan.entries[index] for index in entry.needs if index not in chosen):
            message = (
                f"Change {entry.index + 1} is only safe together with change {other.index + 1}."
                f" Approve group {other.group} as well."
            )
            yield entry.issue("needs-other-group", message)
