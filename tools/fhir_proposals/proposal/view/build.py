"""Put a plan into words."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cache
from typing import TypeVar

from fhir_proposals.fhir.collector import uncollected
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.fhir.references import reference_to, split_version
from fhir_proposals.fhir.text import printable
from fhir_proposals.fhir.versions import security_labels, version_of
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.changes import compare, content
from fhir_proposals.proposal.metadata import text_of
from fhir_proposals.proposal.model import EntryPlan, Outcome, Plan
from fhir_proposals.proposal.substances import Records
from fhir_proposals.proposal.view.brief import brief
from fhir_proposals.proposal.view.claims import looks_generated, stale_summary
from fhir_proposals.proposal.view.findings import issue_flags
from fhir_proposals.proposal.view.flags import content_flags, patient_flags
from fhir_proposals.proposal.view.model import (
    EntryView,
    Flag,
    Record,
    Renderer,
    Row,
    Summariser,
    View,
    warning,
)
from fhir_proposals.proposal.view.quoting import (
    LONGEST,
    quoted,
    quoted_lines,
    safe,
    with_inert_quotes,
    without_isolates,
)
from fhir_proposals.proposal.view.rows import fields_of, operation_rows, rows_of
from fhir_proposals.proposal.view.slips import date_flags, slip_flags, standing_notes
from fhir_proposals.proposal.view.stale_text import stale_texts
from fhir_proposals.proposal.view.standing import Standing
from fhir_proposals.proposal.view.summaries import (
    custom_line,
    drafted_line,
    joined,
    plain_line,
    ranked,
    stable_records,
    summarise,
)
from fhir_proposals.proposal.view.titles import described, is_in_error, patient_name, title
from fhir_proposals.proposal.view.values import Wording
from fhir_proposals.proposal.words import capitalised, element_words, listing, noun

_T = TypeVar("_T")
_WATCHED = {
    "AllergyIntolerance": "Allergies",
    "MedicationRequest": "Medication",
    "MedicationStatement": "Said to take",
}
_MOST_WATCHED = 30
_OUTDATED = warning("stale-summary", "The stored summary no longer matches the changes.")


@uncollected
def build_view(
    plan: Plan,
    *,
    summariser: Summariser | None = None,
    renderer: Renderer | None = None,
    notices: Sequence[str] = (),
    notes: Mapping[int | None, Sequence[Issue]] | None = None,
    grounds: Sequence[str] = (),
    cited: Mapping[str, Resource] | None = None,
    standing: Standing | None = None,
    today: date | None = None,
) -> View:
    """The view of a plan.

    `summariser` and `renderer` add to an entry's diff and cannot remove anything from it.
    `notices` are lines for the top of the view, and are part of its hash. `notes` are findings of
    a server by entry index, or by None for the whole proposal, and are not. `grounds` name the
    versions of other records, a change to which must change the hash. `cited` has the
    evidence as it was at submission, where the proposal names no version and it has changed since.
    """
    records = stable_records(plan)
    wording = chart_wording(plan, records)
    patient = records.get(plan.patient or "")
    writer = _Writer(
        patient,
        today or datetime.now(UTC).date(),
        records,
        wording,
        summariser,
        renderer,
        notes or {},
    )
    entries = tuple(map(writer.entry, plan.entries))
    by_rank = ranked(plan.entries, entries)
    summary = joined([entry.line for entry in by_rank])
    ours = [joined([without_isolates(e.line) for e in order]) for order in (by_rank, entries)]
    stated = "" if plan.metadata.summary in ours else plan.metadata.summary
    is_applied = standing is not None and standing.applied is not None
    evidence = [writer.evidence(uri, (cited or {}).get(uri)) for uri in plan.metadata.evidence]
    flags = [
        *dict.fromkeys(flag for _, flag in evidence if flag),
        *(warning("notice", printable(notice)) for notice in notices),
        *patient_flags(patient or {}),
        *issue_flags(plan.issues, plan.context.guide),
        *_whole_summary_flags(stated, entries, plan.context.guide),
    ]
    return View(
        plan=plan,
        patient=patient_name(patient or {}) or safe(plan.patient or "No patient"),
        patient_details=", ".join(filter(None, _identity(patient or {}, plan.patient))),
        summary=summary,
        facts=(*_facts(plan, stated, wording), *(() if is_applied else _watched(plan, writer))),
        evidence=tuple(record for record, _ in evidence),
        groups=tuple(_groups(plan)),
        flags=tuple(flags),
        entries=entries,
        notes=tuple(issue_flags(writer.notes.get(None, ()), plan.context.guide)),
        grounds=tuple(grounds),
        standing=standing,
    )


def chart_wording(plan: Plan, records: Records) -> Wording:
    """Wording that names references, from the chart and from the proposal's own creates."""
    created = {entry.full_url: entry for entry in plan.entries if entry.method == "POST"}

    @cache
    def name(reference: str) -> str:
        if (entry := created.get(reference)) is not None:
            new = entry.proposed or {}
            called = title(new, records) or noun(str(new.get("resourceType")))
            already = f", already {safe(reference_to(entry.existing[0]))}" if entry.existing else ""
            return f"change {entry.index + 1}, {_in_quotes(called)}{already}"
        called = title(records.get(reference) or {}, records)
        return called and _in_quotes(called)

    return Wording(plan.context, name)


