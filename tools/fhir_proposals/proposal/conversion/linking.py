"""Point the references between requested changes at entries, and searches at what they find."""

from collections.abc import Mapping, Sequence

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory import MemoryStore, StoreError
from fhir_proposals.fhir.memory.rewriting import rewrite_links
from fhir_proposals.fhir.references import reference_to, references_in
from fhir_proposals.proposal.changes import content
from fhir_proposals.proposal.conversion.resolving import SettledChange, encoded_search, only_match
from fhir_proposals.proposal.planning.reading import Reading


def linked(
    changes: Sequence[SettledChange], urns: Mapping[int, str], reading: Reading
) -> list[Resource | None]:
    """The result of each change, with its links resolved. `urns` has one for each create."""
    meanings: dict[str, set[str]] = {}
    for index, change in enumerate(changes):
        for name in filter(None, change.names):
            meant = meanings.setdefault(name, set())
            meant.add(urns.get(index) or reference_to(change.before or {}))
            if _is_stored(name, reading):
                meant.add(reading.localised(name))
    held = [set(references_in(change.before)) for change in changes]
    for search, found in _searched(changes, held, urns, reading).items():
        meanings[search] = {found}

    def relinked(change: SettledChange, kept: set[str]) -> Resource | None:
        # A chart that was loaded from a transaction has `Type/id` for each `urn:uuid:id`.
        loaded = {f"urn:uuid:{link.rpartition('/')[2]}": link for link in kept}

        def rewrite(link: str, _: bool) -> str:
            # A copy of a stored record, with its id left in, may refer to its original.
            if link in kept or (link in change.names and _is_stored(link, reading)):
                return link
            if link not in meanings:
                return loaded.get(link, link)
            if len(meanings[link]) > 1:
                raise change.request.refusal(
                    f"Several resources are called {link}, here or in the chart. Give the new one"
                    " another id, or refer to it by a urn:uuid fullUrl."
                )
            return next(iter(meanings[link]))

        return change.after and rewrite_links(change.after, rewrite, reading.definitions)

    return list(map(relinked, changes, held))


def _is_stored(name: str, reading: Reading) -> bool:
    return reading.records.get(name) is not None or name in reading.withheld


def _searched(
    changes: Sequence[SettledChange],
    held: Sequence[set[str]],
    urns: Mapping[int, str],
    reading: Reading,
) -> dict[str, str]:
    """What each new conditional reference finds: in the chart, or else among the creates."""
    asked = {
        link: (change.request, encoded_search(change.request, link, reading))
        for change, kept in zip(changes, held, strict=True)
        for link in references_in(change.after)
        if link not in kept and "?" in link and link.partition("?")[0].isalpha()
    }
    results = reading.search(query for _, query in asked.values())
    found = {link: only_match(by, link, results[query]) for link, (by, query) in asked.items()}
    created = MemoryStore(reading.definitions)
    unfound = [link for link in asked if not found[link]]
    for link in unfound:
        request, query = asked[link]
        try:
            if link is unfound[0]:
                created.load({**content(changes[i].after or {}), "id": str(i)} for i in urns)
            new = only_match(request, link, created.search(query))
        except StoreError:
            new = ""
        if not new:
            raise request.refusal(f"The reference {link} finds nothing in the chart.")
        found[link] = urns[int(new.partition("/")[2])]
    return found
