"""Small resources and Bundles for the tests of the store, the client and the sandbox."""

from fhir_proposals.fhir.memory import MemoryStore

UUID = "urn:uuid:00000000-0000-4000-8000-00000000000"


def resource(reference, **elements):
    resource_type, _, resource_id = reference.partition("/")
    return {
        "resourceType": resource_type,
        **({"id": resource_id} if resource_id else {}),
        **elements,
    }


def entry(method, url, body=None, full_url=None, **request):
    return {
        **({"fullUrl": full_url} if full_url else {}),
        **({"resource": body} if body else {}),
        "request": {"method": method, "url": url, **request},
    }


def bundle(*entries, kind="transaction"):
    return {"resourceType": "Bundle", "type": kind, "entry": list(entries)}


def add(path, name, **value):
    parts = [
        {"name": "type", "valueCode": "add"},
        {"name": "path", "valueString": path},
        {"name": "name", "valueString": name},
        {"name": "value", **value},
    ]
    return resource("Parameters", parameter=[{"name": "operation", "part": parts}])


def store_of(*resources):
    store = MemoryStore()
    store.load(resources)
    return store


def ids(resources):
    return [each["id"] for each in resources]
