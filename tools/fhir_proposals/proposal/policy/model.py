"""A policy, as data, and the resolved change that its rules are matched against."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Literal
from urllib.parse import quote

from fhir_proposals.fhir.errors import Error, Refused
from fhir_proposals.fhir.fhirpath import Environment, Path
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.proposal.changes import Names
from fhir_proposals.proposal.policy.demands import Demands

Action = Literal["create", "update", "delete", "contain"]
ACTIONS: tuple[Action, ...] = ("create", "update", "delete", "contain")


class RuleFailed(Refused):
    """A rule could not be evaluated. Whatever it was judging is denied."""


@dataclass(frozen=True)
class ResolvedWrite:
    """What an entry does to one resource, with no trace of how its patch was spelt."""

    type: str
    action: Action
    before: Resource | None = None
    after: Resource | None = None
    leaves: tuple[Names, ...] = ()
    """The innermost elements that change. A create or a delete changes all that it holds."""

    def variables(self) -> dict[str, object]:
        """`%before` and `%after`."""
        return {"before": self.before, "after": self.after}


@dataclass(frozen=True)
class Scope:
    """The writes that a rule is about."""

    place: str
    """The rule's file and line."""
    types: frozenset[str] | None = None
    actions: frozenset[str] = frozenset(ACTIONS)
    paths: tuple[tuple[str, Names], ...] = ()
    """Each with the type that it is for, or "" for all. No paths means the whole resource."""
    when: Path | None = None

    def names(self, write: ResolvedWrite) -> bool:
        """Whether the rule names this type and action."""
        return write.action in self.actions and (self.types is None or write.type in self.types)

    def covering(self, write: ResolvedWrite, leaf: Names) -> list[Names]:
        """The rule's paths that `leaf` is at or under."""
        if not self.paths:
            return [()]
        return [
            path
            for for_type, path in self.paths
            if for_type in ("", write.type) and leaf[: len(path)] == path
        ]

    def holds(self, write: ResolvedWrite, *, lenient: bool) -> bool:
        """Whether `when` holds, giving the proposal no benefit of any doubt.

        A lenient rule needs it to be true both before and after the write. A restrictive rule
        applies unless it is false on both sides.
        """
        if self.when is None:
            return True
        answers = [
            self.ask(self.when, side, write.variables())
            for side in (write.before, write.after)
            if side is not None
        ]
        if lenient:
            return bool(answers) and all(answers)
        return any(answer is not False for answer in answers)

    def ask(
        self, test: Path, focus: Resource | None, variables: Mapping[str, object]
    ) -> bool | None:
        """Evaluate one of the rule's conditions. None means that it gave no answer."""
        try:
            found = test.values(focus, Environment(variables=variables))
        except Error as error:
            raise self.failure(str(error)) from None
        if len(found) > 1 or (found and not isinstance(found[0], bool)):
            raise self.failure("Its condition is neither true nor false.")
        return bool(found[0]) if found else None

    def failure(self, cause: str) -> RuleFailed:
        """The error for a rule that could not be evaluated."""
        return RuleFailed(f"The policy rule at {self.place} could not be evaluated. {cause}")


@dataclass(frozen=True)
class Denial:
    """What is refused even where another rule allows it."""

    scope: Scope
    reason: str


@dataclass(frozen=True)
class RiskRule:
    """A tier for some writes, and what they demand beyond that tier's own demands."""

    scope: Scope
    demands: Demands


@dataclass(frozen=True)
class DriftRule:
    """Whether a patch of these paths may be rebased, or is pinned and fails on any drift."""

    scope: Scope
    pin: bool


@dataclass(frozen=True)
class SearchRule:
    """A search that is filled in from an entry: for duplicates, or for `sweep` to watch."""

    scope: Scope
    type: str
    parameters: tuple[tuple[str, tuple[str | Path, ...]], ...]
    """Each name, with the literal text and the expressions that make up its value."""
    reason: str = ""
    same: tuple[Names, ...] = ()
    """Where a duplicate must agree with the create. One that does not is a conflict."""
    same_if_given: tuple[Names, ...] = ()
    """Likewise, but only in what the create says."""
    borrowed: bool = False
    """Whether `held_to` took it from another revision."""
    match: Path | None = None
    """What a record must share a value of with the create, besides being found."""
    unless: Path | None = None
    """When a record that matches is another order after all."""
    words: frozenset[str] = frozenset()
    """Each name in its expressions. Changing another element does not alter their values."""


@dataclass(frozen=True)
class CompletenessRule:
    """What must come with some writes, in the same approval."""

    scope: Scope
    require: Path
    reason: str
    per_write: bool
    """Whether `require` mentions `%before` or `%after`. If not, it is evaluated only once."""


