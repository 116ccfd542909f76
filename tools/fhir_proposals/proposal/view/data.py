"""A view as JSON, for programs and for hosts that draw their own screen."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from fhir_proposals.fhir.jsonio import clone
from fhir_proposals.proposal.changes import Change
from fhir_proposals.proposal.policy.demands import Demands
from fhir_proposals.proposal.view.model import EntryView, Flag, Record, Row, View
from fhir_proposals.proposal.view.standing import DecisionLine, Standing
from fhir_proposals.proposal.view.state import is_left_out, outcome_of, status, verdict

FORMAT_VERSION = 1


def render_json(view: View) -> dict[str, Any]:
    """The view as data. Write it with `jsonio.dumps`, which keeps decimals as they are."""
    plan = view.plan
    return {
        **(_standing(view.standing) if view.standing else {}),
        "formatVersion": FORMAT_VERSION,
        "verdict": verdict(view),
        "ok": view.ok,
        "view": view.hash,
        "digest": plan.digest,
        "patient": {
            "reference": plan.patient,
            "name": view.patient,
            "details": view.patient_details,
        },
        "summary": view.summary,
        "facts": [{"label": label, "text": text} for label, text in view.facts],
        "evidence": list(map(_record, view.evidence)),
        **_demands(plan.demands),
        "securityLabels": clone(list(plan.security_labels)),
        "groups": [
            {"id": group.id, "names": list(group.names), "entries": list(group.entries)}
            for group in plan.groups
        ],
        "flags": _flags((*view.flags, *view.notes)),
        "entries": [_entry(entry, view) for entry in view.entries],
    }


def _standing(standing: Standing) -> dict[str, Any]:
    revision = standing.revision
    return {
        "task": standing.reference or None,
        "state": standing.state,
        "proposal": standing.proposal or None,
        "version": standing.version or None,
        "expires": standing.expires and _instant(standing.expires),
        "overdue": standing.overdue,
        "authors": list(standing.authors),
        "owner": standing.owner or None,
        "approvals": standing.approvals or None,
        "decisions": list(map(_decision, standing.decisions)),
        "lastFailure": list(standing.failures),
        "note": standing.note or None,
        "revision": revision and {"since": revision.since, "changes": list(revision.changes)},
    }


def _decision(decision: DecisionLine) -> dict[str, Any]:
    return {
        "decision": decision.reference,
        "reviewer": decision.reviewer,
        "name": decision.name or None,
        "approved": decision.approved,
        "version": decision.version,
        "decided": _instant(decision.decided),
        "groups": list(decision.groups),
        "counts": decision.counts,
        "whyNot": decision.why_not or None,
        "reason": decision.reason or None,
        "comment": decision.comment or None,
        "earlierTask": decision.earlier_task or None,
        "relatedSummary": decision.related or None,
    }


def _instant(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _entry(view: EntryView, whole: View) -> dict[str, Any]:
    entry = view.plan
    return {
        "index": entry.index,
        "outcome": outcome_of(view, whole).value,
        "status": status(view, whole),
        "leftOut": is_left_out(view, whole),
        "reason": entry.reason or None,
        "method": entry.method or None,
        "type": entry.type or None,
        "target": entry.target or None,
        "pinnedVersion": entry.pinned_version,
        "currentVersion": entry.current_version,
        "group": entry.group,
        **_demands(entry.demands),
        "summary": view.line,
        "now": view.now or None,
        "authorSays": view.stated or None,
        "highlights": [{"label": label, "text": text} for label, text in view.highlights],
        "flags": _flags((*view.flags, *view.notes)),
        "changes": _changes(entry.changes, view.rows),
        "asWritten": [] if entry.changes else _fields(view.rows),
        "changedByOthers": _changes(entry.rebased, view.meanwhile),
        "existing": list(map(_record, view.existing)),
    }


def _changes(changes: Iterable[Change], rows: Iterable[Row]) -> list[dict[str, Any]]:
    return [
        {
            "kind": change.kind,
            "path": change.path,
            "location": change.location,
            "before": clone(change.before),
            "after": clone(change.after),
            "field": row.field,
            "beforeText": row.before,
            "afterText": row.after,
            "remark": row.remark or None,
            "repeats": row.repeats,
            "words": [passage._asdict() for passage in row.passages],
        }
        for change, row in zip(changes, rows, strict=False)
    ]


def _record(record: Record) -> dict[str, Any]:
    return {
        "reference": record.reference,
        "summary": record.line,
        "asCited": record.cited or None,
        "fields": _fields(record.rows),
    }


def _fields(rows: Iterable[Row]) -> list[dict[str, str]]:
    return [{"field": row.field, "text": row.after} for row in rows]


def _flags(flags: Iterable[Flag]) -> list[dict[str, str]]:
    return [flag._asdict() for flag in flags]


def _demands(demands: Demands) -> dict[str, Any]:
    return {
        "risk": demands.risk,
        "reviewers": demands.reviewers,
        "qualifications": list(demands.qualifications),
    }
