"""References, contained resources and Bundles."""

from tests.fhir.validation.scenarios.making import (
    BASE,
    bundle,
    case,
    collection,
    element,
    observation,
    organization,
    patient,
    profile,
    to,
    urn,
)

SERVER = "https://server.test/fhir/"
SECTIONED = profile("sectioned", element("Composition.section", min=1))
SIGNATURE = {
    "type": [{"system": "urn:iso-astm:E1762-95:2013", "code": "1.2.840.10065.1.12.1.1"}],
    "when": "2030-01-01T00:00:00Z",
    "who": to("Patient/1"),
    "targetFormat": "application/fhir+json",
    "sigFormat": "application/jose",
    "data": "AAAA",
}
CLINIC = organization(id="o")


def post(resource, full_url=None):
    entry = {"resource": resource, "request": {"method": "POST", "url": resource["resourceType"]}}
    return {"fullUrl": full_url, **entry} if full_url else entry


def stored(resource, **more):
    full_url = f"{SERVER}{resource['resourceType']}/{resource['id']}"
    return {"fullUrl": full_url, "resource": resource, **more}


def about(reference, **more):
    return observation(subject=to(reference), **more)


def document(subject, *entries):
    composition = {
        "resourceType": "Composition",
        "id": "c",
        "status": "final",
        "type": {"text": "Note"},
        "subject": to(subject),
        "date": "2030",
        "author": [{"display": "Synthetic"}],
        "title": "Note",
    }
    header = {"identifier": {"system": BASE, "value": "1"}, "timestamp": "2030-01-01T00:00:00Z"}
    return bundle("document", stored(composition), *entries, **header)


def results(*entries, relations=("self",)):
    links = [{"relation": relation, "url": SERVER + "Patient?a=b"} for relation in relations]
    return bundle("searchset", *entries, link=links)


def found(resource, mode):
    return stored(resource, search={"mode": mode})


def parameters(*resources):
    return {
        "resourceType": "Parameters",
        "parameter": [{"name": "p", "resource": r} for r in resources],
    }


