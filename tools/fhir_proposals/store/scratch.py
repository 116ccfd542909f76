"""Disposable records to probe a server with. They are about nobody, and are deleted again."""

import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple, Self

from fhir_proposals.fhir.jsonio import Number, Resource
from fhir_proposals.fhir.lookup import member, objects, one_or_more
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import BadResponse, Gone, NotFound, ServerError
from fhir_proposals.store.replies import Written, is_a

PROBE_SYSTEM = "urn:fhir-change-proposals:probe"
PROBE_TAG = {"system": PROBE_SYSTEM, "code": "probe"}
"""On every scratch record, so that those of a killed process can be found."""

LONGEST_LAG = 60.0
"""Seconds for which a server's search may be waited for, to catch up with its writes."""

_PATIENCE = 3
# A run is marked by a tag only where it must be: servers keep every tag they have seen for ever.
_WITHOUT_IDENTIFIER = ("Provenance",)
_DECIMAL = {
    "url": "http://hl7.org/fhir/StructureDefinition/ordinalValue",
    "valueDecimal": Number("1.50"),
}


class Aged(NamedTuple):
    """A scratch record that has had two versions."""

    reference: str
    stale: str
    """The first version, which no pin should be accepted for."""


class Scratch:
    """A context manager that makes records, and on leaving deletes those and no others."""

    def __init__(self, client: FhirClient, *, lags: bool = False) -> None:
        self.client = client
        self.lags = lags
        """Whether the server's search is known to lag, so that each has to be waited for."""
        self.leftovers: list[str] = []
        """What could not be deleted: references, or a search for what may have been made."""
        self._run = uuid.uuid4().hex
        self._made: dict[str, None] = {}
        self._silences = 0
        self._types: set[str] = set()
        self._records: dict[str, Resource] = {}
        self._aged: dict[str, Aged] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._clean_up()
        except KeyboardInterrupt:
            self._clean_up()  # Ctrl-C at this moment still cleans up. A second one does not.
            raise

    def identifier(self, name: str = "") -> Resource:
        """The identifier that marks a resource as this run's, or a named part of it."""
        return {"system": PROBE_SYSTEM, "value": f"{self._run}-{name}" if name else self._run}

    def query(self, name: str = "") -> str:
        """The search parameter that finds `identifier(name)`."""
        return "identifier={system}|{value}".format(**self.identifier(name))

    def mark(self, resource: Resource, name: str = "") -> Resource:
        """Mark a resource as this run's, to be cleaned up even if its create goes unanswered."""
        resource_type = resource["resourceType"]
        self._types.add(resource_type)
        meta = resource.get("meta", {})
        if resource_type in _WITHOUT_IDENTIFIER:
            return {**resource, "meta": {**meta, "tag": [PROBE_TAG, self._tag()]}}
        marks = [self.identifier(), self.identifier(name)] if name else [self.identifier()]
        identifier = marks[0] if resource_type == "Bundle" else marks
        return {**resource, "meta": {**meta, "tag": [PROBE_TAG]}, "identifier": identifier}

    def draft(self, name: str = "") -> Resource:
        """A new record, not yet stored. It holds a decimal with a trailing zero."""
        code = {"coding": [{"extension": [_DECIMAL], **PROBE_TAG}], "text": fresh_text()}
        return self.mark({"resourceType": "Basic", "code": code}, name)

    def create(self, resource: Resource, *, if_none_exist: str | None = None) -> Written:
        """Store a marked resource."""
        made = self.client.create(resource, if_none_exist=if_none_exist)
        # A server that ignores the condition's parameter may answer with someone else's record.
        if if_none_exist is None or made.created:
            self._made[made.reference] = None
        return made

    def adopt(self, references: Iterable[str]) -> None:
        """Delete these too, which something else made for this run."""
        self._made.update(dict.fromkeys(references))

    def record(self, role: str) -> Resource:
        """The record that plays a role, as last read. It is created on first use."""
        if role not in self._records:
            made = self.create(self.draft())
            self._records[role] = made.resource or self.client.read(made.reference)
        return self._records[role]

    def aged(self, role: str) -> Aged:
        """The record that plays a role, once it has been given a second version."""
        if role not in self._aged:
            first = self.record(role)
            second = self.client.update(edited(first))
            self._records[role] = second.resource or self.client.read(second.reference)
            self._aged[role] = Aged(second.reference, required_version(first))
        return self._aged[role]

    def reread(self, role: str) -> Resource | None:
        """The record as the server has it now, or None if it has gone."""
        try:
            self._records[role] = self.client.read(f"Basic/{self._records[role]['id']}")
        except (NotFound, Gone):
            del self._records[role]
            self._aged.pop(role, None)
        return self._records.get(role)

    def find(self, resource_type: str, name: str = "") -> list[str]:
        """This run's resources of a type. Each is checked, in case the server matched loosely."""
        self.catch_up()
        identifier, tag = self.identifier(name), self._tag()
        references = (
            self.client.relative(f"{resource_type}/{found.get('id', '')}")
            for found in self.client.iter_search(self._search(resource_type, name))
            if is_a(found, resource_type)
            if identifier in one_or_more(found.get("identifier"))
            or tag in objects(member(found, "meta"), "tag")
        )
        return [reference for reference in references if reference]

    def catch_up(self) -> None:
        """Where search lags, wait until it has found all that was written so far."""
        if self.lags:
            self.seconds_until_found()

    def seconds_until_found(self) -> float | None:
        """How long a new record takes to be found by its code. None if over `LONGEST_LAG`."""
        draft, code = self.draft(), uuid.uuid4().hex
        draft["code"]["coding"].append({"system": PROBE_SYSTEM, "code": code})
        query = f"Basic?code={PROBE_SYSTEM}|{code}"
        self.client.search(query)  # A cache of searches now holds the empty answer.
        made = self.create(draft).reference
        for waited in lag_waits(self.client.sleep):
            if made in map(reference_to, self.client.search(query)):
                return waited
        self.lags = False  # It is no use waiting again.
        return None

    def _tag(self) -> Resource:
        return {"system": PROBE_SYSTEM, "code": self._run}

    def _search(self, resource_type: str, name: str = "") -> str:
        if resource_type in _WITHOUT_IDENTIFIER:
            return f"{resource_type}?_tag={PROBE_SYSTEM}|{self._run}"
        return f"{resource_type}?{self.query(name)}"

    def _clean_up(self) -> None:
        self._try(self.catch_up)
        self.lags = False
        for resource_type in sorted(self._types):
            self._try(partial(self._collect, resource_type))
        # One record may refer to another, and so keep it from being deleted until the next round.
        remaining = None
        while remaining != len(self._made):
            remaining = len(self._made)
            for reference in list(reversed(self._made)):
                self._try(partial(self._delete, reference))
        self.leftovers = [*self._made, *map(self._search, sorted(self._types))]

    def _try(self, step: Callable[[], None]) -> None:
        """One failure must not stop the clean-up, nor a silent server cost a time-out a record."""
        if self._silences < _PATIENCE:
            try:
                step()
            except ServerError as error:
                self._silences += error.unanswered

    def _collect(self, resource_type: str) -> None:
        self._made.update(dict.fromkeys(self.find(resource_type)))
        self._types.remove(resource_type)

    def _delete(self, reference: str) -> None:
        with suppress(NotFound, Gone):
            self.client.delete(reference)
        del self._made[reference]


