"""Compare what the chart holds after a commit with what the dry run said."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from html import unescape
from typing import Any

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource, same
from fhir_proposals.fhir.references import repointed
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.review.charts import REFUSALS
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import labels_of
from fhir_proposals.review.result import ChartWrite

_NUMBER = (Decimal, float, int)


def read_back(
    host: Host, entries: Mapping[int, EntryPlan], writes: Sequence[ChartWrite], chart: Chart
) -> list[Issue]:
    """An issue for each write that the chart does not hold as it was approved."""
    ids = {entries[w.entry].full_url: w.reference for w in writes if w.action == "create"}
    found = chart.read_many([write.reference for write in writes])
    # Some servers give their own references back as absolute URLs.
    relative = Reading(chart, host.definitions).with_local_references
    issues = []
    for write in writes:
        entry, now = entries[write.entry], found[write.reference]
        if write.action == "delete":
            if now is not None and version_of(now) == entry.current_version:
                issues.append(not_as_approved(entry, f"{write.reference} is still there"))
        elif entry.after is not None:
            expected = relative(repointed(entry.after, ids))
            different = _differences(expected, relative(now or {}))
            # Someone may have edited it again since, so any version that matches will do.
            if different and all(
                _differences(expected, relative(old)) for old in history_of(host, write.reference)
            ):
                where = f"{write.reference} differs in {', '.join(different)}"
                issues.append(not_as_approved(entry, where))
    return issues


def not_as_approved(entry: EntryPlan, finding: str) -> Issue:
    """The issue for an entry that the server wrote differently."""
    message = f"{finding}, so the server did not write what was approved."
    return entry.issue("read-back", message, hint="Check this record in the chart.")


def holds_content(host: Host, record: Resource, approved: Resource) -> bool:
    """Whether a record in the chart says what was approved."""
    relative = Reading(host.chart, host.definitions).with_local_references
    return not _differences(relative(approved), relative(record))


def history_of(host: Host, reference: str) -> list[Resource]:
    """The versions of a record in the chart, as far as its server shows them."""
    try:
        return host.chart.history(reference)
    except REFUSALS:
        return []


def _differences(expected: Resource, found: Resource) -> list[str]:
    """The top-level elements that differ. A server may add `meta`, and lay out the narrative."""
    names = sorted({*expected, *found} - {"id", "meta", "text"})
    different = [name for name in names if not _matches(expected.get(name), found.get(name))]
    if "text" in expected and _words(expected) != _words(found):
        different.append("text")
    if not labels_of(expected) <= labels_of(found):
        different.append("meta.security")
    return different


def _matches(expected: Any, found: Any) -> bool:
    if isinstance(expected, dict) and isinstance(found, dict):
        return expected.keys() == found.keys() and all(
            _matches(item, found[key]) for key, item in expected.items()
        )
    if isinstance(expected, list) and isinstance(found, list):
        return len(expected) == len(found) and all(map(_matches, expected, found))
    if all(type(side) is not bool and isinstance(side, _NUMBER) for side in (expected, found)):
        # 1e-05 and 0.00001 have one value and one precision.
        return Decimal(str(expected)).as_tuple() == Decimal(str(found)).as_tuple()
    # After a crash, nothing says which record a create that was left out had collided with.
    return same(expected, found) or (str(expected).startswith("urn:uuid:") and found is not None)


def _words(resource: Resource) -> str:
    markup = resource.get("text", {}).get("div", "")
    return "".join(unescape(re.sub(r"<[^>]*>", "", markup)).split())
