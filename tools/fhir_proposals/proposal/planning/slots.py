"""Keep an appointment and its slots in step, and their times in order."""

from collections.abc import Iterator, Mapping, Sequence

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.memory.spans import span_of
from fhir_proposals.fhir.references import references_in, unversioned
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.words import listing, noun

_Slots = Mapping[str, Resource]
_TIMED = ("Appointment", "AppointmentResponse", "Slot")
"""Their start and end are not a Period, so no rule of R4 keeps the two in order."""


def with_slots(entries: Sequence[EntryPlan], reading: Reading) -> list[EntryPlan]:
    """Each appointment needs the entries that book or free its slots, and takes only free ones."""
    changed = {entry.target: entry.index for entry in entries if entry.type == "Slot"}
    results = {target: entries[index].after for target, index in changed.items()}

    def slots(appointment: Resource | None) -> list[str]:
        named = references_in((appointment or {}).get("slot"))
        return [unversioned(reading.localised(slot)) for slot in named]

    def checked(entry: EntryPlan) -> EntryPlan:
        held, taken = slots(entry.before), slots(entry.after)
        needs = {changed[slot] for slot in (*held, *taken) if slot in changed}
        now = {name: slot for name in (*held, *taken) if (slot := reading.records.get(name))}
        then = {name: results.get(name) or slot for name, slot in now.items()}
        faults = _faults(entry, set(held), set(taken), now, then)
        return entry.needing(needs).noting(entry.issue(*fault, "warning") for fault in faults)

    entries = [checked(e) if e.type == "Appointment" and e.outcome.writes else e for e in entries]
    return [e.noting(_time_issues(e)) if e.type in _TIMED else e for e in entries]


def _time_issues(entry: EntryPlan) -> Iterator[Issue]:
    """Times that were already wrong do not stop another edit, such as a cancellation."""
    old, new = ([text(side, "start"), text(side, "end")] for side in (entry.before, entry.after))
    start, end = map(span_of, new)
    if entry.outcome.writes and new != old and start and end and end.end <= start.start:
        message = (
            f"This {noun(entry.type)} would end ({new[1]}) before it starts ({new[0]}). "
            "Its start and its end have to move together."
        )
        yield entry.issue("ends-before-start", message)


def _faults(
    entry: EntryPlan, held: set[str], taken: set[str], now: _Slots, then: _Slots
) -> Iterator[tuple[str, str]]:
    """Each as a rule and a message. `then` has the slots as the whole proposal leaves them."""
    for name in now:
        stays_free = then[name].get("status") == "free"
        if name not in held and now[name].get("status") != "free":
            yield "slot-taken", f"{name} is not free, so this would book it twice."
        elif name not in held and stays_free and text(entry.after, "status") == "booked":
            yield "slot-differs", f"{name} stays free, so somebody else could be booked into it."
        elif name not in taken and entry.after and not stays_free:
            yield "slot-differs", f"{name} is given up, but is not made free."
    start = span_of(text(entry.after, "start"))
    is_moved = held != taken or text(entry.before, "start") != text(entry.after, "start")
    if start and is_moved and taken and taken <= then.keys():
        spans = [(span_of(text(then[n], "start")), span_of(text(then[n], "end"))) for n in taken]
        if not any(a and b and a.start <= start.start < b.start for a, b in spans):
            yield "slot-differs", f"Its time is not that of {listing(sorted(taken))}."
