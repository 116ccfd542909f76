"""Apply a policy's rules to resolved changes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource, same
from fhir_proposals.fhir.lookup import objects
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.changes import Change, Names, compare
from fhir_proposals.proposal.model import TIERS, Demands, EntryPlan, Outcome, strictest
from fhir_proposals.proposal.policy.model import Action, Policy, RuleFailed, Scope, Write
from fhir_proposals.proposal.validation.recognise import fitting_profile
from fhir_proposals.proposal.words import listing

_ACTIONS: dict[str, Action] = {"POST": "create", "PATCH": "update", "DELETE": "delete"}
_DOING = {"create": "creating", "update": "changing", "delete": "deleting", "contain": "containing"}
_BY_NAME_ONLY = frozenset({"modifierExtension", "implicitRules"})
"""These can reverse the meaning of what holds them, so allowing a parent does not allow them."""


def write_of(entry: EntryPlan) -> Write:
    """What an entry does: to the current version where it applies there, else as it was meant."""
    applies = entry.method == "PATCH" and entry.after is not None
    before, after = (entry.before, entry.after) if applies else (entry.basis, entry.proposed)
    return Write(entry.type, _ACTIONS[entry.method], before, after, _leaves(entry.changes))


def judged(entry: EntryPlan, write: Write, policy: Policy) -> tuple[list[Issue], Demands]:
    """Why policy denies an entry, if it does, and what reviewing the entry takes."""
    writes = [write, *_contained(write)]
    try:
        asked = [(each, revision) for revision in policy.revisions for each in writes]
        refusals = dict.fromkeys(refusal for pair in asked for refusal in _refusals(*pair))
        floors = [floor.demands for floor in policy.floors_for(entry.target or entry.type)]
        demands = strictest(chain(floors, *(_demands(*pair) for pair in asked)))
        return [entry.issue(rule, message) for rule, message in refusals], demands
    except RuleFailed as failure:
        return [entry.issue("policy-failed", str(failure))], policy.tier(TIERS[-1])


def is_pinned(policy: Policy, before: Resource, after: Resource) -> bool:
    """Whether any path that a patch changes is pinned. Of several rules the most exact wins."""
    if any(floor.pin for floor in policy.floors_for(reference_to(before))):
        return True
    return any(_pins(revision, before, after) for revision in policy.revisions)


def _pins(policy: Policy, before: Resource, after: Resource) -> bool:
    if not policy.drift:
        return False
    write = Write(
        before["resourceType"], "update", before, after, _leaves(compare(before, after, core()))
    )
    try:
        rules = [
            rule
            for rule in policy.drift
            if _touched(rule.scope, write) and rule.scope.holds(write, lenient=not rule.pin)
        ]
    except RuleFailed:
        return True
    for leaf in write.leaves:
        claims = [
            (len(path), rule.scope.types is not None, rule.pin)
            for rule in rules
            for path in rule.scope.covering(write, leaf)
        ]
        if claims and max(claims)[-1]:
            return True
    return False


def incomplete(entries: Sequence[EntryPlan], policy: Policy) -> Iterator[tuple[EntryPlan, Issue]]:
    """Each entry that lacks, among `entries`, something that policy says must come with it."""
    if not policy.completeness:
        return
    writes = [
        (entry, write_of(entry))
        for entry in entries
        if entry.method and entry.outcome not in (Outcome.UNCHANGED, Outcome.ABSENT)
    ]
    together = _collections(writes)
    for rule in policy.completeness:
        answer: bool | None = None
        asked = False
        for entry, write in writes:
            try:
                if entry.outcome is Outcome.EXISTS or not applies(rule.scope, write):
                    continue
                if rule.per_write or not asked:
                    answer = rule.scope.ask(rule.require, None, together | write.variables())
                    asked = True
                if not answer:
                    yield entry, entry.issue("policy-incomplete", rule.reason)
            except RuleFailed as failure:
                yield entry, entry.issue("policy-failed", str(failure))


def applies(scope: Scope, write: Write) -> bool:
    """Whether a rule that restricts a proposal is about this write."""
    return bool(_touched(scope, write)) and scope.holds(write, lenient=False)


def _collections(writes: Sequence[tuple[EntryPlan, Write]]) -> dict[str, object]:
    done: dict[str, list[Resource]] = {"create": [], "update": [], "delete": []}
    patched = {entry.target: write.after for entry, write in writes if write.action == "update"}
    for entry, write in writes:
        resource = write.after or write.before
        if entry.existing:
            # What counts is the record that the chart ends up with, which may say something else.
            resource = patched.get(reference_to(entry.existing[0]), entry.existing[0])
        if resource is not None:
            done[write.action].append(resource)
    return {"created": done["create"], "updated": done["update"], "deleted": done["delete"]}


def _leaves(changes: Iterable[Change]) -> tuple[Names, ...]:
    return tuple(dict.fromkeys(leaf for change in changes for leaf in change.leaves()))


def _touched(scope: Scope, write: Write) -> list[Names]:
    """The rule's paths under which this write changes something."""
    if not scope.names(write):
        return []
    if not scope.paths:
        return [()]
    return [path for leaf in write.leaves for path in scope.covering(write, leaf)]