def _in_quotes(title: str) -> str:
    return f"“{with_inert_quotes(title)}”"


@dataclass(frozen=True)
class _Writer:
    patient: Resource | None
    today: date
    records: Records
    wording: Wording
    summariser: Summariser | None
    renderer: Renderer | None
    notes: Mapping[int | None, Sequence[Issue]]
    dosage_flags: dict[str, list[Flag]] = field(default_factory=dict)
    descriptions: dict[int, str] = field(default_factory=dict)

    def described(self, record: Resource) -> str:
        """A record of the plan in a few words. A patched order is among the watched ones too."""
        if id(record) not in self.descriptions:
            self.descriptions[id(record)] = described(record, self.records)
        return self.descriptions[id(record)]

    def entry(self, entry: EntryPlan) -> EntryView:
        # The rebase's own note must stay out of the hash, and it is the only such issue.
        rebase = [issue for issue in entry.issues if issue.rule == "unrelated"]
        guide = self.wording.context.guide
        flags = [
            *issue_flags((i for i in entry.issues if i not in rebase), guide),
            *content_flags(entry, self.records, self.dosage_flags),
            *dict.fromkeys(slip_flags(entry, self.records)),
        ]
        generated = summarise(entry, self.records)
        custom = _call_plugin(lambda: custom_line(entry, self.summariser), flags)
        highlights = _call_plugin(lambda: self._highlights(entry), flags)
        intent = text_of(entry.entry, "entry-intent", guide)
        is_ours = intent in map(
            without_isolates, ("", generated or "", custom or "")
        ) or intent == drafted_line(entry)
        stated = "" if is_ours else intent
        flags += _summary_flags(entry, bool(generated), intent, stated)

        result = entry.after or entry.proposed
        stale = stale_texts(entry.changes, result) if entry.method == "PATCH" and result else []
        is_patch = entry.method == "PATCH" and entry.type != "Patient"
        version = f", version {entry.pinned_version}" if entry.pinned_version else ""
        return EntryView(
            plan=entry,
            line=custom or generated or plain_line(entry),
            about=safe((entry.target or entry.type) + version),
            now=self.described(entry.before) if is_patch and entry.before else "",
            stated=quoted(stated) if stated else "",
            highlights=highlights or (),
            rows=rows_of(entry.changes, self.wording) if generated else self._as_written(entry),
            existing=tuple(self._record(reference_to(record), record) for record in entry.existing),
            flags=tuple(flags),
            meanwhile=rows_of(entry.rebased, self.wording),
            notes=(
                *stale,
                *date_flags(entry, self.patient, self.today),
                *standing_notes(entry),
                *issue_flags((*self.notes.get(entry.index, ()), *rebase), guide),
            ),
        )

    def evidence(self, reference: str, earlier: Resource | None) -> tuple[Record, Flag | None]:
        """Cited evidence as it is now, and a flag if that is not what the author relied on."""
        # What the proposal itself creates is no evidence for it.
        records = {} if reference.startswith("urn:") else self.records
        name, version = split_version(reference)
        now, then = records.get(name), records.get(reference) if version else earlier
        if version and version_of(then) != version:
            then = None  # A server without history may answer with whatever version it has.
        if now is None:
            line = "Not in the chart" if name in records else "Not read"
            return Record(safe(reference), line, cited=self._line(then) if then else ""), None
        says = f"{self._line(now)} ({safe(name)})"
        if then is None and version and version != version_of(now):
            cited, fields = f"Version {safe(version)}, which cannot be read", ""
        elif changes := then and compare(
            content(then), content(now), self.wording.context.definitions
        ):
            cited = self._line(then or {})
            fields = f" Changed: {listing(safe(element_words(c.names[0])) for c in changes)}."
        else:
            flag = warning("evidence-in-error", f"The evidence was entered in error: {says}.")
            return self._record(reference, now), flag if is_in_error(now) else None
        said = f"The evidence changed, and now says: {says}. As cited: {cited}.{fields}"
        return self._record(name, now)._replace(cited=cited), warning("evidence-changed", said)

    def _line(self, record: Resource) -> str:
        return capitalised(self.described(record) or safe(noun(str(record.get("resourceType")))))

    def _record(self, reference: str, record: Resource) -> Record:
        rows = fields_of(content(record), self.wording)
        passages = tuple(
            row.after
            for row in rows
            if len(row.after) > LONGEST
            and row.after[0] + row.after[-1] == "“”"
            and "Narrative" not in row.field
        )
        return Record(safe(reference), self._line(record), rows, passages)

    def _highlights(self, entry: EntryPlan) -> tuple[tuple[str, str], ...]:
        shown = self.renderer(entry) if self.renderer and entry.changes else None
        return tuple((safe(label), safe(text)) for label, text in shown or ())

    def _as_written(self, entry: EntryPlan) -> tuple[Row, ...]:
        """With no dry run to show, the entry itself is shown, field by field."""
        if entry.method == "PATCH" and entry.pinned_version is not None:
            return operation_rows(entry.entry["resource"], self.wording)
        written = {k: v for k, v in entry.entry.items() if k not in ("extension", "fullUrl")}
        return fields_of(written, self.wording, "Bundle.entry")


