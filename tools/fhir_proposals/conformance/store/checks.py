"""The checks of a Store, each with its level and the requirements that it proves."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from fhir_proposals.conformance.coverage import make_report
from fhir_proposals.conformance.report import Criterion, Level, Report
from fhir_proposals.conformance.running import run_checks
from fhir_proposals.conformance.store import patches, searches, storage, transactions
from fhir_proposals.conformance.store.outlook import outlook
from fhir_proposals.conformance.store.rehearsal import Rehearsal
from fhir_proposals.guide import Guide, bundled
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.scratch import Scratch

_CHECKS: tuple[tuple[str, Level, str, Callable[..., None], str], ...] = (
    ("search-catches-up", "must", "store-10", searches.catches_up, "A search comes to see a write"),
    ("fresh-search", "should", "store-10", searches.fresh, "It does so at once"),
    ("versions", "must", "store-4", storage.versions, "Each change makes a new version"),
    ("history", "should", "store-6", storage.history, "An earlier version can be read"),
    ("not-executed", "must", "store-1", storage.not_executed, "A stored transaction is not run"),
    ("proposal-kept", "must", "store-2", storage.kept, "A proposal comes back with its digest"),
    ("bundle-kept", "should", "store-2", storage.kept_as_bundle, "It does so without an envelope"),
    ("decimals", "should", "store-2", storage.decimals, "A decimal keeps its precision"),
    (
        "versioned-references",
        "should",
        "store-2",
        storage.references,
        "A reference keeps its version",
    ),
    ("atomic", "must", "store-3", transactions.atomic, "A failed transaction writes nothing"),
    ("pin-put", "must", "store-4", transactions.pinned_put, "A PUT's pin is honoured"),
    ("pin-json-patch", "must", "store-4", patches.pinned_json, "A JSON Patch's pin is honoured"),
    (
        "pin-fhirpath-patch",
        "must",
        "store-4",
        patches.pinned_fhirpath,
        "A FHIRPath Patch's pin is honoured",
    ),
    ("pin-delete", "should", "store-5", transactions.pinned_delete, "A DELETE's pin is honoured"),
    ("pin-race", "must", "store-4", transactions.race, "Of racing pinned writes, one at most wins"),
    ("rewrite", "must", "store-7", transactions.rewriting, "A urn:uuid is rewritten in a resource"),
    (
        "forward-references",
        "should",
        "store-7",
        transactions.forward_references,
        "An entry may refer to a later one",
    ),
    (
        "rewrite-json-patch",
        "must",
        "store-7",
        patches.rewriting_json,
        "A urn:uuid is rewritten in a JSON Patch",
    ),
    (
        "rewrite-fhirpath-patch",
        "must",
        "store-7",
        patches.rewriting_fhirpath,
        "A urn:uuid is rewritten in a FHIRPath Patch",
    ),
    ("conditional-create", "must", "store-8", transactions.conditional, "ifNoneExist is honoured"),
    ("json-patch", "should", "store-9", patches.exact_json, "A JSON Patch leaves the rest alone"),
    ("fhirpath-patch", "should", "store-9", patches.exact_fhirpath, "The suite's patch cases pass"),
    ("searches", "must", "store-10", searches.required, "The required searches work"),
    ("large-transaction", "should", "store-3", transactions.large, "A long transaction is taken"),
)
_USE_THE_GUIDE = (storage.not_executed, storage.kept, storage.kept_as_bundle)
_LIFECYCLE = Criterion("lifecycle", "must", "A proposal is reviewed and applied", ("store-3",))
_AUDIT = Criterion("audit-events", "should", "It takes a review's AuditEvents")
_CLEANUP = Criterion("cleanup", "hygiene", "All that the suite created was deleted")

_RUNS = {Criterion(name, level, label, (cited,)): run for name, level, cited, run, label in _CHECKS}
CRITERIA = (*_RUNS, _LIFECYCLE, _AUDIT, _CLEANUP)


def check_store(
    client: FhirClient,
    *,
    name: str = "The server",
    strict: bool = False,
    guide: Guide | None = None,
) -> Report:
    """Test a server that holds only synthetic data.

    This creates records, changes those and no others, and deletes them, even if it is interrupted.
    """
    guide = guide or bundled()
    rehearsal = Rehearsal(guide)
    runs = {
        each: partial(run, guide) if run in _USE_THE_GUIDE else run for each, run in _RUNS.items()
    }
    runs |= {_LIFECYCLE: rehearsal.lifecycle, _AUDIT: rehearsal.audit_events}
    with Scratch(client) as scratch:
        checks = list(run_checks((each, partial(run, scratch)) for each, run in runs.items()))
    if scratch.leftovers:
        left = f"Look for: {', '.join(scratch.leftovers)}"
        checks.append(_CLEANUP.failed("Some records may be left on the server.", left))
    else:
        kept = ", ".join(rehearsal.leftovers)
        checks.append(_CLEANUP.passed()._replace(diagnostic=kept and f"The server keeps: {kept}"))
    report = make_report(guide, "store", name, checks, strict=strict, actors=("store",))
    return replace(report, outlook=tuple(outlook(checks)))
