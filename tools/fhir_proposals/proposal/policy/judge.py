"""Apply a policy's rules to resolved changes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource, same
from fhir_proposals.fhir.lookup import objects
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.guide import Guide
from fhir_proposals.guide.context import Context
from fhir_proposals.proposal.changes import Change, Names, compare
from fhir_proposals.proposal.policy.demands import TIERS, Demands, strictest
from fhir_proposals.proposal.policy.model import Action, Policy, ResolvedWrite, RuleFailed, Scope
from fhir_proposals.proposal.validation.recognise import fitting_profile
from fhir_proposals.proposal.words import element_words, listing, noun

_DOING = {
    "create": "adding this {0}",
    "update": "changing this {0}",
    "delete": "deleting this {0}",
    "contain": "keeping this {0} inside another record",
}
_DOING_PART = {
    **{action: f"{doing} with its {{1}}" for action, doing in _DOING.items()},
    "update": "changing the {1} of this {0}",
}
_BY_NAME_ONLY = frozenset({"modifierExtension", "implicitRules"})
"""These can reverse the meaning of what holds them, so allowing a parent does not allow them."""


def judged(
    write: ResolvedWrite, url: str, policy: Policy, context: Context
) -> tuple[list[tuple[str, str]], Demands]:
    """The rule and message of each refusal, and what reviewing the write takes.

    `url` is its entry's `request.url`. Raises `RuleFailed`.
    """
    writes = [write, *_contained(write, context.definitions)]
    asked = [(each, revision) for revision in policy.revisions for each in writes]
    refusals = dict.fromkeys(r for pair in asked for r in _refusals(*pair, context.guide))
    floors = [floor.demands for floor in policy.floors_for(url)]
    return list(refusals), strictest(chain(floors, *(_demands(*pair) for pair in asked)))


def is_pinned(policy: Policy, before: Resource, after: Resource, definitions: Definitions) -> bool:
    """Whether any path that a patch changes is pinned. Of several rules the most exact wins."""
    if any(floor.pin for floor in policy.floors_for(reference_to(before))):
        return True
    return any(_pins(revision, before, after, definitions) for revision in policy.revisions)


def _pins(policy: Policy, before: Resource, after: Resource, definitions: Definitions) -> bool:
    if not policy.drift:
        return False
    write = _write("update", before, after, definitions)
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


def applies(scope: Scope, write: ResolvedWrite) -> bool:
    """Whether a rule that restricts a proposal is about this write."""
    return bool(_touched(scope, write)) and scope.holds(write, lenient=False)


def leaves_of(changes: Iterable[Change]) -> tuple[Names, ...]:
    """The innermost elements that some changes affect."""
    return tuple(dict.fromkeys(leaf for change in changes for leaf in change.leaves()))


def _write(
    action: Action, before: Resource | None, after: Resource | None, definitions: Definitions
) -> ResolvedWrite:
    leaves = leaves_of(compare(before, after, definitions))
    type_name = str((before or after or {}).get("resourceType"))
    return ResolvedWrite(type_name, action, before, after, leaves)


def _touched(scope: Scope, write: ResolvedWrite) -> list[Names]:
    """The rule's paths under which this write changes something."""
    if not scope.names(write):
        return []
    if not scope.paths:
        return [()]
    return [path for leaf in write.leaves for path in scope.covering(write, leaf)]


def _contained(write: ResolvedWrite, definitions: Definitions) -> Iterator[ResolvedWrite]:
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
            inner = _write("contain", before, after, definitions)
            yield from (inner, *_contained(inner, definitions))


def _identity(resource: Resource) -> tuple[str, str]:
    return str(resource.get("resourceType")), str(resource.get("id"))


def _refusals(write: ResolvedWrite, policy: Policy, guide: Guide) -> Iterator[tuple[str, str]]:
    def refusal(paths: Iterable[Names]) -> str:
        named, thing = list(paths), noun(write.type)
        fields = listing(" ".join(map(element_words, path)) for path in named if path)
        doing = (_DOING_PART if fields else _DOING)[write.action].format(thing, fields)
        exact = listing(".".join((write.type, *path)) for path in named)
        return f"Policy does not allow {doing} ({exact})."

    if any(side and fitting_profile(side, guide) for side in (write.before, write.after)):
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


def _allowed(leaf: Names, write: ResolvedWrite, allowing: Sequence[Scope]) -> bool:
    return any(
        write.action == "delete" or _BY_NAME_ONLY.isdisjoint(leaf[len(path) :])
        for scope in allowing
        for path in scope.covering(write, leaf)
    )


def _outermost(leaf: Names, write: ResolvedWrite, allowing: Sequence[Scope]) -> Names:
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


def _demands(write: ResolvedWrite, policy: Policy) -> Iterator[Demands]:
    """Each changed path takes the highest tier that a rule gives it, or else the default."""
    usual = TIERS.index(policy.default_risk)
    rules = [rule for rule in policy.risk if _touched(rule.scope, write)]
    certain = [rule for rule in rules if rule.scope.holds(write, lenient=True)]
    # A rule that only may apply adds its demands, but cannot displace the default tier.
    doubtful = [r for r in rules if r not in certain and r.scope.holds(write, lenient=False)]
    yield from (rule.demands for rule in (*certain, *doubtful))
    # Without a rule to tell them apart, one path stands for them all.
    for leaf in write.leaves if rules and write.leaves else [()]:
        tiers = [TIERS.index(r.demands.risk) for r in certain if r.scope.covering(write, leaf)]
        raised = [TIERS.index(r.demands.risk) for r in doubtful if r.scope.covering(write, leaf)]
        yield policy.tier(TIERS[max((tiers or [usual]) + raised)])
