"""Process a transaction in R4's order: DELETE, POST, PUT and PATCH, then GET."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory.entries import entries_of, request_in
from fhir_proposals.fhir.memory.messages import Guard, Request, Response, StoreError
from fhir_proposals.fhir.memory.rewriting import rewrite_links
from fhir_proposals.fhir.memory.table import Version
from fhir_proposals.fhir.memory.writes import Writer, unchanged

_PLACEHOLDERS = ("urn:uuid:", "urn:oid:")


@dataclass
class _Step:
    """An entry on its way through the transaction."""

    index: int
    request: Request
    full_url: str | None
    type: str = ""
    id: str = ""
    response: Response | None = None


@contextmanager
def _at_entry(index: int) -> Iterator[None]:
    try:
        yield
    except StoreError as error:
        error.entry = index
        raise


class Transaction:
    """One run of a transaction Bundle. Its caller rolls back if `run` raises."""

    def __init__(self, writer: Writer, guard: Guard, base: str) -> None:
        self._writer = writer
        self._guard = guard
        self._base = base
        self._claimed: set[tuple[str, str]] = set()
        self._full_urls: set[str] = set()
        self._assigned: dict[str, str] = {}

    def run(self, bundle: Resource) -> list[Response]:
        """Carry out every entry, and give the responses in the order of the entries."""
        steps = [self._step(index, entry) for index, entry in enumerate(entries_of(bundle))]

        def having(*methods: str) -> list[_Step]:
            return [step for step in steps if step.request.method in methods]

        for step in having("DELETE"):
            self._carry_out(step)
        self._assign_ids(having("POST"))
        for step in (*having("POST"), *having("PUT", "PATCH"), *having("GET")):
            self._carry_out(step)
        return [step.response for step in steps if step.response]

    def _step(self, index: int, entry: Resource) -> _Step:
        with _at_entry(index):
            step = _Step(index, request_in(entry, self._base), entry.get("fullUrl"))
            if step.request.method != "GET":
                step.type, step.id = self._writer.target(step.request, self._guard)
            if step.id:
                self._claim(step)
            return step

    def _claim(self, step: _Step) -> None:
        if (step.type, step.id) in self._claimed:
            raise StoreError(400, f"{step.type}/{step.id} appears twice in the transaction.")
        if step.full_url in self._full_urls:
            raise StoreError(400, f"The fullUrl {step.full_url} appears twice in the transaction.")
        self._claimed.add((step.type, step.id))
        if step.full_url:
            self._full_urls.add(step.full_url)
            # A PATCH's fullUrl names its Parameters, not its target.
            if step.request.method in ("POST", "PUT"):
                self._assigned[step.full_url] = f"{step.type}/{step.id}"

    def _assign_ids(self, creates: list[_Step]) -> None:
        """Give every entry its id before any is stored, since they may refer to one another."""
        table = self._writer.table
        length = len(table.log)
        for step in creates:
            with _at_entry(step.index):
                found = self._writer.duplicate(step.request, step.type, self._guard)
                step.id = found.id if found else self._writer.new_id(step.type, step.full_url)
                self._claim(step)
            if found:
                step.response = unchanged(found)
            else:
                # Only so that a later entry's condition sees this one.
                draft = {**step.request.body, "id": step.id}
                table.append(Version(step.type, step.id, "1", draft, "POST", ""))
        table.roll_back(length)

    def _carry_out(self, step: _Step) -> None:
        writer, request, guard = self._writer, step.request, self._guard
        relink = partial(self._relink, step)
        with _at_entry(step.index):
            if request.method == "GET":
                step.response = writer.reader.get(request, guard)
            elif request.method != "POST":
                step.response = writer.change(request, step.type, step.id, guard, relink)
            elif step.response is None:
                step.response = writer.create(request, step.id, guard, relink)

    def _relink(self, step: _Step, resource: Resource, before: Resource | None) -> Resource:
        """Rewrite a resource's links. For a patch that is done on its result."""
        definitions = self._writer.definitions
        # A relative reference is relative to the server that the entry's own fullUrl is on.
        home = (step.full_url or "").rsplit("/", 2)[0]

        def rewrite(link: str, is_reference: bool) -> str:
            if link in self._assigned:
                return self._assigned[link]
            if not is_reference:
                return link
            if not _is_conditional(link) and not link.startswith(_PLACEHOLDERS):
                return self._assigned.get(f"{home}/{link}", link)
            return link if before and link in self._references_in(before) else self._resolve(link)

        return rewrite_links(resource, rewrite, definitions)

    def _resolve(self, link: str) -> str:
        if not _is_conditional(link):
            raise StoreError(400, f"The reference {link} names no POST or PUT entry.")
        self._guard.allow("s", link.partition("?")[0])
        found = self._writer.reader.only_match(link, self._base, self._guard)
        if found is None:
            raise StoreError(412, f"The conditional reference {link} matches nothing.")
        return found.reference

    def _references_in(self, resource: Resource) -> set[str]:
        links: set[str] = set()

        def collect(link: str, _is_reference: bool) -> str:
            links.add(link)
            return link

        rewrite_links(resource, collect, self._writer.definitions)
        return links


def _is_conditional(link: str) -> bool:
    resource_type, mark, _ = link.partition("?")
    return bool(mark) and resource_type.isalpha()
