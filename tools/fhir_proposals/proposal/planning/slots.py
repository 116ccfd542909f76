"""Keep an appointment and its slots in step."""

from collections.abc import Sequence

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import references_in, unversioned
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.planning.reading import Reading


def with_slots(entries: Sequence[EntryPlan], reading: Reading) -> list[EntryPlan]:
    """Each appointment needs the entries that book or free its slots, and takes only free ones."""
    changed = {entry.target: entry.index for entry in entries if entry.type == "Slot"}

    def slots(appointment: Resource | None) -> list[str]:
        named = references_in((appointment or {}).get("slot"))
        return [unversioned(reading.localised(slot)) for slot in named]

    def checked(entry: EntryPlan) -> EntryPlan:
        held, taken = slots(entry.before), slots(entry.after)
        needs = {changed[slot] for slot in (*held, *taken) if slot in changed}
        busy = (
            entry.issue(
                "slot-taken", f"{slot} is not free, so this would book it twice.", "warning"
            )
            for slot in taken
            if slot not in held
            and (reading.records.get(slot) or {}).get("status", "free") != "free"
        )
        return entry.needing(needs).noting(busy)

    return [checked(e) if e.type == "Appointment" and e.outcome.writes else e for e in entries]
