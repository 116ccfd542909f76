"""Judge a plan's entries by policy: what is denied, what review takes, and what is watched."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.guide.context import Context
from fhir_proposals.proposal.model import EntryPlan, Outcome, Watch
from fhir_proposals.proposal.narrative import false_statement, is_generated
from fhir_proposals.proposal.policy.demands import TIERS
from fhir_proposals.proposal.policy.judge import applies, judged, leaves_of
from fhir_proposals.proposal.policy.model import Action, Policy, ResolvedWrite, RuleFailed
from fhir_proposals.proposal.policy.searches import search_for
from fhir_proposals.proposal.words import noun

_ACTIONS: dict[str, Action] = {"POST": "create", "PATCH": "update", "DELETE": "delete"}


def with_policy(
    entries: Sequence[EntryPlan], policy: Policy, patient: str | None, context: Context
) -> tuple[list[EntryPlan], tuple[Watch, ...]]:
    """The entries with their demands and denials, and the searches to watch."""
    watches: dict[Watch, None] = {}
    judged_entries = list(entries)
    for entry in (entry for entry in entries if entry.method):
        write, demands = write_of(entry), policy.tier(TIERS[-1])
        refusals: list[tuple[str, str]] = []
        try:
            refusals, demands = judged(write, entry.target or entry.type, policy, context)
            for rule in policy.watch if write.leaves else ():
                if applies(rule.scope, write) and (query := search_for(rule, write, patient)):
                    watches[Watch(query, rule.reason, rule.borrowed)] = None
        except RuleFailed as failure:
            refusals.append(("policy-failed", str(failure)))
        issues = [entry.issue(*refusal) for refusal in refusals]
        issues += _narrative_issues(entry, policy)
        judged_entries[entry.index] = replace(entry, demands=demands).noting(issues, Outcome.DENIED)
    for entry, issue in list(incomplete(judged_entries, policy)):
        judged_entries[entry.index] = judged_entries[entry.index].noting([issue], Outcome.DENIED)
    return judged_entries, tuple(watches)


def _narrative_issues(entry: EntryPlan, policy: Policy) -> Iterator[Issue]:
    if entry.method != "PATCH" or all(each.allows_false_narratives for each in policy.revisions):
        return
    if entry.after and (old := false_statement(entry.changes, entry.after)):
        message = f"This {noun(entry.type)}'s generated narrative would still say “{old}”."
        hint = f"Have the patch delete {entry.type}.text too, or replace it."
        yield entry.issue("false-narrative", message, hint=hint, path=f"{entry.type}.text")


def write_of(entry: EntryPlan) -> ResolvedWrite:
    """What an entry does: to the current version where it applies there, else as it was meant."""
    applies = entry.method == "PATCH" and entry.after is not None
    before, after = (entry.before, entry.after) if applies else (entry.basis, entry.proposed)
    changes = entry.changes
    if entry.method == "PATCH" and is_generated(before) and "text" not in (after or {}):
        # Nothing is lost with a generated narrative, so it may go along with any change.
        changes = tuple(change for change in changes if change.names[0] != "text") or changes
    return ResolvedWrite(entry.type, _ACTIONS[entry.method], before, after, leaves_of(changes))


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


def _collections(writes: Sequence[tuple[EntryPlan, ResolvedWrite]]) -> dict[str, object]:
    """The variables of a completeness rule that hold what all the entries write."""
    done: dict[str, list[Resource]] = {"created": [], "updated": [], "deleted": []}
    patched = {entry.target: write.after for entry, write in writes if write.action == "update"}
    for entry, write in writes:
        resource = write.after or write.before
        if entry.existing:
            # What counts is the record that the chart ends up with, which may say something else.
            resource = patched.get(reference_to(entry.existing[0]), entry.existing[0])
        if resource is not None:
            done[f"{write.action}d"].append(resource)
    originals = [w.before for _, w in writes if w.action == "update" and w.before]
    return {**done, "originals": originals}
