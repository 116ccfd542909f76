"""Put fragile values on a Task for a moment, to see whether the server keeps them as written."""

from collections.abc import Set
from contextlib import suppress
from decimal import Decimal

from fhir_proposals.fhir.jsonio import Number, Resource
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.fhir.references import split_version, versioned
from fhir_proposals.review.decision.preconditions import check_decidable
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import link
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import read_task, update_task
from fhir_proposals.store.abilities import Ability
from fhir_proposals.store.errors import Conflict, Forbidden, NotFound, Rejected, ServerError
from fhir_proposals.store.replies import Written, written
from fhir_proposals.store.transactions import entry, transaction_of

FIDELITY = {Ability.EXACT_DECIMALS, Ability.EXACT_EXPONENTS, Ability.VERSIONED_REFERENCES}
"""What a plain update of the Task shows."""

_PATCHING = {Ability.JSON_PATCH, Ability.PINNED_PATCH, Ability.EXACT_DECIMALS_IN_JSON_PATCH}
_LABEL = "A test of this server"
_DECIMAL, _EXPONENT = Number("1.50"), Number("1.2e6")
_PATCHED = {"type": {"text": _LABEL}, "valueString": "patched"}


def try_samples(host: Host, task: ReviewTask, wanted: Set[Ability]) -> ReviewTask:
    """Establish those of these abilities that a Task can show. Gives the Task as it then is."""
    known = host.probed
    patchable = all(known.get(ability, True) for ability in wanted & _PATCHING)
    unknown = (wanted & (FIDELITY | _PATCHING if patchable else FIDELITY)) - known.keys()
    if not unknown:
        return task
    if sampled := bool(unknown - {Ability.JSON_PATCH, Ability.PINNED_PATCH}):
        task = update_task(host, task, lambda current: _with_samples(host, current))
    patch = _patch(host, task) if unknown & _PATCHING else None
    now = host.with_retries(lambda: read_task(host, task.reference))
    kept: dict[Ability, bool] = {}
    if patch and (patched := _at_version(host, now, patch.version or now.version)):
        before, after = (_samples(each).count(_PATCHED) for each in (task.resource, patched))
        known[Ability.JSON_PATCH] = after > before
        if sampled and (shown := _kept(patched)):
            known[Ability.EXACT_DECIMALS_IN_JSON_PATCH] = shown[Ability.EXACT_DECIMALS]
            # What has been lost, the patch may have lost.
            kept = {ability: True for ability, holds in shown.items() if holds}
        if all(known.get(ability, True) for ability in wanted & _PATCHING):
            _try_stale_patch(host, now)
    if sampled and unknown & FIDELITY - kept.keys():
        kept = _kept(_at_version(host, now, task.version))
    known.update(kept)
    return now


def without_samples(task: ReviewTask) -> ReviewTask:
    """A Task without what a probe put on it. It is this same object if there is nothing."""
    samples = _samples(task.resource)
    kept = [item for item in objects(task.resource, "input") if item not in samples]
    return task.with_elements(input=kept) if samples else task


def is_same_apart_from_samples(one: ReviewTask, other: ReviewTask) -> bool:
    """Whether nobody but a probe has made the difference between two versions of a Task."""
    first, second = (without_samples(task).body("") for task in (one, other))
    return {**first, "meta": None} == {**second, "meta": None}


def stale_version(task: ReviewTask) -> str:
    """A version that the Task never had. Servers number versions, or give each a UUID."""
    return "0" if task.version.isdigit() else "00000000-0000-4000-8000-000000000000"


def _samples(task: Resource) -> list[Resource]:
    return [item for item in objects(task, "input") if text(item, "type", "text") == _LABEL]


def _at_version(host: Host, now: ReviewTask, version: str) -> Resource:
    """The Task as a probe's own write left it, since a later version shows someone else's."""
    if now.version == version:
        return now.resource
    earlier = versioned(now.reference, version)
    with suppress(Forbidden):
        return host.client.read_many([earlier])[earlier] or {}
    return {}


def _with_samples(host: Host, task: ReviewTask) -> ReviewTask:
    if task.state is not ProposalState.DRAFT:
        check_decidable(host, task)
    values = (
        {"valueDecimal": _DECIMAL},
        {"valueDecimal": _EXPONENT},
        {"valueReference": link(versioned(task.reference, task.version))},
    )
    inputs = objects(without_samples(task).resource, "input")
    return task.with_elements(input=inputs + [{"type": {"text": _LABEL}, **v} for v in values])


def _kept(task: Resource) -> dict[Ability, bool]:
    """What the samples on a Task show. Nothing, if they are not there."""
    match _samples(task):
        case [{"valueDecimal": decimal}, {"valueDecimal": exponent}, pointer, *_]:
            reference = text(pointer, "valueReference", "reference")
            return {
                Ability.EXACT_DECIMALS: str(decimal) == str(_DECIMAL),
                Ability.EXACT_EXPONENTS: Decimal(exponent).as_tuple() == _EXPONENT.as_tuple(),
                Ability.VERSIONED_REFERENCES: bool(split_version(reference)[1]),
            }
    return {}


def _send_patch(host: Host, task: ReviewTask, version: str) -> Written:
    inputs = objects(task.resource, "input")
    added = (
        {"path": "/input/-", "value": _PATCHED}
        if inputs
        else {"path": "/input", "value": [_PATCHED]}
    )
    patch = entry("PATCH", task.reference, [{"op": "add", **added}], version)
    (answer,) = objects(host.client.transaction(transaction_of(patch)), "entry")
    return written(answer, task.reference)


def _patch(host: Host, task: ReviewTask) -> Written | None:
    """The JSON Patch, if the server took it. After a race or a fault, nothing is learned."""
    with suppress(ServerError):
        try:
            return _send_patch(host, task, task.version)
        except (NotFound, Rejected):
            host.probed[Ability.JSON_PATCH] = False
    return None


def _try_stale_patch(host: Host, task: ReviewTask) -> None:
    with suppress(ServerError):
        try:
            _send_patch(host, task, stale_version(task))
        except Conflict:
            host.probed[Ability.PINNED_PATCH] = True
        else:
            host.probed[Ability.PINNED_PATCH] = False