SCENARIOS = [
    case("a reference names an allowed type", about("Goal/1"), "reference-type"),
    case("so does an absolute one", about(SERVER + "Goal/1/_history/2"), "reference-type"),
    case("so does a conditional one", about("Goal?identifier=1"), warning="reference-type"),
    case(
        "so does one that has only a type",
        observation(subject={"type": "Goal", "display": "a"}),
        warning="reference-type",
    ),
    case(
        "a reference agrees with its type",
        observation(subject=to("Patient/1", type="Group")),
        "reference-type",
    ),
    case("a reference has no space", about("Patient/1 2"), "reference"),
    case("a conditional reference is a search", about("Patient?x"), "reference"),
    case(
        "a contained resource is found", patient(contained=[CLINIC], managingOrganization=to("#o"))
    ),
    case(
        "a contained target is of an allowed type",
        about("#o", contained=[CLINIC]),
        "reference-type",
    ),
    case("a local reference has a target", about("#p"), "ref-1"),
    case("a contained resource is used", patient(contained=[CLINIC]), "dom-3"),
    case(
        "using each other is not being used",
        patient(
            contained=[organization(id="a", partOf=to("#b")), organization(id="b", partOf=to("#a"))]
        ),
        warning="dom-3",
    ),
    case(
        "being used by a used one is",
        patient(
            contained=[organization(id="a", partOf=to("#o")), CLINIC], managingOrganization=to("#a")
        ),
    ),
    case(
        "a contained resource may point at its container", patient(contained=[about("#", id="a")])
    ),
    case("nothing else may", about("#"), "ref-1"),
    case("a contained resource has an id", patient(contained=[about("#")]), "contained-id"),
    case(
        "contained ids are distinct",
        patient(contained=[CLINIC, CLINIC], managingOrganization=to("#o")),
        "contained-id",
    ),
    case(
        "a contained resource has no version",
        patient(contained=[{**CLINIC, "meta": {"versionId": "1"}}], managingOrganization=to("#o")),
        "dom-4",
    ),
    case(
        "a local canonical has a target",
        {"resourceType": "Questionnaire", "status": "draft", "derivedFrom": ["#q"]},
        "local-link",
    ),
    case("a urn:uuid is followed", collection(about(urn(1)), patient(id="p"))),
    case(
        "a urn:uuid's target is of an allowed type",
        collection(about(urn(1)), CLINIC),
        "reference-type",
    ),
    case(
        "it is followed from a contained resource",
        collection(patient(contained=[about(urn(1), id="a", focus=[to("#")])]), CLINIC),
        "reference-type",
    ),
    case(
        "it is followed from Parameters",
        collection(parameters(about(urn(1))), CLINIC),
        "reference-type",
    ),
    case("a nested Bundle is its own world", collection(collection(about(urn(1))), CLINIC)),
    case(
        "one entry does not see another's contained resource",
        collection(about("#o"), patient(contained=[CLINIC], managingOrganization=to("#o"))),
        "ref-1",
    ),
    case("a POST needs no fullUrl", bundle("transaction", post(patient()))),
    case(
        "unless it refers to something", bundle("transaction", post(about("Patient/1"))), "full-url"
    ),
    case(
        "and what it refers to is still checked",
        bundle("transaction", post(about(urn(1))), post(CLINIC, urn(1))),
        "full-url",
        "reference-type",
    ),
    case(
        "a transaction may hold a conditional reference",
        bundle("transaction", post(about("Patient?identifier=1"), urn(1))),
    ),
    case(
        "a collection's entry has a fullUrl",
        bundle("collection", {"resource": patient()}),
        "full-url",
    ),
    case(
        "a fullUrl is absolute",
        bundle("transaction", post(patient(id="1"), "Patient/1")),
        "full-url",
    ),
    case(
        "a fullUrl agrees with the id",
        bundle("transaction", post(patient(id="1"), SERVER + "Patient/2")),
        "full-url",
    ),
    case("a fullUrl is used once", bundle("collection", stored(CLINIC), stored(CLINIC)), "bdl-7"),
    case("a reference in a Bundle has its id", collection(about("Patient/")), "reference"),
    case("a relative reference in a Bundle is Type/id", collection(about("1")), "reference"),
    case(
        "a Reference outside the entries is not relative",
        {**collection(patient()), "identifier": {"assigner": to("Organization/1")}},
        "reference",
    ),
    case(
        "a transaction inside Parameters is judged as itself",
        parameters(bundle("transaction", post(patient(), urn(1)))),
    ),
    case("a document holds its subject", document("Patient/p", stored(patient(id="p")))),
    case("a document without its subject is incomplete", document("Patient/p"), "bundle-reference"),
    case(
        "a document may name a version",
        document("Patient/p/_history/2", stored(patient(id="p", meta={"versionId": "2"}))),
    ),
    case(
        "a document has the version that it names",
        document("Patient/p/_history/1", stored(patient(id="p", meta={"versionId": "2"}))),
        "bundle-orphan",
        "bundle-reference",
    ),
    case(
        "a document has nothing unrelated",
        document("Patient/p", stored(patient(id="p")), stored(CLINIC)),
        "bundle-orphan",
    ),
    case(
        "what points into a document is related",
        document("Patient/p", stored(patient(id="p")), stored(about("Patient/p", id="a"))),
    ),
    case(
        "search results may include other types",
        results(found(patient(id="p"), "match"), found(CLINIC, "include")),
    ),
    case("a match is of the type searched", results(found(CLINIC, "match")), "search-result"),
    case("an outcome is an OperationOutcome", results(found(CLINIC, "outcome")), "search-result"),
    case(
        "a page link is given once",
        results(found(patient(id="p"), "match"), relations=("self", "next", "next")),
        "bundle-link",
    ),
    case("a signature has its format", {**collection(CLINIC), "signature": SIGNATURE}, "signature"),
    case(
        "a document may be asked for its Composition's profile",
        document("Patient/p", stored(patient(id="p"))),
        "required",
        profile=SECTIONED,
    ),
    case(
        "only results have pages",
        {**collection(patient()), "link": [{"relation": "next", "url": SERVER}]},
        "bundle-link",
    ),
]
