"""Read a chart in a few large steps, and remember what was read."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import references_in, repointed
from fhir_proposals.proposal.chart import Addressed, Chart, is_local

_T = TypeVar("_T")
_FORBIDDEN = (403,)
_FORBIDDEN_OR_UNSUPPORTED = (400, 403, 404, 405, 422, 501)


class Reading:
    """Caches the reads of one plan, so that all its steps see the same version of a record."""

    def __init__(self, chart: Chart, definitions: Definitions) -> None:
        self.definitions = definitions
        self._chart = chart
        self._addressed = chart if isinstance(chart, Addressed) else None
        self.records: dict[str, Resource | None] = {}
        self.withheld: set[str] = set()
        """What the chart would not let us read. Nothing is known of these, so none is a record."""

    def localised(self, reference: str) -> str:
        """A link to this chart as `Type/id`, even from `./Binary/1#page=2`. Any other as it is."""
        path = reference.partition("#")[0].partition("?")[0].removeprefix("./")
        if self._addressed and "://" in path:
            return self._addressed.relative(path) or reference
        return path if path != reference and is_local(path, self.definitions) else reference

    def with_local_references(self, resource: Resource) -> Resource:
        """A resource to search from or compare: its references are all `localised`."""
        absolute = [r for r in references_in(resource) if "://" in r] if self._addressed else ()
        if not absolute:
            return resource
        copy: Resource = repointed(resource, {r: self.localised(r) for r in absolute})
        return copy

    def read(self, wanted: Iterable[str], *, needed: Sequence[str] = ()) -> None:
        """Read, in one step, those of these references that are to this chart.

        One that is forbidden is noted in `withheld`, unless it is `needed`: then this raises.
        """
        essential = set(needed)
        local = {
            written: reference
            for written in (*needed, *wanted)
            if written not in self.records
            and is_local(reference := self.localised(written), self.definitions)
        }
        unread = [
            reference
            for reference in dict.fromkeys(local.values())
            if reference not in self.records
            and (reference in essential or reference not in self.withheld)
        ]
        self.records |= _permitted(self._read_many, unread, _FORBIDDEN, essential)
        for written, reference in local.items():
            if reference in self.records:
                self.records[written] = self.records[reference]
            else:
                self.withheld |= {written, reference}

    def _read_many(self, refs: Sequence[str]) -> Mapping[str, Resource | None]:
        return {**dict.fromkeys(refs), **self._chart.read_many(refs)}

    def search(
        self, queries: Iterable[str], *, optional: bool = False
    ) -> dict[str, list[Resource]]:
        """Run searches in one step. Matches are in id order, whatever the server's order.

        An `optional` search that the chart forbids or lacks is left out of the answer.
        """
        tolerated = _FORBIDDEN_OR_UNSUPPORTED if optional else ()
        found = _permitted(self._chart.search_many, list(dict.fromkeys(queries)), tolerated, ())
        return {
            query: sorted(
                (r for r in matches if r.get("resourceType") == _type_in(query)),
                key=lambda resource: str(resource.get("id")),
            )
            for query, matches in found.items()
        }


def _permitted(
    ask: Callable[[Sequence[str]], Mapping[str, _T]],
    keys: Sequence[str],
    tolerated: Collection[int],
    needed: Collection[str],
) -> dict[str, _T]:
    """The answers, less those that are refused with a `tolerated` status.

    One refusal fails a whole call. Tokens are mostly scoped by type, so each type is asked for
    next, and only a type that fails is asked for one by one.
    """
    if not keys:
        return {}
    try:
        answers = ask(keys)
        return {key: answers[key] for key in keys}
    except CannotRun as error:
        if getattr(error, "status", None) not in tolerated or all(key in needed for key in keys):
            raise
    by_type: dict[str, list[str]] = {}
    for key in keys:
        by_type.setdefault(_type_in(key), []).append(key)
    parts = list(by_type.values()) if len(by_type) > 1 else [[key] for key in keys]
    permitted: dict[str, _T] = {}
    for part in parts if len(keys) > 1 else ():
        permitted |= _permitted(ask, part, tolerated, needed)
    return permitted


def _type_in(url: str) -> str:
    return url.partition("?")[0].partition("/")[0]