def _call_plugin(call: Callable[[], _T], flags: list[Flag]) -> _T | None:
    """Run a custom summariser or renderer. If it fails, the reviewer still gets the diff."""
    try:
        return call()
    except Exception as error:
        text = f"A custom view failed ({type(error).__name__}), so the standard one is shown."
        flags.append(warning("custom-view-failed", text))
        return None


def _whole_summary_flags(stated: str, entries: Sequence[EntryView], guide: Guide) -> Iterator[Flag]:
    # The builder cannot put a chart's names into its lines, so they may differ harmlessly.
    intents = [text_of(entry.plan.entry, "entry-intent", guide) for entry in entries]
    if stated in (joined(intents), joined(ranked([entry.plan for entry in entries], intents))):
        yield from [_OUTDATED] if any(_OUTDATED in entry.flags for entry in entries) else []
    elif looks_generated(stated) or any(
        stated.startswith(f"{without_isolates(e.line)}.") for e in entries
    ):
        yield _OUTDATED
        return
    yield from stale_summary(stated, [entry.plan for entry in entries])


def _summary_flags(entry: EntryPlan, generated: bool, intent: str, stated: str) -> Iterator[Flag]:
    if not generated:
        if entry.outcome is not Outcome.ABSENT:
            yield warning("unsummarised", "This has no summary, so it is shown as it was written.")
    elif not intent:
        yield warning("unsummarised", "The proposal carries no summary of this change.")
    elif entry.outcome is Outcome.CONFLICT and entry.rebased:
        yield warning("stale-summary", "The summary describes the record as it was, not as it is.")
    elif looks_generated(stated):
        yield _OUTDATED
    else:
        yield from stale_summary(stated, [entry])


def _identity(patient: Resource, reference: str | None) -> Iterator[str]:
    """What tells this patient from a namesake. A record number does, and needs no company."""
    yield f"born {brief(patient['birthDate'])}" if "birthDate" in patient else ""
    yield brief(patient.get("gender"))
    current = [each for each in objects(patient, "identifier") if each.get("use") != "old"]
    numbers = [each for each in current if text(each, "type", "coding", 0, "code") == "MR"]
    for identifier in (numbers or current)[:2]:
        yield f"{brief(identifier.get('type')) or 'ID'} {brief(identifier.get('value'))}"
    yield safe(reference or "") if patient else ""


def _facts(plan: Plan, stated: str, wording: Wording) -> Iterator[tuple[str, str]]:
    metadata = plan.metadata
    labels = [*security_labels(plan.bundle), *plan.security_labels]
    if metadata.author:
        yield "Author", wording.value(metadata.author, "reference")
    if metadata.reason:
        yield "Reason given", quoted_lines(metadata.reason)
    if stated:
        yield "Author says", quoted_lines(stated)
    for replaced in metadata.replaces:
        yield "Replaces", wording.value(replaced, "uri")
    if labels:
        yield "Labels", ", ".join(dict.fromkeys(sorted(map(_label, labels))))


def _watched(plan: Plan, writer: _Writer) -> Iterator[tuple[str, str]]:
    """What policy watches, such as the allergies. No order can be judged without them."""
    for search in dict.fromkeys(watch.search for watch in plan.watches):
        type_name = search.partition("?")[0]
        found = [writer.records.get(reference_to(r)) or r for r in plan.watched.get(search, ())]
        lines = sorted(writer.described(r) or safe(reference_to(r)) for r in found)
        if len(lines) > _MOST_WATCHED:
            lines[_MOST_WATCHED:] = [f"and {len(lines) - _MOST_WATCHED} more"]
        nothing = "No current record" if "&" in search else "None recorded for this patient"
        nothing = nothing if search in plan.watched else "Could not be read"
        yield _WATCHED.get(type_name) or capitalised(noun(type_name)), " · ".join(lines) or nothing


def _label(coding: Resource) -> str:
    """By its code: a display is optional, and whoever wrote it could make it say anything."""
    code = brief(coding.get("code"))
    meanings = {
        "AIAST": "AI took part",
        "HTEST": "test data",
        "R": "restricted",
        "V": "very restricted",
    }
    return f"{meanings[code]} ({code})" if code in meanings else code


def _groups(plan: Plan) -> Iterator[str]:
    if len(plan.groups) == len(plan.entries) > 1 and not any(g.names for g in plan.groups):
        yield "Each change is a group of its own, with the same number."
        return
    for group in plan.groups if len(plan.groups) > 1 else ():
        called = f" ({', '.join(map(quoted, group.names))})" if group.names else ""
        changes = listing((str(index + 1) for index in group.entries), len(group.entries))
        yield f"Group {group.id}{called}: change{'s' * (len(group.entries) > 1)} {changes}"
