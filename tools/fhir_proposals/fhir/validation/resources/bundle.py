"""The rules of a Bundle's links and entries."""

from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.jsonio import loads
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.fhir.references import split_version
from fhir_proposals.fhir.validation.checks.urls import is_absolute, is_restful
from fhir_proposals.fhir.validation.nodes import Node, at, each
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.wording import listed, quoted

_PAGING = ("first", "previous", "next", "last")
_EXCHANGES = ("transaction", "batch", "transaction-response", "batch-response")


def check(run: Run, bundle: Node) -> None:
    """Check a Bundle's links, entries and signature."""
    kind = text(bundle.value, "type")
    if "link" in bundle.value:
        _check_links(run, bundle, kind)
    for entry in each(bundle, "entry"):
        full_url = entry.value.get("fullUrl")
        if full_url is None and kind and kind not in _EXCHANGES:
            run.report(
                "full-url", entry, f"Every entry of a {quoted(kind)} Bundle needs a fullUrl."
            )
        elif isinstance(full_url, str) and full_url and not full_url.startswith("urn:"):
            _check_full_url(run, entry, full_url)
    if kind == "searchset":
        _check_search_results(run, bundle)
    elif kind in ("document", "message"):
        from fhir_proposals.fhir.validation.resources.linked_bundle import check_linked

        check_linked(run, bundle, kind)
    for signature in each(bundle, "signature"):
        _check_signature(run, signature)


def _check_signature(run: Run, signature: Node) -> None:
    data = text(signature.value, "data")
    if data and signature.value.get("sigFormat") == "application/jose" and not _is_jws(data):
        message = "This is not a JSON Web Signature: three parts, the first a JSON header."
        run.report("signature", at(signature, "data"), message)
    else:
        hint = "Verify it with the signer's key."
        run.report("unchecked", signature, "The signature was not verified.", hint, "information")


def _is_jws(data: str) -> bool:
    from base64 import b64decode, urlsafe_b64decode

    try:
        header, _, _ = b64decode(data).split(b".")
        return bool(text(loads(urlsafe_b64decode(header + b"==")), "alg"))
    except (ValueError, ParseError):
        return False


def _check_links(run: Run, bundle: Node, kind: str) -> None:
    seen = set()
    for link in each(bundle, "link"):
        relation = text(link.value, "relation")
        if relation in _PAGING and kind not in ("searchset", "history"):
            message = f"Only search results and histories have pages, and so a {relation} link."
            run.report("bundle-link", link, message)
        elif relation in seen and relation in (*_PAGING, "self"):
            run.report("bundle-link", link, f"A Bundle can have only one {relation} link.")
        seen.add(relation)


def _check_full_url(run: Run, entry: Node, full_url: str) -> None:
    where, resource = at(entry, "fullUrl"), at(entry, "resource")
    name, identity = resource.type, text(resource.value, "id")
    if not is_absolute(full_url):
        run.report("full-url", where, "A fullUrl must be absolute.")
    elif text(resource.value, "url") == full_url and not is_restful(run, full_url):
        message = "A canonical URL can be the fullUrl only if it ends with the type and the id."
        run.report("full-url", where, message)
    elif name != "Resource" and is_restful(run, full_url) and not split_version(full_url)[1]:
        if not identity:
            message = "This fullUrl is that of a stored resource, but the resource has no id."
            run.report("full-url", where, message, "Give it the id, or use a urn:uuid.")
        elif not full_url.endswith(f"/{name}/{identity}"):
            message = "This fullUrl does not end with the type and the id of its resource."
            run.report("full-url", where, message, "Make the two agree.")


def _check_search_results(run: Run, bundle: Node) -> None:
    searched = _searched_types(run, bundle)
    for entry in each(bundle, "entry"):
        mode, resource = text(entry.value, "search", "mode"), at(entry, "resource")
        if "resource" not in entry.value:
            run.report("search-result", entry, "Every entry of a searchset needs a resource.")
        elif resource.type == "Resource":
            continue
        elif mode == "outcome" and resource.type != "OperationOutcome":
            run.report("search-result", resource, "An outcome entry holds an OperationOutcome.")
        elif mode in ("match", "include") and "id" not in resource.value:
            run.report("search-result", resource, "A resource that a search found has an id.")
        elif mode == "match" and searched and resource.type not in searched:
            message = f"The search was for {listed(searched)}, so a {resource.type} is no match."
            run.report("search-result", resource, message, 'Set search.mode to "include".')


def _searched_types(run: Run, bundle: Node) -> list[str]:
    own = (link for link in objects(bundle.value, "link") if link.get("relation") == "self")
    path, _, query = text(next(own, None), "url").partition("?")
    names = [path.rstrip("/").rpartition("/")[2]]
    if names[0] not in run.definitions.resource_types:
        lists = (
            pair.removeprefix("_type=") for pair in query.split("&") if pair.startswith("_type=")
        )
        names = [name for listing in lists for name in listing.replace("%2C", ",").split(",")]
    return [name for name in names if name in run.definitions.resource_types]