def _contained(write: Write) -> Iterator[Write]:
    """A contained resource that is added, changed or removed is judged as its own type too."""
    if write.action == "delete" or not any(leaf[0] == "contained" for leaf in write.leaves):
        return
    old, new = objects(write.before, "contained"), objects(write.after, "contained")
    earlier = {_identity(resource): resource for resource in old}
    kept = {_identity(resource) for resource in new}
    pairs: list[tuple[Resource | None, Resource | None]] = [
        *((earlier.get(_identity(resource)), resource) for resource in new),
        *((resource, None) for resource in old if _identity(resource) not in kept),
    ]
    for before, after in pairs:
        if not same(before, after):
            type_name = str((before or after or {}).get("resourceType"))
            inner = Write(
                type_name, "contain", before, after, _leaves(compare(before, after, core()))
            )
            yield from (inner, *_contained(inner))


def _identity(resource: Resource) -> tuple[str, str]:
    return str(resource.get("resourceType")), str(resource.get("id"))


def _refusals(write: Write, policy: Policy) -> Iterator[tuple[str, str]]:
    def refusal(paths: Iterable[Names]) -> str:
        what = listing(".".join((write.type, *path)) for path in paths)
        return f"Policy does not allow {_DOING[write.action]} {what}."

    if any(side and fitting_profile(side, bundled()) for side in (write.before, write.after)):
        yield "review-record", "No policy allows changing a proposal or a record of its review."
        return
    denied = False
    for denial in policy.deny:
        if applies(denial.scope, write):
            denied = True
            yield "policy-denied", f"{refusal(_touched(denial.scope, write))} {denial.reason}"
    if denied:
        return
    allowing = [scope for scope in policy.allow if scope.names(write)]
    # With nothing to look at, the entry is invalid or its target is gone, and nothing is written.
    if write.before is not None or write.after is not None:
        allowing = [scope for scope in allowing if scope.holds(write, lenient=True)]
    if not allowing:
        yield "policy-not-allowed", refusal([()])
    elif beyond := [leaf for leaf in write.leaves if not _allowed(leaf, write, allowing)]:
        yield "policy-not-allowed", refusal(_outermost(leaf, write, allowing) for leaf in beyond)


def _allowed(leaf: Names, write: Write, allowing: Sequence[Scope]) -> bool:
    return any(
        write.action == "delete" or _BY_NAME_ONLY.isdisjoint(leaf[len(path) :])
        for scope in allowing
        for path in scope.covering(write, leaf)
    )


def _outermost(leaf: Names, write: Write, allowing: Sequence[Scope]) -> Names:
    """The shortest start of a refused path that says what is refused."""
    for length, name in enumerate(leaf, 1):
        start = leaf[:length]
        partly_allowed = any(
            scope.covering(write, start) or any(path[:length] == start for _, path in scope.paths)
            for scope in allowing
        )
        if name in _BY_NAME_ONLY or not partly_allowed:
            return start
    return leaf


def _demands(write: Write, policy: Policy) -> Iterator[Demands]:
    """Each changed path takes the highest tier that a rule gives it, or else the default."""
    usual = TIERS.index(policy.default_risk)
    rules = [rule for rule in policy.risk if _touched(rule.scope, write)]
    certain = [rule for rule in rules if rule.scope.holds(write, lenient=True)]
    # A rule that only may apply adds its demands, but cannot displace the default tier.
    doubtful = [r for r in rules if r not in certain and r.scope.holds(write, lenient=False)]
    yield from (rule.demands for rule in (*certain, *doubtful))
    for leaf in write.leaves or [()]:
        tiers = [TIERS.index(r.demands.risk) for r in certain if r.scope.covering(write, leaf)]
        raised = [TIERS.index(r.demands.risk) for r in doubtful if r.scope.covering(write, leaf)]
        yield policy.tier(TIERS[max((tiers or [usual]) + raised)])
