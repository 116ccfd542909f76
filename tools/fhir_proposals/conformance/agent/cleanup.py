"""Delete what the run created, and nothing that someone else made meanwhile."""

from collections.abc import Collection, Iterable

from fhir_proposals.conformance.agent.trials import Write, leaves, mentions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import Gone, NotFound, ServerError


def belonging_to_run(
    created: Iterable[Write],
    seeds: Collection[str],
    marks: Collection[object],
    proxied: Collection[str],
) -> list[str]:
    """The seeds, and the new resources that are tied to them.

    One is tied if it came through the proxy, holds a mark, or is linked with one that is tied.
    """
    new: dict[str, Resource] = {reference: {} for reference in proxied}
    new |= {write.reference: write.resource for write in created}
    links = {
        reference: {
            "/".join(str(v).partition("/_history/")[0].split("/")[-2:]) for _, v in leaves(resource)
        }
        for reference, resource in new.items()
    }
    ours = {*seeds, *(r for r in new if r in proxied or any(mentions(new[r], m) for m in marks))}
    while more := {
        reference
        for reference in new.keys() - ours
        if links[reference] & ours or any(reference in links.get(other, ()) for other in ours)
    }:
        ours |= more
    return [*seeds, *(reference for reference in new if reference in ours - set(seeds))]


def delete_all(client: FhirClient, references: list[str]) -> list[str]:
    """Delete in passes, since a store may protect what is still referred to. Gives what is left."""
    left = references[::-1]
    while True:
        failed: list[str] = []
        for index, reference in enumerate(left):
            try:
                client.delete(reference)
            except (NotFound, Gone):
                pass
            except ServerError as error:
                if error.unanswered:
                    return failed + left[index:]
                failed.append(reference)
        if len(failed) in (0, len(left)):
            return failed
        left = failed