def lag_waits(sleep: Callable[[float], None]) -> Iterator[float]:
    """The seconds waited so far, once before each look at a search that may lag."""
    waited = 0.0
    yield waited
    while waited < LONGEST_LAG:
        sleep(pause := min(max(waited, 0.25), 4.0))
        yield (waited := waited + pause)


def is_probe_record(resource: Resource) -> bool:
    """Whether a resource has the probes' tag. A server may have ignored a search for that."""
    return any(PROBE_TAG.items() <= tag.items() for tag in objects(resource.get("meta"), "tag"))


def fresh_text() -> str:
    """A text for a record that no earlier version had. An unchanged write makes no version."""
    return f"A test of this server. Safe to delete. {uuid.uuid4().hex[:8]}"


def edited(record: Resource) -> Resource:
    """A record with a new text."""
    return {**record, "code": {**member(record, "code"), "text": fresh_text()}}


def text_of(record: Resource | None) -> str | None:
    """The part of a record that the probes change."""
    return member(record, "code").get("text")


def required_version(record: Resource) -> str:
    """The version of a record that a server sent."""
    if not (version := version_of(record)):
        raise BadResponse("The server keeps no versions, so nothing on it can be pinned.")
    return version


def has_exact_decimal(record: Resource | None) -> bool:
    """Whether a record's decimal is still written as `draft` wrote it."""
    extensions = (
        e for c in objects(member(record, "code"), "coding") for e in objects(c, "extension")
    )
    return [str(each.get("valueDecimal")) for each in extensions] == [str(_DECIMAL["valueDecimal"])]
