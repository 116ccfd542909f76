"""Read a search or a history to its end. Half a result must never pass for the whole."""

from collections.abc import Callable, Iterable, Iterator

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member, objects
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.store.errors import BadResponse, Rejected
from fhir_proposals.store.replies import errors_in, explanation, is_a

MAX_PAGES = 10_000


def all_entries(page: Resource, follow: Callable[[str], Resource]) -> Iterator[Resource]:
    """The entries of a first page and of those after it. `follow` reads a `next` link."""
    followed: set[str] = set()
    while True:
        entries = objects(page, "entry")
        yield from entries
        links = (link for link in objects(page, "link") if link.get("relation") == "next")
        if (url := next((str(link.get("url")) for link in links), None)) is None:
            break
        if url in followed or len(followed) >= MAX_PAGES:
            raise BadResponse("The server's paging links go round in a circle, or never end.")
        followed.add(url)
        page = follow(url)
    # Over several pages the total may rightly go stale, so only a lone page is held to it.
    total = page.get("total")
    if not followed and isinstance(total, int) and 0 < len(entries) < total:
        raise BadResponse(f"The server gave {len(entries)} of {total} results and no next page.")


def resources_in(entries: Iterable[Resource]) -> Iterator[Resource]:
    """Each resource of a search once. Raises `Rejected` if the search reports an error."""
    seen: set[str] = set()
    for entry in entries:
        resource = member(entry, "resource")
        key = reference_to(resource)
        if is_a(resource, "OperationOutcome"):
            if errors_in(resource):
                raise Rejected(f"The search failed. {explanation(resource)}", outcome=resource)
        elif resource and key not in seen:
            seen.add(key)
            yield resource
