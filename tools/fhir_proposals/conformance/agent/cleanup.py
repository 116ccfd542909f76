"""Tell what the run created from what someone else made meanwhile."""

from collections.abc import Collection, Iterable, Sequence

from fhir_proposals.conformance.agent.trials import PARTIES, Trial, Write, links


def belonging_to_run(
    created: Iterable[Write], seeds: Collection[str], trials: Sequence[Trial]
) -> list[str]:
    """The new resources that hold a trial's mark, or are linked with those or with the seeds.

    A person or a device may be shared, so it ties nothing to the run, and stays if others use it.
    """
    new = {write.reference: write for write in created}
    linked = {reference: links(write.resource) for reference, write in new.items()}
    records = {reference for reference, write in new.items() if write.type not in PARTIES}
    ours = set(seeds) | {
        reference
        for reference, write in new.items()
        if any(trial.tool.creates == write.type and trial.marks(write) for trial in trials)
    }

    def named_by(references: Iterable[str]) -> set[str]:
        return {link for reference in references for link in linked.get(reference, ())}

    while more := (records - ours) & (named_by(ours) | {r for r in records if linked[r] & ours}):
        ours |= more
    ours |= named_by(ours) - named_by(records - ours)
    return [reference for reference in new if reference in ours]
