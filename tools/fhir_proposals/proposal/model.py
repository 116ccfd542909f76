"""A plan, as data: what each entry of a proposal would do to the chart as it stands."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from fhir_proposals.fhir.issues import Issue, Severity, has_errors
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.guide.context import Context
from fhir_proposals.proposal.changes import Change
from fhir_proposals.proposal.metadata import Metadata
from fhir_proposals.proposal.policy.demands import LEAST, Demands, strictest
from fhir_proposals.proposal.policy.model import Policy, RuleFailed


class Outcome(StrEnum):
    """What would become of one entry."""

    CREATE = "create"
    EXISTS = "exists"
    UPDATE = "update"
    UNCHANGED = "unchanged"
    DELETE = "delete"
    ABSENT = "absent"
    REBASE = "rebase"
    CONFLICT = "conflict"
    DENIED = "denied"
    INVALID = "invalid"

    @property
    def writes(self) -> bool:
        """Whether the entry would change the chart. No other entry may be sent."""
        return self in (Outcome.CREATE, Outcome.UPDATE, Outcome.REBASE, Outcome.DELETE)

    @property
    def blocks(self) -> bool:
        """Whether the entry cannot be approved."""
        return self in _BLOCKING


_BLOCKING = (Outcome.CONFLICT, Outcome.INVALID, Outcome.DENIED)
"""Rising: redrafting cures a conflict and correcting cures an error, but neither cures a denial."""


@dataclass(frozen=True)
class EntryPlan:
    """One entry's dry run."""

    index: int
    entry: Resource
    outcome: Outcome
    method: str = ""
    type: str = ""
    full_url: str = ""
    target: str = ""
    """`Type/id` of what is patched or deleted."""
    pinned_version: str | None = None
    current_version: str | None = None
    """The version to pin the write to."""
    pinned: Resource | None = None
    """The version that the author read, from the chart's history."""
    before: Resource | None = None
    """The target as the chart has it now."""
    after: Resource | None = None
    """What to write, already rebased. None for a delete, and for an entry that blocks."""
    proposed: Resource | None = None
    """What the author meant to write: the POST's resource, or the patch applied to `pinned`."""
    changes: tuple[Change, ...] = ()
    rebased: tuple[Change, ...] = ()
    """What others changed between `pinned` and `before`."""
    existing: tuple[Resource, ...] = ()
    """What a create collides with. References to the entry point at the first."""
    reason: str = ""
    """The drift classifier's reason code."""
    issues: tuple[Issue, ...] = ()
    demands: Demands = LEAST
    group: str = ""
    needs: tuple[int, ...] = ()
    """Entries without which this outcome would not hold, such as the stop of a replaced order."""
    misnamed: tuple[str, ...] = ()
    """A terminology server's name for each new code that the author calls something else."""

    @property
    def risk(self) -> str:
        """The risk tier."""
        return self.demands.risk

    @property
    def basis(self) -> Resource | None:
        """The version of the target that `changes` start from. A rebase does not alter it."""
        return self.pinned or self.before

    @property
    def record(self) -> str:
        """`Type/id` of the chart's record: the target, or the one that makes a create needless."""
        return reference_to(self.existing[0]) if self.outcome is Outcome.EXISTS else self.target

    def issue(
        self, rule: str, message: str, severity: Severity = "error", hint: str = "", path: str = ""
    ) -> Issue:
        """An issue located at this entry. `path` names an element of the record that it writes."""
        path, pointer = path or f"Bundle.entry[{self.index}]", ("entry", self.index)
        return Issue(severity, rule, message, path, pointer, hint, code="business-rule")

    def noting(self, issues: Iterable[Issue], outcome: Outcome = Outcome.INVALID) -> "EntryPlan":
        """This entry with more issues. An error among them blocks it with `outcome`."""
        added = tuple(issues)
        if not added:
            return self
        worse = not self.outcome.blocks or _BLOCKING.index(outcome) > _BLOCKING.index(self.outcome)
        if not (worse and has_errors(added)):
            outcome = self.outcome
        return replace(self, outcome=outcome, issues=self.issues + added)

    def needing(self, others: Collection[int]) -> "EntryPlan":
        """This entry with more `needs`."""
        return replace(self, needs=tuple(sorted({*self.needs, *others}))) if others else self

    def denied_by(self, failure: RuleFailed) -> "EntryPlan":
        """This entry, blocked because a rule of the policy could not be evaluated."""
        return self.noting([self.issue("policy-failed", str(failure))], Outcome.DENIED)


@dataclass(frozen=True)
class Group:
    """Entries that are approved together or not at all."""

    id: str
    """"1", "2" and so on, in the order of each group's first entry."""
    names: tuple[str, ...]
    """What the author called it."""
    entries: tuple[int, ...]


@dataclass(frozen=True)
class Watch:
    """A search whose new results would undermine a pending proposal."""

    search: str
    reason: str
    borrowed: bool = False
    """Whether it is from another revision of the policy, which an author could have made up."""


@dataclass(frozen=True)
class Plan:
    """What a proposal would do, and what stands in its way."""

    bundle: Resource
    digest: str
    metadata: Metadata
    policy: Policy
    context: Context
    entries: tuple[EntryPlan, ...]
    groups: tuple[Group, ...]
    issues: tuple[Issue, ...]
    """About the proposal as a whole."""
    patient: str | None
    records: Mapping[str, Resource | None]
    """What was read from the chart, by reference, except for other patients' records."""
    security_labels: tuple[Resource, ...]
    """The labels that a stored copy of the proposal must carry."""
    watches: tuple[Watch, ...]
    withheld: frozenset[str] = frozenset()
    """References that the chart would not let the plan read."""
    localised: Callable[[Resource], Resource] = field(default=dict, compare=False, repr=False)
    """Gives a record whose references to the chart are all relative."""
    watched: Mapping[str, tuple[Resource, ...]] = field(default_factory=dict)
    """What each of `watches` finds, by its search. One that the chart would not run is missing."""

    @property
    def writes(self) -> list[EntryPlan]:
        """The entries that would change the chart."""
        return [entry for entry in self.entries if entry.outcome.writes]

    @property
    def ok(self) -> bool:
        """Whether the whole proposal can be approved."""
        return not has_errors(self.issues) and not any(e.outcome.blocks for e in self.entries)

    @property
    def all_issues(self) -> tuple[Issue, ...]:
        """The proposal's issues, then its entries'."""
        return (*self.issues, *(issue for entry in self.entries for issue in entry.issues))

    @property
    def demands(self) -> Demands:
        """What approving the whole proposal takes."""
        return strictest(entry.demands for entry in self.entries)