@dataclass(frozen=True)
class ProfileRule:
    """A profile that some resulting resources must meet."""

    scope: Scope
    profile: str
    """Its URL or id."""
    optional: bool
    """Whether the rule is passed over if the profile is not loaded."""

    def is_about(self, resource: Resource) -> bool:
        """Whether a resource must meet the profile. Raises `RuleFailed`."""
        scope = self.scope
        return resource["resourceType"] in (scope.types or ()) and (
            scope.when is None or scope.ask(scope.when, resource, {}) is not False
        )


@dataclass(frozen=True)
class Floor:
    """What a review has on record that some entries demand, whatever the rules say now."""

    demands: Demands
    urls: frozenset[str]
    """The `request.url` of each of those entries. None named means all."""
    pin: bool


@dataclass(frozen=True)
class Policy:
    """A policy file's content. The empty policy denies everything."""

    name: str = ""
    """Its file's name."""
    url: str = ""
    """What identifies it, in every revision."""
    revision: str = ""
    source: str = field(default="", repr=False)
    """Its YAML, from which `parse_policy` makes it again."""
    allow: tuple[Scope, ...] = ()
    deny: tuple[Denial, ...] = ()
    risk: tuple[RiskRule, ...] = ()
    default_risk: str = "medium"
    tiers: Mapping[str, Demands] = field(default_factory=dict)
    drift: tuple[DriftRule, ...] = ()
    duplicates: tuple[SearchRule, ...] = ()
    completeness: tuple[CompletenessRule, ...] = ()
    watch: tuple[SearchRule, ...] = ()
    profiles: tuple[ProfileRule, ...] = ()
    terminology: str | None = None
    """The base URL of the terminology server that checks codes at every step."""
    expiry: timedelta = timedelta(days=7)
    """How long a submitted proposal waits for review."""
    decisions_protected: bool = False
    """Whether the store lets only the agent that a decision names write that decision."""
    allows_false_narratives: bool = False
    """Whether a patch may leave a generated narrative that states the old value."""
    ignored_edits: tuple[tuple[str, Names], ...] = ()
    """Paths whose edit does not make a view stale, each with its type, or "" for all."""
    floors: tuple[Floor, ...] = ()
    earlier: tuple["Policy", ...] = ()
    """Other revisions that a review is still held to."""

    @property
    def canonical(self) -> str:
        """`url|revision`, as a Task and a Provenance record it."""
        return f"{self.url}|{self.revision}"

    @property
    def revisions(self) -> tuple["Policy", ...]:
        """This and the earlier ones. Each allows, denies, pins and gives tiers on its own."""
        return (self, *self.earlier)

    def is_known_as(self, recorded: str) -> bool:
        """Whether a recorded canonical or file name is that of some revision of this policy."""
        # A file that has gained a `url` since is still the same policy.
        return recorded == self.name or recorded.partition("|")[0] in (self.url, url_of(self.name))

    def held_to(self, other: "Policy") -> "Policy":
        """This policy, asking nothing less than another revision of it does."""
        if other.source in (each.source for each in self.revisions):
            return self
        return replace(
            self,
            earlier=(*self.earlier, *other.revisions),
            duplicates=(*self.duplicates, *other.duplicates),
            completeness=(*self.completeness, *other.completeness),
            watch=(*self.watch, *(replace(rule, borrowed=True) for rule in other.watch)),
            profiles=(*self.profiles, *other.profiles),
            terminology=self.terminology or other.terminology,
            expiry=min(self.expiry, other.expiry),
        )

    def at_least(
        self, demands: Demands, urls: Iterable[str] = (), *, pin: bool = False
    ) -> "Policy":
        """This policy, asking no less than `demands` of the entries with these URLs, or of all."""
        return replace(self, floors=(*self.floors, Floor(demands, frozenset(urls), pin)))

    def floors_for(self, url: str) -> list[Floor]:
        """The floors of the entry with this `request.url`."""
        return [floor for floor in self.floors if not floor.urls or url in floor.urls]

    def ignores_edit(self, resource_type: str, names: Names) -> bool:
        """Whether others may edit this element between a reviewer's look and their approval."""
        return all(
            any(
                for_type in ("", resource_type) and names[: len(path)] == path
                for for_type, path in revision.ignored_edits
            )
            for revision in self.revisions
        )

    def tier(self, risk: str) -> Demands:
        """What one risk tier demands."""
        return self.tiers.get(risk) or Demands(risk)


def url_of(file_name: str) -> str:
    """The identity of a policy that declares none."""
    return f"urn:fhir-proposals:policy:{quote(file_name)}"
