"""The servers and rules that reviews run under, and the reviewer who decides."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.opening import Packages
from fhir_proposals.fhir.references import parse_relative, unversioned
from fhir_proposals.guide import Guide
from fhir_proposals.guide.context import Context, open_context
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.review.charts import CachedChart
from fhir_proposals.review.records.elements import RECORD_TYPES, instant, with_chart_base
from fhir_proposals.store.abilities import SCRATCH_PROBES, Ability, read_abilities
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.credentials import Credential
from fhir_proposals.store.errors import (
    BadResponse,
    Forbidden,
    NotFound,
    Rejected,
    ServerError,
    Unavailable,
    UnknownOutcome,
)
from fhir_proposals.store.scratch import LONGEST_LAG, Scratch

if TYPE_CHECKING:
    from fhir_proposals.fhir.validation import TerminologyServer
    from fhir_proposals.proposal.policy import Policy

ATTEMPTS = 5
"""How often a step is tried when the fault is transient."""

LONGEST_WAIT = 120.0
"""A server that asks for more seconds than this is not waited for."""

AUTHOR_TYPES = (
    *("Device", "Practitioner", "PractitionerRole"),
    *("Organization", "Patient", "RelatedPerson"),
)

TRANSIENT = (Unavailable, UnknownOutcome, BadResponse)
"""Faults that say nothing about the request. After the last two, a write may have happened."""

REMEMBERED_LAGS = 20
"""An approval waits for as long as a search took to find any of this many earlier writes."""

_T = TypeVar("_T")


@dataclass
class AcceptedSizes:
    """The largest transaction that a server is known, or taken, to accept."""

    entries: int = 0
    bytes: int = 0
    updates: int = 10


@dataclass(frozen=True)
class Reviewer:
    """The person who decides, as the host application has authenticated them."""

    reference: str
    qualifications: tuple[str, ...] = ()
    """Each is `system|code`, or a bare name as the policy gives it."""
    on_behalf_of: str | None = None


class Host:
    """One server under one token, and the rules that apply. Keep it: it remembers the probe.

    `policy` is a policy or its file, and by default the starter. `profiles` are those that the
    resulting resources must meet, and `definitions` what `--ig` takes. Without `link_envelopes` no
    review record refers to its patient, so none keeps a test's Patient from being deleted, and none
    is under that patient's access rules. `terminology` is by default the policy's server, asked
    with no credentials. `probe_file` holds what an operator has established about the server.

    With `chart_server`, the chart is on that server, and `client` holds only the records of
    review. An approval then makes one plain write. `chart_pins` has "update" and "delete" if an
    operator has found that the chart's server honours a version pin on those. `chart_lag` is the
    seconds by which its searches may lag behind its writes, and the least that an approval waits.
    """

    def __init__(
        self,
        client: FhirClient,
        policy: "Policy | Path | str | None" = None,
        guide: Guide | None = None,
        profiles: Sequence[str] = (),
        definitions: Packages = None,
        link_envelopes: bool = True,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        sleep: Callable[[float], None] = time.sleep,
        terminology: "TerminologyServer | None" = None,
        probe_file: Path | str | None = None,
        chart_server: FhirClient | None = None,
        chart_pins: Iterable[str] = (),
        chart_lag: float = 0,
    ):
        if not isinstance(client, FhirClient):
            raise TypeError(f"`client` is a `FhirClient`, not a {type(client).__name__}.")
        if chart_server and chart_server.base_url == client.base_url:
            raise CannotRun("The records of review and the chart are given as the same server.")
        self.chart_server, self.chart_pins = chart_server, frozenset(chart_pins)
        if not 0 <= chart_lag <= LONGEST_LAG:
            raise CannotRun(f"The lag of the chart's search is from 0 to {LONGEST_LAG:.0f} s.")
        self.chart_lag = chart_lag
        self.chart_lags_seen: deque[float] = deque(maxlen=REMEMBERED_LAGS)
        """How long its search took to find this host's last writes. Tasks can be out of scope."""
        if policy is not None:
            # Imported here, so that `queue` does not pay for the policy's parser.
            from fhir_proposals.proposal.policy import open_policy

            policy = open_policy(policy)
            if policy.terminology and terminology is None:
                from fhir_proposals.store.terminology import RemoteTerminology

                terminology = RemoteTerminology(policy.terminology)
        self.client, self.policy, self.terminology = client, policy, terminology
        self.guide, self.definitions = open_context(guide, definitions)
        self.profiles = (profiles,) if isinstance(profiles, str) else tuple(profiles)
        self.link_envelopes, self.clock, self.sleep = link_envelopes, clock, sleep
        self.probed = read_abilities(probe_file, client.base_url) if probe_file else {}
        self.accepted = AcceptedSizes()
        self.last_asked: dict[str, tuple[list[str], list[str]]] = {}
        """For recent Tasks, the reads and searches that their review took. Never the answers."""

    @property
    def context(self) -> Context:
        """The guide and the definitions."""
        return Context(self.guide, self.definitions)

    @property
    def chart(self) -> FhirClient:
        """The server that holds the chart. Unless records are separate, that is `client`."""
        return self.chart_server or self.client

    def under(self, client: FhirClient, chart_server: FhirClient | None = None) -> "Host":
        """This host under other tokens for the same servers. The two share what was probed."""
        if (client.base_url, (chart_server or client).base_url) != (
            self.client.base_url,
            self.chart.base_url,
        ):
            raise ValueError("That client is for another server, which needs a Host of its own.")
        other = copy(self)
        other.client, other.chart_server = client, chart_server
        return other

    def as_caller(self, credential: Credential) -> "Host":
        """This host under one caller's credential, which both its servers have to accept."""
        return self.under(
            self.client.under(credential), self.chart_server and self.chart_server.under(credential)
        )

    def cached_chart(self) -> CachedChart:
        """An empty cache of the chart. Its `store` caches the records of review."""
        return CachedChart(self.chart, self.chart_server and self.client)

    def try_on_scratch(self, abilities: Sequence[Ability]) -> list[Ability]:
        """Establish what is not yet known on Basic records. Gives what this token could not."""

        def attempt() -> None:
            with Scratch(self.client) as scratch:
                for ability in abilities:
                    if ability not in self.probed:
                        self.probed[ability] = SCRATCH_PROBES[ability](scratch)

        with suppress(Forbidden, NotFound, Rejected):
            self.with_retries(attempt)
        return [ability for ability in abilities if ability not in self.probed]

    def now(self) -> str:
        """The time, as a FHIR instant."""
        return instant(self.clock())

    def relative(self, reference: str) -> str | None:
        """A reference to the chart or to a record of review, without its server's base URL."""
        in_store = self.client.relative(reference)
        is_record = in_store and in_store.partition("/")[0] in RECORD_TYPES
        return in_store if is_record else self.chart.relative(reference)

    def local(self, reference: str) -> str | None:
        """`Type/id` for such a reference, however it is spelt. None for any other."""
        relative = self.relative(reference.strip())
        return relative and unversioned(relative)

    def in_chart(self, reference: str) -> str:
        """A reference into the chart as a record of review writes it: absolute, if need be."""
        if self.chart_server is None or not parse_relative(reference):
            return reference
        return f"{self.chart_server.base_url}/{reference}"

    def for_store(self, record: Resource) -> Resource:
        """A record of review, in which each reference to a person is `in_chart`."""
        return with_chart_base(record, self.chart_server.base_url) if self.chart_server else record

    def named(self, reference: str, role: str, types: tuple[str, ...]) -> str:
        """`Type/id` for a reference that a user typed, which must be to one of `types`."""
        local = self.local(reference)
        if local is None or local.partition("/")[0] not in types:
            raise CannotRun(
                f'"{reference}" cannot be {role}. Give a reference to this server such as '
                f"{types[0]}/123; the type may be {', '.join(types)}."
            )
        return local

    def readable(self, references: Iterable[str], chart: Chart) -> dict[str, Resource]:
        """Those of some records that exist and that this token may read, in one request."""
        reading = Reading(chart, self.definitions)
        reading.read(references)
        return {name: record for name, record in reading.records.items() if record}

    def absent(self, references: Iterable[str], chart: Chart | None = None) -> list[str]:
        """Those of some local references that the server is known not to hold."""
        try:
            found = (chart or self.chart).read_many(list(references))
        except Forbidden:
            return []
        return [name for name, resource in found.items() if resource is None]

    def authors(self, names: Iterable[str], chart: Chart) -> dict[str, Resource]:
        """A Reference to each author.

        One who is not a party on this server is only displayed, since a server may refuse a record
        that refers to what it lacks.
        """
        local = {name: self.local(name) or "" for name in names}
        parties = {ref for ref in local.values() if ref.partition("/")[0] in AUTHOR_TYPES}
        parties -= set(self.absent(sorted(parties), chart))
        return {
            name: {"reference": ref} if ref in parties else {"display": name}
            for name, ref in local.items()
        }

    def back_off(self, attempt: int, error: Exception | None = None) -> bool:
        """Wait before another try, as long as the server asked. False if there is to be none."""
        asked = error.retry_after if isinstance(error, ServerError) else None
        seconds = max(asked or 0, 0.25 * 2**attempt)
        if attempt + 1 >= ATTEMPTS or seconds > LONGEST_WAIT:
            return False
        self.sleep(seconds)
        return True

    def with_retries(self, step: Callable[[], _T]) -> _T:
        """Run a step that is safe to repeat until it gets past transient faults."""
        attempt = 0
        while True:
            try:
                return step()
            except TRANSIENT as error:
                if not self.back_off(attempt, error):
                    raise
            attempt += 1
